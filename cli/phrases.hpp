/// \file
/// Pieces of messages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace cli {

/// `text` in quotes: cut short if long, and with '?' for all but printable ASCII.
inline std::string quote(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::replace(shown.begin(), shown.end(), '\t', ' ');
  std::replace_if(shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

/// "1 row", "2 rows".
inline std::string count_of(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

}  // namespace cli
