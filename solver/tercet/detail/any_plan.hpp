#pragma once

#include <tercet/detail/arguments.hpp>
#include <tercet/detail/solver.hpp>

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace tercet::detail {

/// A `Plan` without the types of its matrix and Views, which the C interface learns only at run time.
template <class Exec>
class AnyPlan {
 public:
  /// `update` must come next.
  AnyPlan(const Exec& exec, const Footprint& shape, Axis axis, const Options& options)
      : exec_(exec), batch_(batch_of(exec, shape, axis)), options_(options) {}

  /// If this throws, the plan keeps its matrix.
  template <class Scalar, class Description>
  void update(const Description& description) {
    if (solver_) fence(local_space(exec_), "tercet::Plan::update");
    if (!reuses_solver(description))
      solver_ = Solvers<Queue>::template make<Scalar>(Where::queue(exec_), description, batch_, options_);
    coefficients_ = coefficients_of(description);
    state_ = {};
    if constexpr (std::is_same_v<Description, RecurrenceDescription>)
      state_ = description.state.value_or(state_);
  }

  void solve(const Footprint& b, const Footprint& x) {
    check(b, x, [] {});
    solve_checked(b, x);
  }

  /// `check_types()` may throw. It joins the plan's own checks, on which ranks agree in one message.
  template <class Check>
  void check(const Footprint& b, const Footprint& x, const Check& check_types) const {
    constexpr const char* call = "tercet::Plan::solve";
    Where::together(exec_, call, [&] {
      check_types();
      check_places(call, b, x);
    });
  }

  void solve_checked(const Footprint& b, const Footprint& x) { solver_->solve_views(batch_, b, x); }

  [[nodiscard]] const Exec& exec() const { return exec_; }
  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] const AnySolver& solver() const { return *solver_; }

 private:
  using Where = Placement<Exec>;
  using Queue = std::decay_t<decltype(Where::queue(std::declval<const Exec&>()))>;

  static Batch batch_of(const Exec& exec, const Footprint& shape, Axis axis) {
    constexpr const char* call = "tercet::Plan";
    Where::together(exec, call, [&] { Batch::require_axis(call, shape.shape, axis.index); });
    return {call, shape, axis.index};
  }

  bool reuses_solver(const TridiagonalDescription& matrix) { return solver_ && solver_->update(matrix); }

  template <class Description>
  static bool reuses_solver(const Description& /*description*/) {
    return false;
  }

  void check_places(const char* call, const Footprint& b, const Footprint& x) const {
    require_same_shape(call, "x", x.shape, "the plan", batch_.shape());
    require_same_shape(call, "b", b.shape, "the plan", batch_.shape());
    require_same_or_disjoint(call, b, x);
    for (const HeldView& view : coefficients_)
      require_disjoint(call, "x", x, "the coefficients", view.footprint);
    if (state_.owner) {
      require_disjoint(call, "x", x, "the state", state_.footprint);
      require_disjoint(call, "b", b, "the state", state_.footprint);
    }
  }

  Exec exec_;
  Batch batch_;
  Options options_;
  std::vector<HeldView> coefficients_;
  HeldView state_;  ///< Of a recurrence, if it has one.
  std::unique_ptr<AnySolver> solver_;
};

}  // namespace tercet::detail
