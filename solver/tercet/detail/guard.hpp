#pragma once

#include <tercet/detail/launch.hpp>
#include <tercet/detail/line.hpp>
#include <tercet/status.hpp>

#include <cstddef>
#include <limits>
#include <vector>

namespace tercet::detail {

/// The flag that kernels raise when they write a value that is not finite, and what follows from it.
template <class Exec, class Scalar>
class FiniteGuard {
 public:
  explicit FiniteGuard(const Exec& exec) : flag_(upload("tercet::status", exec, std::vector<int>{0})) {}

  [[nodiscard]] int* flag() const { return flag_.data(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_of(flag_); }

  /// Queues the filling of `x` with NaN if the flag is up by then, so that a line is never half solved.
  void spoil_if_raised(const Exec& exec, Line<Scalar> x, Index n) const {
    // Nearly always every worker finds nothing to do, so there are few.
    const Index workers = is_host<Exec> ? 1 : lesser<Index>(n, 4096);
    for_each("tercet::spoil", exec, workers, 1,
             Spoil{x, n, workers, flag(), std::numeric_limits<Scalar>::quiet_NaN()});
  }

  /// Waits for `exec`.
  Status status(const Exec& exec) const {
    if (download("tercet::status", exec, flag()) == 0) return {};
    return {Cause::non_finite_solution, 1, 0, -1};
  }

  struct Spoil {
    Line<Scalar> x;
    Index n;
    Index workers;
    const int* flag;
    Scalar nan;

    KOKKOS_FUNCTION void operator()(Index worker) const {
      if (*flag == 0) return;
      for (Index row = worker; row < n; row += workers) x[row] = nan;
    }
  };

 private:
  Buffer<int, Exec> flag_;
};

}  // namespace tercet::detail
