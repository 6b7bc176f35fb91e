/// \file
/// The range of each precision, for numbers in files, options and results.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "table.hpp"

namespace cli {

/// `value` rounded to `precision`, if it is finite there.
std::optional<double> finite_in(Precision precision, double value);

/// The message for a number of which `finite_in` has nothing.
std::string not_finite(std::string_view number, Precision precision);

/// Whether `value` is finite, and rounding it to `precision` neither overflows nor underflows.
inline bool fits(Precision precision, double value) {
  if (precision == Precision::float64) return std::isfinite(value);
  const auto rounded = static_cast<float>(value);
  return std::isnormal(rounded) || (std::isfinite(rounded) && rounded == value);
}

/// Whether `number`, which is written as `text`, is too small to fit. One too small for a double is NaN.
bool underflows(std::string_view text, Number number, Precision precision);

/// The message for a number, written as `text`, of which a part does not fit.
std::string out_of_range(std::string_view text, Number number, Precision precision);

}  // namespace cli
