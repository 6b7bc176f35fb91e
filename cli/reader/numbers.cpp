#include "reader/numbers.hpp"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <system_error>

#include "reader/strings.hpp"

namespace cli {
namespace {

constexpr std::string_view minus_sign = "\xE2\x88\x92";
constexpr std::string_view narrow_no_break_space = "\xE2\x80\xAF";

/// Removes the marks that set thousands apart and the three digits after each, and returns the digits.
std::string consume_groups(std::string_view& text, char decimal) {
  const std::string_view other_mark = decimal == '.' ? "," : ".";
  for (const std::string_view mark : {other_mark, {" "}, {"'"}, no_break_space, narrow_no_break_space}) {
    std::string digits;
    for (std::string_view rest = text; consume(rest, mark); text = rest) {
      const std::string_view group = consume_while(rest, is_digit);
      if (group.size() != 3) break;
      digits += group;
    }
    if (!digits.empty()) return digits;
  }
  return {};
}

std::optional<double> parse_in_c(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  const char* begin = text.data();
  const char* end = begin + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (stop != end || error == std::errc::invalid_argument) return std::nullopt;
  if (error == std::errc()) return value;
  // from_chars does not say whether a number out of range is too large or too small.
  value = std::strtod(std::string(text).c_str(), nullptr);
  return value == 0 ? std::nan("") : value;
}

std::optional<double> parse_real(std::string_view text, char decimal) {
  if (decimal == '.' || !contains(text, '.')) {
    if (const std::optional<double> number = parse_in_c(text)) return number;
  }

  if (text.empty() || is_letter(text[0])) return std::nullopt;
  std::string in_c;
  if (!consume(text, "+") && (consume(text, "-") || consume(text, minus_sign))) in_c = "-";
  const std::string_view lead = consume_while(text, is_digit);
  const bool may_be_grouped = !lead.empty() && lead.size() <= 3 && lead.front() != '0';
  const std::string groups = may_be_grouped ? consume_groups(text, decimal) : "";
  if (!groups.empty() && text.size() == 1) return std::nullopt;  // The comma of "1.125," ends a cell.
  const std::string_view fraction = consume(text, {&decimal, 1}) ? consume_while(text, is_digit) : "";
  in_c.append(lead).append(groups).append(".").append(fraction);
  if (text.empty()) return parse_in_c(in_c);

  // Fortran writes D for E, and no letter before an exponent of three digits.
  const bool has_letter = contains("eEdD", text[0]);
  const bool is_exponent = has_letter || (!fraction.empty() && text.size() == 4 && contains("+-", text[0]));
  if (!is_exponent || !groups.empty()) return std::nullopt;
  return parse_in_c(in_c.append("e").append(text.substr(has_letter ? 1 : 0)));
}

std::optional<Number> complex_of(std::optional<double> real, std::optional<double> imaginary) {
  return real && imaginary ? std::optional(Number{*real, *imaginary, true}) : std::nullopt;
}

/// "1+2j", "1 - 2i", "1+i" or "2j". A capital needs a real part, since "2J" is more likely joules.
std::optional<Number> parse_sum(std::string_view text, char decimal) {
  if (ends_with(text, "im")) text.remove_suffix(1);
  if (text.size() < 2 || !contains("ijIJ", text.back())) return std::nullopt;
  const bool is_capital = text.back() < 'a';
  text.remove_suffix(1);
  std::size_t sign = text.size() - 1;
  while (sign > 0 && (!contains("+-", text[sign]) || contains("eEdD+", text[sign - 1]))) --sign;
  if (sign == 0) return is_capital ? std::nullopt : complex_of(0, parse_real(text, decimal));
  const std::string_view factor = trim(text.substr(sign + 1));
  std::optional<double> imaginary = factor.empty() ? 1 : parse_real(factor, decimal);
  if (imaginary && text[sign] == '-') imaginary = -*imaginary;
  return complex_of(parse_real(trim(text.substr(0, sign)), decimal), imaginary);
}

}  // namespace

std::optional<Number> parse_number(std::string_view text, char decimal) {
  if (const std::optional<double> real = parse_real(text, decimal)) return Number{*real};
  if (!starts_with(text, "(") || !ends_with(text, ")")) return parse_sum(text, decimal);
  text = trim(text.substr(1, text.size() - 2));
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || decimal == ',' || contains(text.substr(comma + 1), ','))
    return parse_sum(text, decimal);
  return complex_of(parse_real(trim(text.substr(0, comma)), '.'),
                    parse_real(trim(text.substr(comma + 1)), '.'));
}

bool is_number(std::string_view text) {
  return parse_number(text, '.') || ((contains(text, ',') || contains(text, '.')) && parse_number(text, ','));
}

}  // namespace cli
