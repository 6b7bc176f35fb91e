/// \file
/// Numbers in text, whatever the locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// The decimal number that is the whole of `text`, if it is one. "nan" and "inf" count, and so does a number
/// too large for a double, as an infinity.
std::optional<double> parse_number(std::string_view text);

std::string_view trim(std::string_view text);

/// Replaces `fields` with the trimmed fields of `text`. A `separator` of ' ' means any run of blanks.
void split(std::string_view text, char separator, std::vector<std::string_view>& fields);

/// `text` in quotes for a message: cut short if long, and with '?' for all but printable ASCII.
std::string quote(std::string_view text);

}  // namespace cli
