/// \file
/// The checked arguments of an adaptive call.
#pragma once

#include <tercet/detail/formula/compiler.hpp>
#include <tercet/detail/quadrature/cell.hpp>
#include <tercet/integral.hpp>

#include <optional>
#include <vector>

namespace tercet::detail::quadrature {

struct Goal {
  Precision precision;
  double absolute;
  double relative;
  double normwise;
  Index initial_cells;
  Index max_evaluations;
  bool is_stated;  ///< Whether the caller gave a tolerance, which rounding then does not excuse.

  /// The errors at which refinement stops, and that success allows. `magnitude` is the integral of |f|.
  [[nodiscard]] double aim(double value, double magnitude) const;
  [[nodiscard]] double allowed(double value, double magnitude) const;
  /// What success allows besides for the rounding of x, which moves a jump or a steep flank: half the digits.
  [[nodiscard]] double allowed_noise(double magnitude) const;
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
  std::vector<double> breaks;               ///< In order.
  std::optional<formula::Program> formula;  ///< The integrand, if it is one.
  std::vector<Integral<double>> results;    ///< They start as those of empty intervals.
};

}  // namespace tercet::detail::quadrature
