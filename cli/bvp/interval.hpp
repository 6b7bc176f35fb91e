#pragma once

#include <algorithm>
#include <cmath>

namespace cli {

struct Interval {
  double a = 0;
  double b = 0;

  /// Whether two points differ only as pi does from the 15 digits that a spreadsheet keeps of it.
  [[nodiscard]] bool are_alike(double x, double y) const {
    return std::abs(x - y) <= std::min(1e-13 * std::max(std::abs(a), std::abs(b)), 1e-9 * (b - a));
  }
};

}  // namespace cli
