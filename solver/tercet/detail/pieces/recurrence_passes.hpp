/// \file
/// The passes for a piece of a recurrence. Each is the usual solver with a state of its own, which the carry
/// sets. A record of *lags* is `order` values, the latest first.
#pragma once

#include <tercet/detail/recurrences/history_of.hpp>
#include <tercet/detail/recurrences/variable_pass.hpp>
#include <tercet/detail/solver.hpp>
#include <tercet/detail/transfer.hpp>

#include <cstddef>
#include <memory>
#include <utility>

namespace tercet::detail {

/// Moves lags between records and a state, whose lines go by number.
template <class Scalar>
struct MoveLags {
  History<Real<Scalar>> state;
  const Scalar* from =
      nullptr;  ///< The state is read if `to` is set, else written. With neither, it is cleared.
  Scalar* to = nullptr;

  KOKKOS_FUNCTION void operator()(Index slot) const {
    for (int lag = 0; lag < state.order; ++lag) {
      auto& value = *reinterpret_cast<Scalar*>(state.place(slot, lag));
      const Index place = (slot * state.order) + lag;
      if (to != nullptr) {
        to[place] = value;
      } else {
        value = from != nullptr ? from[place] : Scalar{};
      }
    }
  }

  template <class Exec>
  void queue(const Exec& exec) const {
    for_each("tercet::state", exec, state.lines, 1024, *this);
  }
};

/// Writes the last rows of x as lags, as many as the piece has.
template <class Scalar>
struct TakeTail {
  Lines<Scalar> x;
  Index rows;
  int order;
  Scalar* to;

  KOKKOS_FUNCTION void operator()(Index slot) const {
    for (int lag = 0; lag < order; ++lag)
      to[(slot * order) + lag] = lag < rows ? x[slot][rows - 1 - lag] : Scalar{};
  }
};

/// Raises the alarm for the lines that a solver has filled with NaN.
template <class Scalar>
struct PassAlarmOn {
  Lines<Scalar> x;
  Alarm alarm;

  KOKKOS_FUNCTION void operator()(Index slot) const {
    if (zero_if_finite(x[slot][0]) != 0) alarm.raise(slot);
  }
};

/// Its summary is the tail of x, and its finish writes the carry to the state of `recurrence`.
template <class Exec, class Scalar>
class StateOfPiece : public OpenPass<Scalar> {
 public:
  StateOfPiece(const Exec& on, const Batch& lines, const RecurrenceDescription& given, bool has_own_state)
      : exec(on), batch(lines), recurrence(given) {
    recurrence.variable.reset();
    const int order = given.order();
    recurrence.count = order;
    if (has_own_state) {
      state_ = allocate<Scalar>("tercet::state", on, lines.lines() * order);
      recurrence.state = HeldView{records_at(state_.data(), sizeof(Scalar), lines.lines() * order), {}};
    }
    history = history_of<Scalar>(recurrence, batch);
  }

  void summarise(const Task<Scalar>& task, const Visit& /*visit*/, void* summaries) override {
    for_each(
        "tercet::state", exec, batch.lines(), 1024,
        TakeTail<Scalar>{in_order(task.x), batch.rows(), history.order, static_cast<Scalar*>(summaries)});
  }

  void finish(const Task<Scalar>& /*task*/, const Visit& /*visit*/, const void* carries) override {
    set_state(carries);
  }

  [[nodiscard]] std::size_t bytes() const override { return bytes_of(state_); }

 protected:
  /// Null clears it.
  void set_state(const void* lags) const {
    MoveLags<Scalar>{history, static_cast<const Scalar*>(lags)}.queue(exec);
  }
  void get_state(void* lags) const {
    MoveLags<Scalar>{history, nullptr, static_cast<Scalar*>(lags)}.queue(exec);
  }

  template <class T>
  Lines<T> in_order(const Lines<T>& lines) const {
    return recurrence.backward && batch.rows() > 0 ? lines.reversed(batch.rows()) : lines;
  }

  Exec exec;
  Batch batch;
  RecurrenceDescription recurrence;  ///< Without variable coefficients.
  History<Real<Scalar>> history;

