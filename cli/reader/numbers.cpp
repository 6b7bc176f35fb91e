#include "reader/numbers.hpp"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <system_error>

#include "phrases.hpp"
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

/// `text` as C writes an exponent, if it is one. Fortran writes D for E, and no letter before three digits.
std::optional<std::string> exponent_in_c(std::string_view text, bool follows_fraction) {
  if (contains("eEdD", text.front())) return 'e' + std::string(text.substr(1));
  if (follows_fraction && text.size() == 4 && contains("+-", text.front())) return 'e' + std::string(text);
  return std::nullopt;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  const char* begin = text.data();
  const char* end = begin + text.size();
  double value = 0;
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (stop != end || error == std::errc::invalid_argument) return std::nullopt;
  // from_chars does not say whether a number out of range is too large or too small.
  if (error == std::errc::result_out_of_range) return std::strtod(std::string(text).c_str(), nullptr);
  return value;
}

std::optional<double> parse_written_number(std::string_view text, char decimal) {
  if (decimal == '.' || !contains(text, '.')) {
    if (const std::optional<double> number = parse_number(text)) return number;
  }

  std::string in_c;
  if (!consume(text, "+") && (consume(text, "-") || consume(text, minus_sign))) in_c = "-";
  const std::string_view lead = consume_while(text, is_digit);
  const bool may_be_grouped = !lead.empty() && lead.size() <= 3 && lead.front() != '0';
  const std::string groups = may_be_grouped ? consume_groups(text, decimal) : "";
  const std::string_view fraction = consume(text, {&decimal, 1}) ? consume_while(text, is_digit) : "";
  in_c.append(lead).append(groups).append(".").append(fraction);
  if (text.empty()) return parse_number(in_c);

  const std::optional<std::string> exponent = exponent_in_c(text, !fraction.empty());
  return exponent && groups.empty() ? parse_number(in_c + *exponent) : std::nullopt;
}

bool is_number(std::string_view text, std::optional<char> decimal) {
  if (decimal) return parse_written_number(text, *decimal).has_value();
  return parse_written_number(text, '.') || parse_written_number(text, ',');
}

std::optional<double> finite_in(Precision precision, double value) {
  const double rounded = precision == Precision::float32 ? static_cast<float>(value) : value;
  return std::isfinite(rounded) ? std::optional(rounded) : std::nullopt;
}

std::string not_finite(std::string_view number, Precision precision) {
  return quote(number) + " is not a finite " + name_of(precision);
}

}  // namespace cli
