/// \file
/// The choice of a mesh. Free of Kokkos.
///
/// Each round solves by deferred correction, judges the errors, and splits the intervals that are to blame.
#pragma once

#include <tercet/detail/bvp/discretisation/tolerance.hpp>
#include <tercet/detail/bvp/newton/engine.hpp>

#include <cstdint>
#include <limits>

namespace tercet::detail::ode {

struct Demand {
  double tolerance{};
  Index max_nodes{};
  Index check_points = 0;
  double diffusion = 1;  ///< The factor on u''.
  int newton_steps = Goal::steps_from_afar;
  /// The most intervals with which the solution may still have no correct digits.
  Index patience = std::numeric_limits<Index>::max();
  bool is_result = false;  ///< If so, the tolerance is `mixed` wherever that can be met.
};

/// Why an attempt ended. Each has a message of its own.
enum class Ending : std::uint8_t {
  solved,
  not_finite,   ///< The equation is not finite at the start, or at the solution.
  singular,     ///< The equations of the scheme are, or their solution is all rounding errors.
  resonant,     ///< The same, and those of problems nearby grow without bound.
  unbalanced,   ///< A constant is free, and the source does not match the ends.
  degenerate,   ///< The equation leaves no room for the condition at an end.
  diverged,     ///< Newton's method failed, or its solutions do not settle as the mesh is refined.
  turned_back,  ///< Continuation met a fold.
  cancelled,    ///< A source or a coefficient is mostly rounding error.
  node_limit,
  rounding_limit,
};

struct Attempt {
  Ending ending = Ending::diverged;
  Piecewise u;  ///< The last solution, or where Newton's method failed.
  /// Its u' at the points of each interval, with digits that the values have lost. It may be empty.
  std::vector<double> slopes;
  Tolerance tolerance;  ///< The measure of `error`.
  double error = std::numeric_limits<double>::quiet_NaN();
  double sensitivity = 0;  ///< The part of `error` that rounding causes.
  bool floats = false;
  bool is_one_of_many = false;  ///< At a resonance that the source does not excite.
  double imbalance = 0;  ///< If it floats: the least by which u' misses its condition, over the largest |u'|.
  /// The x at which it is `not_finite` or `degenerate`, or the factor on u'' at which it `turned_back`.
  double place = std::numeric_limits<double>::quiet_NaN();

  explicit operator bool() const { return ending == Ending::solved; }
  /// To within `error`, if not to the tolerance.
  [[nodiscard]] bool has_solution() const {
    return ending == Ending::solved || ending == Ending::rounding_limit;
  }
};

/// Starts from the mesh and the values of `start`, which has `low_degree`.
Attempt adapt(Engine& engine, const Problem& problem, Piecewise start, const Demand& demand);

}  // namespace tercet::detail::ode
