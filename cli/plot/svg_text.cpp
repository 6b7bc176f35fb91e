#include "plot/svg_text.hpp"

#include <array>
#include <charconv>
#include <cstdint>

namespace cli::plot {
namespace {

/// The bytes of the character beyond ASCII that starts `text`, or 0 if XML has no such character.
std::size_t length_of_wide(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  std::size_t length = 0;
  while (((lead << length) & 0x80U) != 0) ++length;
  if (length < 2 || length > 4 || length > text.size()) return 0;

  std::uint32_t code = lead & (0x7FU >> length);
  for (const char c : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte & 0xC0U) != 0x80U) return 0;
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 3> least{0xA0, 0x800, 0x10000};  // Below are controls and long forms.
  const bool is_excluded = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
  return code >= least.at(length - 2) && code <= 0x10FFFF && !is_excluded ? length : 0;
}

/// Removes a character from the front of `text`, and returns its markup.
std::string_view take_character(std::string_view& text) {
  const auto byte = static_cast<unsigned char>(text.front());
  const std::size_t length = byte < 0x80 ? 1 : length_of_wide(text);
  const std::string_view character = text.substr(0, length);
  text.remove_prefix(length == 0 ? 1 : length);
  if (length == 0) return "\uFFFD";
  if (byte < ' ' || byte == 0x7F) return " ";
  if (byte == '&') return "&amp;";
  if (byte == '<') return "&lt;";
  return byte == '>' ? "&gt;" : character;
}

}  // namespace

std::string escaped(std::string_view text, std::size_t most) {
  std::string markup;
  for (std::size_t count = 1; !text.empty(); ++count) {
    const std::string_view character = take_character(text);
    if (count == most && !text.empty()) return markup + "\u2026";
    markup += character;
  }
  return markup;
}

std::string fixed(double value, int decimals) {
  std::array<char, 400> digits{};  // The largest double has 309.
  return {digits.data(),
          std::to_chars(digits.data(), &digits.back(), value, std::chars_format::fixed, decimals).ptr};
}

}  // namespace cli::plot
