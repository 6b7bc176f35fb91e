/// \file
/// The checked arguments of an adaptive call.
#pragma once

#include <tercet/detail/quadrature/cell.hpp>
#include <tercet/integral.hpp>

#include <vector>

namespace tercet::detail::quadrature {

struct Goal {
  Precision precision;
  double absolute;
  double relative;
  Index initial_cells;
  Index max_evaluations;
};

struct Problems {
  /// Throws std::invalid_argument for a NaN limit or a bad option.
  Problems(std::vector<double> from, std::vector<double> to, Precision precision, const Adaptive& options);

  [[nodiscard]] Index count() const { return static_cast<Index>(results.size()); }
  /// Of all the results.
  Status status() const;

  std::vector<double> lower;
  std::vector<double> upper;
  Goal goal;
  std::vector<Integral<double>> results;  ///< They start as those of empty intervals.
};

}  // namespace tercet::detail::quadrature
