#pragma once

#include <cstdint>

namespace tercet {

/// Counts and positions of rows, lines and elements.
using Index = std::int64_t;

}  // namespace tercet