 private:
  Buffer<Scalar, Exec> state_;
};

/// Its summary is the caller's state.
template <class Exec, class Scalar>
class GivenStatePass final : public StateOfPiece<Exec, Scalar> {
 public:
  GivenStatePass(const Exec& on, const Batch& lines, const RecurrenceDescription& given)
      : StateOfPiece<Exec, Scalar>(on, lines, given, false) {}

  void summarise(const Task<Scalar>& /*task*/, const Visit& /*visit*/, void* summaries) override {
    this->get_state(summaries);
  }
};

/// With constant coefficients. Unless it is relayed, its summary is the lags that its last rows reach from
/// zeros.
template <class Exec, class Scalar>
class ConstantPiece final : public StateOfPiece<Exec, Scalar> {
  using Base = StateOfPiece<Exec, Scalar>;

 public:
  /// The summary takes `tail` rows, and as many words of workspace. With none, it is that of a relay.
  ConstantPiece(const Exec& on, const Batch& lines, const RecurrenceDescription& given, Method method,
                Index tail)
      : Base(on, lines, given, true),
        tail_(lines.with_rows(tail)),
        solver_(make_solver<Scalar>(on, this->recurrence, lines, {method})),
        tail_solver_(tail > 0 ? make_solver<Scalar>(on, this->recurrence, tail_, {method}) : nullptr),
        scratch_(allocate<Scalar>("tercet::tail", on, tail_.shape().size())) {}

  void summarise(const Task<Scalar>& task, const Visit& visit, void* summaries) override {
    if (!tail_solver_) return Base::summarise(task, visit, summaries);
    Lines<const Scalar> b = task.b;
    if (!this->recurrence.backward) b.data += (this->batch.rows() - tail_.rows()) * b.stride;
    this->set_state(nullptr);
    tail_solver_->solve(b, tail_.packed(scratch_.data()));
    this->get_state(summaries);
  }

  void finish(const Task<Scalar>& task, const Visit& /*visit*/, const void* carries) override {
    this->set_state(carries);
    solver_->solve(task.b, task.x);
    for_each("tercet::status", this->exec, this->batch.lines(), 1024,
             PassAlarmOn<Scalar>{task.x, task.alarm});
  }

  [[nodiscard]] std::size_t bytes() const override {
    return Base::bytes() + solver_->workspace_bytes() + (tail_solver_ ? tail_solver_->workspace_bytes() : 0) +
           bytes_of(scratch_);
  }

 private:
  Batch tail_;
  SolverPointer<Scalar> solver_;
  SolverPointer<Scalar> tail_solver_;
  Buffer<Scalar, Exec> scratch_;
};

/// With variable coefficients. Unless it is relayed, its summary is a `Stretch`.
template <class Exec, class Scalar>
class VariablePiece final : public StateOfPiece<Exec, Scalar> {
  using Base = StateOfPiece<Exec, Scalar>;

 public:
  VariablePiece(const Exec& on, const Batch& lines, const RecurrenceDescription& given, bool is_relayed)
      : Base(on, lines, given, true),
        is_relayed_(is_relayed),
        pass_(on, lines, {}, this->history, !is_relayed, !is_relayed) {}

  void summarise(const Task<Scalar>& task, const Visit& visit, void* summaries) override {
    if (is_relayed_) return Base::summarise(task, visit, summaries);
    this->set_state(nullptr);
    const Footprint own = pass_.summarise(prepare(task, visit));
    queue_copy("tercet::summaries", this->exec, records_at(summaries, own.element, this->batch.lines()), own);
  }

  void finish(const Task<Scalar>& task, const Visit& visit, const void* carries) override {
    this->set_state(carries);
    pass_.queue(prepare(task, visit));
  }

  [[nodiscard]] std::size_t bytes() const override { return Base::bytes() + pass_.bytes(); }

 private:
  Task<Scalar> prepare(const Task<Scalar>& task, const Visit& visit) {
    pass_.set_coefficients(
        this->in_order(this->batch.template lines_of<const Scalar>(visit.coefficients[0])));
    return {this->in_order(task.b), this->in_order(task.x), {}, task.alarm};
  }

  bool is_relayed_;
  VariablePass<Exec, Scalar> pass_;
};

}  // namespace tercet::detail
