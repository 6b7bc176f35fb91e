#include "bvp/thinning.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cli {
namespace {

Index first_not_below(const Series& series, double x) {
  Index low = 0;
  for (Index high = series.size; low < high;) {
    const Index middle = low + (high - low) / 2;
    if (series.x(middle) < x) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

struct Sample {
  Index k = -1;
  double y = 0;
};

/// The first, the last, the lowest and the highest of the points from `begin` to before `end`.
std::array<Sample, 4> outline_of(const Series& series, Index begin, Index end) {
  Sample first;
  Sample last;
  Sample lowest;
  Sample highest;
  std::array<double, Series::block_size> y{};
  for (Index start = begin; start < end; start += Series::block_size) {
    const Index count = std::min(Series::block_size, end - start);
    series.fill(start, count, y.data());
    for (Index k = 0; k < count; ++k) {
      if (std::isnan(y[k])) continue;
      last = {start + k, y[k]};
      if (first.k < 0) first = lowest = highest = last;
      if (last.y < lowest.y) lowest = last;
      if (last.y > highest.y) highest = last;
    }
  }
  if (highest.k < lowest.k) return {first, highest, lowest, last};
  return {first, lowest, highest, last};
}

}  // namespace

std::vector<Column> columns_of(const Profile& u, const Series& series) {
  const double a = u.node(0);
  const double b = u.node(u.size() - 1);
  const auto edge = [&](Index k) {
    return std::min(a + (b - a) * (static_cast<double>(k) / plot::columns), b);
  };
  std::vector<std::array<Sample, 4>> outlines(plot::columns);
  u.in_parallel(plot::columns, [&](Index k) {
    const Index end = k + 1 == plot::columns ? series.size : first_not_below(series, edge(k + 1));
    outlines[k] = outline_of(series, first_not_below(series, edge(k)), end);
  });

  std::vector<Column> columns;
  for (Index k = 0; k < plot::columns; ++k) {
    columns.push_back({edge(k), {}});
    Index previous = -1;
    for (const Sample& sample : outlines[k]) {
      if (sample.k > previous) columns.back().points.push_back({series.x(sample.k), sample.y});
      previous = sample.k;
    }
  }
  return columns;
}

}  // namespace cli
