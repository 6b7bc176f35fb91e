/// \file
/// What a cell that is no number appears to hold.
#pragma once

#include <string_view>

namespace cli {

/// Such as #N/A and #DIV/0!. Some languages have plain words, which only their place tells from comments.
bool is_spreadsheet_error(std::string_view text);

/// Whether `text` is empty or one of the ways to write that there is no value, such as NA.
bool means_no_value(std::string_view text);

/// Whether `text` is a number or stands for one: a mistyped number, one with a unit, or a missing one.
bool resembles_number(std::string_view text);

/// Such as "kg", "m/s" and "[counts]".
bool is_unit(std::string_view text);

}  // namespace cli
