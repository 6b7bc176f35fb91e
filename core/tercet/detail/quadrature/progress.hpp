/// \file
/// What the host decides about one integral after each round.
#pragma once

#include <tercet/detail/compensated.hpp>
#include <tercet/detail/quadrature/mesh.hpp>
#include <tercet/detail/quadrature/problems.hpp>

#include <optional>

namespace tercet::detail::quadrature {

/// The totals of an integral's cells.
struct Tally {
  Compensated<double> value;
  double open_error = 0;
  double firm_error = 0;  ///< Of the cells that are not open, without their noise.
  double noise = 0;
  double noise_norm = 0;   ///< The Euclidean one.
  double pole = infinity;  ///< The lowest.

  /// The error that no splitting removes. The noise of many cells partly cancels.
  [[nodiscard]] double settled_error() const { return firm_error + lesser(noise, 4 * noise_norm); }
};

class Progress {
 public:
  Progress(Index which, double from, double to);

  [[nodiscard]] Index which() const { return which_; }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Index cells() const { return cells_; }
  /// The most cells that the next round splits.
  [[nodiscard]] Index breadth() const { return breadth_; }

  /// Counts the cells of a new mesh.
  void start(const Goal& goal);

  /// The result, unless another round can improve it.
  std::optional<Integral<double>> judge(const Tally& tally, const Goal& goal);

  /// After a failure: whether to start again with the tally's pole as an edge, from which it can be
  /// extrapolated.
  bool adopts_pole(const Tally& tally, const Goal& goal);

  /// Given the `breadth()` worst errors in descending order, says how many of those cells to split, and
  /// counts their children.
  Index choose(const double* worst, const Goal& goal);

 private:
  [[nodiscard]] Index affordable_cells(const Goal& goal) const;

  Index which_;
  Domain domain_;
  bool is_reversed_;
  Index cells_ = 0;
  Index evaluations_ = 0;
  Index breadth_ = 0;
  double excess_ = 0;  ///< Of the error over what is allowed.
};

}  // namespace tercet::detail::quadrature
