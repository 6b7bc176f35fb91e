#pragma once

#include "reader/input.hpp"
#include "reader/layout.hpp"

namespace cli {

/// Looks for commas that may be separators as well as parts of numbers, where no header or option says which.
/// Lines that all look like "1,5" are two columns, with a note. In other such cases it throws BadInput.
void check_commas(const Layout& layout, const ReadOptions& options, Notes& notes);

}  // namespace cli
