/// \file
/// Scales with round ticks.
#pragma once

#include <string>
#include <vector>

namespace cli::plot {

struct Tick {
  double value = 0;
  std::string label;
  std::string exponent;  ///< To be raised after the label, or empty.
};

struct Axis {
  double low = 0;
  double high = 1;
  bool is_logarithmic = false;
  std::vector<Tick> ticks;

  /// From 0 at `low` to 1 at `high`, and no further.
  [[nodiscard]] double fraction(double value) const;
};

/// From exactly `low` to `high`, which is above it, with at most `most` ticks and one more.
Axis linear_axis(double low, double high, int most);

/// The same with some room around the values. If they differ by no more than rounding, they lie in the
/// middle.
Axis linear_axis_around(double least, double greatest, int most);

/// From a power of ten below `least`, which is above 0, to one above `greatest`.
Axis logarithmic_axis_around(double least, double greatest, int most);

}  // namespace cli::plot
