#include "reader/decimal_mark.hpp"

#include "phrases.hpp"
#include "reader/strings.hpp"

namespace cli {

std::optional<Number> DecimalMarkFinder::parse(std::string_view text, Place place) {
  const bool has_point = contains(text, '.');
  const bool has_comma = contains(text, ',');
  if (!has_comma && (certain_[0] || !has_point)) return parse_number(text, '.');
  if (!has_point && certain_[1]) return parse_number(text, ',');
  const std::optional<Number> with_point = parse_number(text, '.');
  const std::optional<Number> with_comma = parse_number(text, ',');
  if (with_point ? starts_with(text, "(") : !with_comma) return with_point;  // The comma of (1,2) is no mark.

  const bool is_open = with_point && with_comma;
  const bool takes_point = is_open ? has_point : with_point.has_value();
  std::optional<Example>& example = (is_open ? open_ : certain_)[takes_point ? 0 : 1];
  if (!example) example = Example{std::string(text), place};
  if (!is_open && (takes_point ? has_comma : has_point)) groups_thousands_ = true;
  return takes_point ? with_point : with_comma;
}

std::optional<char> DecimalMarkFinder::correction(const std::string& file, bool doubt_points) const {
  const auto& [point, comma] = certain_;
  if (point && comma) {
    const auto [first, second] =
        std::minmax(*point, *comma, [](auto& a, auto& b) { return a.place.line < b.place.line; });
    throw BadInput(file, second.place,
                   quote(second.text) + " has another decimal mark than " + quote(first.text) + " in line " +
                       std::to_string(first.place.line) + "; use the same throughout");
  }
  const std::optional<Example>& doubtful = open_[comma || (doubt_points && !point && !open_[1]) ? 0 : 1];
  if (!doubtful) return std::nullopt;
  if (groups_thousands_) return comma ? ',' : '.';
  throw BadInput(
      file, doubtful->place,
      quote(doubtful->text) +
          " may have a decimal mark or a mark of thousands; give --decimal point or --decimal comma");
}

}  // namespace cli
