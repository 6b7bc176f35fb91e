/// \file
/// Finds where the text above a table says how far apart its samples are.
#pragma once

#include <cstddef>

#include "reader/records.hpp"

namespace cli {

/// The number of the first of `lines` that gives a step or a rate of sampling other than 1, or else 0.
std::size_t line_of_step(Lines lines, bool in_comments);

}  // namespace cli
