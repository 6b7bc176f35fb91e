/// \file
/// How far a solution is from --exact.
#pragma once

#include <tercet/formula.hpp>

#include <array>
#include <cmath>

#include "bvp/profile.hpp"
#include "reader/input.hpp"

namespace cli {

/// Both at the nodes and, if `has_midpoints`, halfway between them. These points are numbered from the left.
class Comparison {
 public:
  static constexpr Index block_size = 2048;

  /// The values at up to `block_size` points in a row.
  struct Block {
    std::array<double, block_size> u;
    std::array<double, block_size> exact;
  };

  Comparison(const Profile& u, const tercet::Formula& exact, bool has_midpoints, double scale)
      : u_(u), exact_(exact.kernel()), stride_(has_midpoints ? 2 : 1), scale_(scale) {}

  [[nodiscard]] const Profile& profile() const { return u_; }
  [[nodiscard]] Index size() const { return (u_.size() - 1) * stride_ + 1; }
  [[nodiscard]] bool is_node(Index k) const { return stride_ == 1 || k % 2 == 0; }
  [[nodiscard]] double point(Index k) const;
  [[nodiscard]] Block block(Index first, Index count) const;
  /// In the measure of --tol.
  [[nodiscard]] double error(double u, double exact) const {
    return std::abs(u - exact) / (scale_ + std::abs(exact));
  }

 private:
  const Profile& u_;
  tercet::FormulaKernel<double> exact_;
  Index stride_;
  double scale_;
};

struct Errors {
  double max = 0;  ///< In the measure of --tol.
  double max_absolute = 0;
  double max_mixed = 0;        ///< Over 1 + |exact|.
  double l2 = 0;               ///< Over the nodes.
  bool is_l2_relative = true;  ///< If the exact values are all 0, it is the root mean square.
};

/// Leaves out, with a note, an end at which the exact value is not finite. Throws BadInput for any other such
/// point. The result does not depend on the count of threads.
Errors measure_errors(const Comparison& comparison, Notes& notes);

}  // namespace cli
