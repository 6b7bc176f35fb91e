/// \file
/// Lines cut into cells, and what a cell appears to hold.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace cli {

/// Cells without the blanks around them, but still in their quotes.
using Cells = std::vector<std::string_view>;

/// The position of the first `wanted` outside double quotes, or npos.
std::size_t find_unquoted(std::string_view text, char wanted);

/// Replaces `cells` with those of `text`. A `separator` of ' ' means any run of blanks. Stops at one cell
/// more than a table may have.
void split(std::string_view text, char separator, Cells& cells);
Cells split(std::string_view text, char separator);

/// What `cell` holds, without quotes and padding.
std::string_view content(std::string_view cell);

/// The number of cells up to the last that is not empty.
std::size_t filled_width(const Cells& cells);

/// What to add to a message about the line `text`, if it leaves a quote open.
const char* advice_on_quotes(std::string_view text);

/// Whether `text` is a label such as "Total", which a spreadsheet has in a last row that is no part of the
/// data.
bool labels_totals(std::string_view text);

/// Such as #N/A and #DIV/0!.
bool is_spreadsheet_error(std::string_view text);

/// Whether `text` is empty or one of the ways to write that there is no value, such as NA.
bool means_no_value(std::string_view text);

/// Whether `text` is a number or stands for one: a mistyped number, one with a unit, or a missing one.
bool resembles_number(std::string_view text);

}  // namespace cli
