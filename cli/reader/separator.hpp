/// \file
/// Finds what separates the cells: ';', ',', '\t', or ' ' for any run of blanks.
#pragma once

#include <optional>
#include <string_view>

#include "reader/input.hpp"
#include "reader/lines.hpp"

namespace cli {

/// The separator of one line, judged by itself.
char separator_of_line(std::string_view text, const ReadOptions& options);

/// The separator of the table whose first row is `first_row` of `lines`. `above` may be its header.
char separator_of_table(const Lines& lines, const Line& first_row, const std::optional<Line>& above,
                        const ReadOptions& options);

}  // namespace cli
