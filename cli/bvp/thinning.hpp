/// \file
/// A few points of a long series that draw as all of them would.
#pragma once

#include <functional>
#include <vector>

#include "bvp/profile.hpp"
#include "plot/chart.hpp"

namespace cli {

/// Points whose x rises from one end of a solution to the other. Any thread may call its functions.
struct Series {
  static constexpr Index block_size = 2048;

  Index size = 0;
  std::function<double(Index k)> x;
  /// Sets y for up to `block_size` points in a row. A NaN is left out.
  std::function<void(Index first, Index count, double* y)> fill;
};

/// What stands for the points in one column of pixels.
struct Column {
  double edge = 0;  ///< The x at its left.
  /// The first, the last, the lowest and the highest, in their order and each once.
  std::vector<plot::Point> points;
};

std::vector<Column> columns_of(const Profile& u, const Series& series);

}  // namespace cli
