#pragma once

#include <tercet/detail/describe.hpp>
#include <tercet/detail/solver.hpp>
#include <tercet/matrix.hpp>
#include <tercet/options.hpp>
#include <tercet/recurrence.hpp>
#include <tercet/status.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace tercet {

/// A matrix made ready for many right sides of one shape: it holds the factors and the workspace.
///
///     tercet::Plan plan(exec, A, field, tercet::Axis{1});
///     for (int step = 0; step < steps; ++step) plan.solve(field);
///     if (const tercet::Status status = plan.status(); !status) report(to_string(status));
///
/// A plan can be moved but not copied, serves one host thread at a time, and must go before Kokkos does.
template <class Exec, class Scalar>
class Plan {
  static_assert(detail::is_scalar<Scalar>,
                "tercet: expected a View of float or double, real or Kokkos::complex");

 public:
  /// Prepares a matrix or a recurrence for the lines along `axis` of Views shaped like `shape`, whose values
  /// are not read. Views of any layout can then be solved, and those laid out like `shape` fastest. May wait
  /// for `exec`. If the matrix cannot be solved, `status()` says so from now on.
  template <class Matrix, class View>
  Plan(const Exec& exec, const Matrix& matrix, const View& shape, Axis axis = {}, const Options& options = {})
      : exec_(exec), batch_(batch_of(exec, detail::footprint(shape), axis)), options_(options) {
    detail::expect_lines<Exec, View>();
    update(matrix);
  }

  template <class Matrix, class View>
  Plan(const Exec& exec, const Matrix& matrix, const View& shape, const Options& options)
      : Plan(exec, matrix, shape, Axis{}, options) {}

  /// Makes this the plan for `matrix`, as it is now. May wait. A `Tridiagonal` of the same form as the last,
  /// with the same or other Views, takes no new memory. If this throws, the plan keeps its matrix.
  ///
  /// Views with the shape of the right side are read by every solve, so their values may change without this.
  template <class Matrix>
  void update(const Matrix& matrix) {
    const auto description = detail::Describe::get<Scalar>(detail::local_space(exec_), matrix);
    using Description = std::remove_const_t<decltype(description)>;
    if (solver_) detail::fence(detail::local_space(exec_), "tercet::Plan::update");
    if (!reuses_solver(description))
      solver_ = Solvers::template make<Scalar>(Placement::queue(exec_), description, batch_, options_);
    coefficients_ = detail::coefficients_of(description);
    state_ = {};
    if constexpr (!detail::is_matrix<Description>) state_ = description.state.value_or(state_);
  }

  /// Overwrites the right side `x` with the solution. See the other overload.
  template <class View>
  void solve(const View& x) {
    solve(x, x);
  }

  /// Writes the solution for the right side `b` to `x`. Queued on the plan's execution space: it neither
  /// allocates nor waits, unless that is a `Hybrid` or `mpi::Distributed`. docs/design.md counts the words
  /// that each method moves.
  ///
  /// A line whose matrix cannot be solved is left untouched in `x`; one whose solution is not finite is left
  /// all NaN. Throws std::invalid_argument if a shape is not the plan's, or if `b` and `x` partly overlap.
  template <class Right, class Solution>
  void solve(const Right& b, const Solution& x) {
    detail::expect_lines<Exec, Right>();
    detail::expect_lines<Exec, Solution>();
    detail::expect_writable<Solution>();
    static_assert(std::is_same_v<typename Right::non_const_value_type, Scalar> &&
                      std::is_same_v<typename Solution::non_const_value_type, Scalar>,
                  "tercet: expected Views of the scalar type that the plan was made for");
    solve_checked(detail::footprint(b), detail::footprint(x));
  }

  /// Waits for the latest solve and says how it went. Before the first, says what is known of the matrix,
  /// which for a `Toeplitz` is whether it can be solved.
  Status status() const { return solver_->status(); }

  /// The method that the plan took: `pivoting` if any line needs it, and `automatic` if no line is solved. A
  /// `Tridiagonal` chooses in each solve, so this waits for the latest.
  [[nodiscard]] Method method() const { return solver_->method(); }

  /// The memory that the plan holds in the execution space.
  [[nodiscard]] std::size_t workspace_bytes() const { return solver_->workspace_bytes(); }

  /// What each side of a `Hybrid` did in the latest solve. Empty for anything else.
  [[nodiscard]] HybridReport report() const { return solver_->report(); }

 private:
  using Placement = detail::Placement<Exec>;
  using Solvers = detail::Solvers<std::decay_t<decltype(Placement::queue(std::declval<const Exec&>()))>>;

  static detail::Batch batch_of(const Exec& exec, const detail::Footprint& shape, Axis axis) {
    constexpr const char* call = "tercet::Plan";
    Placement::together(exec, call, [&] { detail::Batch::require_axis(call, shape.shape, axis.index); });
    return {call, shape, axis.index};
  }

  bool reuses_solver(const detail::TridiagonalDescription& matrix) {
    return solver_ && solver_->update(matrix);
  }

  template <class Description>
  static bool reuses_solver(const Description& /*description*/) {
    return false;
  }

  void solve_checked(const detail::Footprint& b, const detail::Footprint& x) {
    constexpr const char* call = "tercet::Plan::solve";
    Placement::together(exec_, call, [&] { check(call, b, x); });
    solver_->solve_views(batch_, b, x);
  }

  void check(const char* call, const detail::Footprint& b, const detail::Footprint& x) const {
    detail::require_same_shape(call, "x", x.shape, "the plan", batch_.shape());
    detail::require_same_shape(call, "b", b.shape, "the plan", batch_.shape());
    detail::require_same_or_disjoint(call, b, x);
    for (const detail::HeldView& view : coefficients_)
      detail::require_disjoint(call, "x", x, "the coefficients", view.footprint);
    if (state_.owner) {
      detail::require_disjoint(call, "x", x, "the state", state_.footprint);
      detail::require_disjoint(call, "b", b, "the state", state_.footprint);
    }
  }

  Exec exec_;
  detail::Batch batch_;
  Options options_;
  std::vector<detail::HeldView> coefficients_;
  detail::HeldView state_;  ///< Of a recurrence, if it has one.
  std::unique_ptr<detail::AnySolver> solver_;
};

template <class Exec, class Matrix, class View, class... Rest>
Plan(const Exec&, const Matrix&, const View&, const Rest&...)
    -> Plan<Exec, typename View::non_const_value_type>;

}  // namespace tercet
