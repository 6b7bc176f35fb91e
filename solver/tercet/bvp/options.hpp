/// \file
/// What `bvp::solve` is told, and what it tells. Free of Kokkos.
#pragma once

#include <tercet/index.hpp>
#include <tercet/status.hpp>

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace tercet::bvp {

/// Where a long solve has got to.
struct Progress {
  Index nodes = 0;
  int newton_steps = 0;
  /// The factor on u'' in the problem that is being solved. Continuation brings it down to 1.
  double diffusion = 1;
};

struct Options {
  /// Without a grid: the bound on |error| / (scale + |u|), and on the same for u'. See `Report::scale`.
  double tolerance = 1e-8;
  /// Without a grid: the most nodes that the mesh may have.
  Index max_nodes = Index{1} << 20;
  /// On a grid: 2 or 4.
  int order = 2;

  /// Where Newton's method starts, and so which solution it finds. Called on the host. If it is empty, that
  /// is a straight line that meets the end conditions.
  std::function<double(double x)> guess = nullptr;
  /// Points at which a coefficient jumps or has a kink. Those inside the interval become nodes, also of a
  /// grid.
  std::vector<double> breaks = {};  // NOLINT(readability-redundant-member-init): lets braces leave it out.
  /// The equation is checked at this many even points besides the nodes. A narrower feature of a functor can
  /// go unseen.
  Index check_points = 2048;
  /// Called before each of Newton's steps. An exception from it ends the solve.
  std::function<void(const Progress&)> progress = nullptr;
  /// On a grid: gives the discrete solution even if it has no right digit.
  bool raw = false;
};

/// How a problem was discretised. Later releases may add methods.
enum class Method : std::uint8_t {
  adaptive,     ///< Deferred correction on a mesh that adapts.
  tridiagonal,  ///< A three-point scheme on the given grid.
  toeplitz,  ///< The same with constant coefficients on a uniform grid, with no matrix or right side stored.
};

/// The enumerator's name.
const char* to_string(Method method);

/// How a solve went.
struct Report {
  Status status;
  /// For the user. After a failure it says what to try. After a success it is empty, or holds a warning.
  std::string message;
  /// Of the largest |error| / (scale + |u|), and on the high side. NaN if there is none.
  double error_estimate = std::numeric_limits<double>::quiet_NaN();
  Method method = Method::adaptive;
  int order = 0;               ///< Of the error, at and between the nodes.
  Index nodes = 0;             ///< After a failure, those of the last mesh.
  int newton_steps = 0;        ///< How many tridiagonal systems were solved.
  int continuation_steps = 0;  ///< How many easier problems were solved on the way.
  bool has_zero_mean = false;  ///< Whether any constant could be added, and this one was chosen.
  /// The largest |u|, or 1 if that is less and the tolerance can be met so.
  double scale = 1;
};

struct SweepOptions {
  int order = 2;              ///< 2 or 4.
  Index check_points = 2048;  ///< The equation is checked at this many even points besides the nodes.
  bool raw = false;           ///< Gives a discrete solution even if it has no right digit.
};

/// How one problem of a sweep went.
struct Outcome {
  Cause cause;
  int newton_steps;
  /// Of the largest |error| / (scale + |u|) at the nodes, where the scale is the largest |u| or 1, whichever
  /// is less. NaN if there is none.
  double error_estimate;
};

}  // namespace tercet::bvp
