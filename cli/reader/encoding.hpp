#pragma once

#include "reader/input.hpp"

namespace cli {

/// Removes a byte order mark and, if it is that of UTF-16 or UTF-32, converts the rest to UTF-8. Other bytes
/// stay as they are: numbers are the same in every encoding that extends ASCII. Throws BadInput.
void decode(Input& input);

}  // namespace cli
