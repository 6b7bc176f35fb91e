/// \file
/// Cuts the text of a formula into numbers, names and symbols.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tercet::detail::formula {

struct Token {
  enum class Kind : std::uint8_t { number, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;
  int column = 0;
  double number = 0;

  /// What an error message calls it.
  [[nodiscard]] std::string description() const;
};

/// The first token at or after `position`. Throws `FormulaError` if what is there cannot be one.
Token token_at(std::string_view text, std::size_t position);

/// Whether all of `text` would be read as one name.
bool is_name(std::string_view text);

/// `text` in quotes, cut short if it is long.
std::string quoted(std::string_view text);

}  // namespace tercet::detail::formula
