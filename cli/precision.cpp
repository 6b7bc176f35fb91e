#include "precision.hpp"

#include "phrases.hpp"
#include "reader/strings.hpp"

namespace cli {

std::optional<double> finite_in(Precision precision, double value) {
  const double rounded = precision == Precision::float32 ? static_cast<float>(value) : value;
  return std::isfinite(rounded) ? std::optional(rounded) : std::nullopt;
}

std::string not_finite(std::string_view number, Precision precision) {
  return quote(number) + " is not a finite " + name_of(precision);
}

bool underflows(std::string_view text, Number number, Precision precision) {
  const double part = fits(precision, number.real) ? number.imaginary : number.real;
  if (std::isnan(part)) return lower_case(text).find("nan") == std::string::npos;
  return std::abs(part) < 1 && !fits(precision, part);
}

std::string out_of_range(std::string_view text, Number number, Precision precision) {
  return underflows(text, number, precision) ? quote(text) + " is too small for a " + name_of(precision)
                                             : not_finite(text, precision);
}

}  // namespace cli
