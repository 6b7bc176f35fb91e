#pragma once

#include <tercet/detail/arguments.hpp>
#include <tercet/detail/method.hpp>
#include <tercet/matrix.hpp>
#include <tercet/recurrence.hpp>
#include <tercet/status.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>

namespace tercet {

/// A matrix made ready for many right sides of one length: it holds the factors and the workspace.
///
///     tercet::Plan plan(exec, A, x);
///     for (int step = 0; step < steps; ++step) plan.solve(x);
///     if (const tercet::Status status = plan.status(); !status) report(to_string(status));
///
/// A plan can be moved but not copied, serves one host thread at a time, and must go before Kokkos does.
template <class Exec, class Scalar>
class Plan {
  static_assert(detail::is_scalar<Scalar>, "tercet: expected a View of float or double");

 public:
  /// Prepares `matrix`, a `Toeplitz` or a `Recurrence`, for Views as long as `shape`, whose values are not
  /// read. May wait for `exec`. If the matrix cannot be solved, `status()` says so from now on.
  template <class Matrix, class View>
  Plan(const Exec& exec, const Matrix& matrix, const View& shape)
      : rows_(detail::length(shape)),
        method_(detail::choose_method<Scalar>(exec, detail::SystemOf::get(matrix), rows_)) {
    detail::expect_input<Exec, View>();
  }

  /// Overwrites the right side `x` with the solution. See the other overload.
  template <class View>
  void solve(const View& x) {
    solve(x, x);
  }

  /// Writes the solution for the right side `b` to `x`. Queued on the plan's execution space: it neither
  /// allocates nor waits. Moves two words per row if the matrix is strongly dominant, else three.
  ///
  /// A matrix that cannot be solved leaves `x` untouched; a solution that is not finite leaves it all NaN.
  /// Throws std::invalid_argument if a length is not the plan's, or if `b` and `x` partly overlap.
  template <class Right, class Solution>
  void solve(const Right& b, const Solution& x) {
    detail::expect_input<Exec, Right>();
    detail::expect_output<Exec, Solution>();
    static_assert(std::is_same_v<typename Right::non_const_value_type, Scalar> &&
                      std::is_same_v<typename Solution::non_const_value_type, Scalar>,
                  "tercet: expected Views of the scalar type that the plan was made for");
    constexpr const char* call = "tercet::Plan::solve";
    detail::require_same_length(call, "x", detail::length(x), "the plan", rows_);
    detail::require_same_length(call, "b", detail::length(b), "the plan", rows_);
    detail::require_same_or_disjoint(call, detail::footprint(b), detail::footprint(x));
    method_->solve(detail::line_of<const Scalar>(b), detail::line_of<Scalar>(x));
  }

  /// Waits for the latest solve and says how it went. Before the first, says whether the matrix can be
  /// solved.
  Status status() const { return method_->status(); }

  /// The memory that the plan holds in the execution space.
  [[nodiscard]] std::size_t workspace_bytes() const { return method_->workspace_bytes(); }

 private:
  Index rows_;
  std::unique_ptr<detail::Method<Scalar>> method_;
};

template <class Exec, class Matrix, class View>
Plan(const Exec&, const Matrix&, const View&) -> Plan<Exec, typename View::non_const_value_type>;

}  // namespace tercet
