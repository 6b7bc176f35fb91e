#include "reader/decimal_mark.hpp"

#include <tuple>

#include "phrases.hpp"
#include "reader/numbers.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

std::string two_readings(std::string_view number) {
  return quote(number) + " may have a decimal mark or a mark of thousands";
}

}  // namespace

void DecimalMarkFinder::see(std::string_view text, Place place) {
  const bool has_point = contains(text, '.');
  const bool has_comma = contains(text, ',');
  if (!has_point && !has_comma) return;
  const auto keep_first = [&](std::optional<Example>& example) {
    if (!example) example = Example{text, place};
  };

  const bool fits_point = is_number(text, '.');
  const bool fits_comma = is_number(text, ',');
  if (fits_point && fits_comma) {
    keep_first(has_point ? point_.open : comma_.open);
  } else if (fits_point || fits_comma) {
    keep_first(fits_point ? point_.certain : comma_.certain);
    if (fits_point ? has_comma : has_point) groups_thousands_ = true;
  }
}

char DecimalMarkFinder::decide(const std::string& file, bool doubt_points, Notes& notes) const {
  if (point_.certain && comma_.certain) {
    const auto order = [](const Example& e) { return std::tuple(e.place.line, e.place.column); };
    const bool point_is_first = order(*point_.certain) < order(*comma_.certain);
    const Example& first = point_is_first ? *point_.certain : *comma_.certain;
    const Example& second = point_is_first ? *comma_.certain : *point_.certain;
    throw BadInput(file, second.place,
                   quote(second.text) + " has another decimal mark than " + quote(first.text) + " in line " +
                       std::to_string(first.place.line) + "; use the same throughout");
  }

  const std::optional<Example>& with_other_mark = comma_.certain ? point_.open : comma_.open;
  if (with_other_mark && !groups_thousands_) {
    throw BadInput(file, with_other_mark->place,
                   two_readings(with_other_mark->text) + "; give --decimal point or --decimal comma");
  }
  if (comma_.certain) return ',';
  if (doubt_points && point_.open && !point_.certain) {
    notes.push_back(located(
        file, point_.open->place,
        two_readings(point_.open->text) + "; reading a decimal point unless you give --decimal comma"));
  }
  return '.';
}

}  // namespace cli
