/// \file
/// Pieces of messages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// `text` in quotes: cut short if long, and with '?' for what is invisible or no UTF-8.
std::string quote(std::string_view text);

/// "1 row", "2 rows".
inline std::string count_of(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// `value` to a few `digits`, as in "1.2e-09".
inline std::string roughly(double value, int digits = 2) {
  std::ostringstream text;
  text.precision(digits);
  text << value;
  return text.str();
}

/// The first few of `items`, as in "a, b, c, d, e and 2 more".
inline std::string list_of(const std::vector<std::string>& items, std::size_t most = 5) {
  std::string text;
  for (std::size_t k = 0; k < std::min(items.size(), most); ++k) text += (k > 0 ? ", " : "") + items[k];
  return items.size() > most ? text + " and " + std::to_string(items.size() - most) + " more" : text;
}

}  // namespace cli
