/// \file
/// Divides a recurrence. Where regrouping would cost digits, the pieces form a *relay*: each is finished in a
/// round of its own, from the last values of the one before.
#include <tercet/detail/exact.hpp>
#include <tercet/detail/pieces/recurrence_passes.hpp>
#include <tercet/detail/pieces/sweeps_joint.hpp>
#include <tercet/detail/recurrences/choice.hpp>
#include <tercet/detail/recurrences/growth.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

namespace tercet::detail {
namespace {

template <class Scalar>
using Lags = std::array<Scalar, highest_order>;

/// What the joints of one recurrence share.
template <class Scalar>
struct Course {
  Course(const Site& site, const RecurrenceDescription& given, RecurrenceChoice chosen)
      : cuts(site.cuts), recurrence(given), choice(std::move(chosen)), pieces(cuts->filled()) {
    if (recurrence.backward) std::reverse(pieces.begin(), pieces.end());
    Lags<Scalar> start{};
    start.fill(narrowed<Scalar>(recurrence.start));
    starts.assign(site.joined.size(), start);
  }

  [[nodiscard]] Index lag_bytes() const { return recurrence.order() * Index{sizeof(Scalar)}; }

  Lags<Scalar> read(const Records& records, Index piece) const {
    Lags<Scalar> lags{};
    records.read(piece, lags.data(), lag_bytes());
    return lags;
  }

  /// The lags after `piece`, from those before it and the tail of its x.
  Lags<Scalar> after(Index piece, const Lags<Scalar>& before, const Records& tails) const {
    Lags<Scalar> lags = read(tails, piece);
    const Index rows = cuts->rows(piece);
    for (Index lag = rows; lag < recurrence.order(); ++lag) lags[lag] = before[lag - rows];
    return lags;
  }

  /// For a piece of `rows` rows with constant coefficients.
  [[nodiscard]] Method method_for(Index rows) const {
    const bool is_too_short = choice.method == Method::strands && static_cast<double>(rows) < choice.decay;
    return is_too_short ? Method::in_order : choice.method;
  }

  std::shared_ptr<const Cuts> cuts;
  RecurrenceDescription recurrence;
  RecurrenceChoice choice;
  std::vector<Index> pieces;         ///< Those with rows, in the order in which the recurrence runs.
  std::vector<Lags<Scalar>> starts;  ///< For each joined line, the lags before it.
};

template <class Scalar>
using CoursePointer = std::shared_ptr<Course<Scalar>>;

/// Takes the first piece's state before a solve, or if `is_end`, gives every piece the state after it.
template <class Scalar>
class StateJoint final : public JointOf<StateJoint<Scalar>, Scalar> {
 public:
  StateJoint(const CoursePointer<Scalar>& course, bool is_end)
      : JointOf<StateJoint, Scalar>(course->lag_bytes(), course->lag_bytes()),
        course_(course),
        is_end_(is_end) {}

  [[nodiscard]] bool involves_all() const override { return true; }

  template <class Exec>
  OpenPassPointer<Scalar> open_on(const Exec& exec, const Opening& at) const {
    if (is_end_)
      return std::make_unique<StateOfPiece<Exec, Scalar>>(exec, at.batch, course_->recurrence, false);
    return std::make_unique<GivenStatePass<Exec, Scalar>>(exec, at.batch, course_->recurrence);
  }

  void join(const Meeting& meeting, Outcome& /*outcome*/) override {
    Lags<Scalar>& lags = course_->starts[meeting.line];
    if (!is_end_) {
      lags = course_->read(meeting.summaries, 0);
      return;
    }
    for (const Index piece : course_->pieces) lags = course_->after(piece, lags, meeting.summaries);
    for (Index piece = 0; piece < course_->cuts->pieces(); ++piece)
      meeting.carries.write(piece, lags.data(), course_->lag_bytes());
  }

 private:
  CoursePointer<Scalar> course_;
  bool is_end_;
};

template <class Scalar>
class RelayJoint final : public JointOf<RelayJoint<Scalar>, Scalar> {
 public:
  explicit RelayJoint(const CoursePointer<Scalar>& course)
      : JointOf<RelayJoint, Scalar>(course->lag_bytes(), course->lag_bytes()),
        course_(course),
        batons_(course->starts.size()) {}

  template <class Exec>
  OpenPassPointer<Scalar> open_on(const Exec& exec, const Opening& at) const {
    const RecurrenceDescription& recurrence = course_->recurrence;
    if (recurrence.variable)
      return std::make_unique<VariablePiece<Exec, Scalar>>(exec, at.batch, recurrence, true);
    return std::make_unique<ConstantPiece<Exec, Scalar>>(exec, at.batch, recurrence,
                                                         course_->method_for(at.batch.rows()), 0);
  }

  void join(const Meeting& meeting, Outcome& /*outcome*/) override {
    Baton& baton = batons_[meeting.line];
    baton = {meeting.turn, meeting.turn == course_->pieces.front()
                               ? course_->starts[meeting.line]
                               : course_->after(baton.piece, baton.lags, meeting.summaries)};
    meeting.carries.write(meeting.turn, baton.lags.data(), course_->lag_bytes());
  }

 private:
  /// The latest piece to have had its turn, and the lags before it.
  struct Baton {
    Index piece = 0;
    Lags<Scalar> lags{};
  };

  CoursePointer<Scalar> course_;
  std::vector<Baton> batons_;
};

/// Takes the two latest values across some rows.
using Transfer = std::array<Exact, 4>;

Transfer transfer_across(const std::vector<Given>& a, Index rows) {
  const auto times = [](const Transfer& p, const Transfer& q) {
    const auto entry = [&](int i, int j) { return unless_negligible((p[i] * q[j]) + (p[i + 1] * q[j + 2])); };
    return Transfer{entry(0, 0), entry(0, 1), entry(2, 0), entry(2, 1)};
  };
  Transfer result{exact(1.0), {}, {}, exact(1.0)};
  for (Transfer step{exact(a[0]), exact(a.size() > 1 ? a[1] : 0), exact(1.0), {}}; rows > 0; rows /= 2) {
    if (rows % 2 == 1) result = times(result, step);
    step = times(step, step);
  }
  return result;
}

/// Up to order 2, lags are carried across pieces in double-double. A higher order must forget them in each.
template <class Scalar>
class ConstantJoint final : public JointOf<ConstantJoint<Scalar>, Scalar> {
 public:
  explicit ConstantJoint(const CoursePointer<Scalar>& course)
      : JointOf<ConstantJoint, Scalar>(course->lag_bytes(), course->lag_bytes()), course_(course) {
    if (course->choice.method != Method::partition) return;
    for (const Index piece : course->cuts->models())
      transfers_.push_back(transfer_across(course->recurrence.coefficients(), course->cuts->rows(piece)));
  }

  template <class Exec>
  OpenPassPointer<Scalar> open_on(const Exec& exec, const Opening& at) const {
    const Index rows = at.batch.rows();
    const double reach = std::min(course_->choice.decay + highest_order, static_cast<double>(rows));
    const Index tail = at.piece == course_->pieces.back() ? 0 : static_cast<Index>(reach);
    return std::make_unique<ConstantPiece<Exec, Scalar>>(exec, at.batch, course_->recurrence,
                                                         course_->method_for(rows), tail);
  }

  void join(const Meeting& meeting, Outcome& /*outcome*/) override {
    Lags<Scalar> lags = course_->starts[meeting.line];
    std::array<Exact, 2> carried{exact(given(lags[0])), exact(given(lags[1]))};
    for (const Index piece : course_->pieces) {
      meeting.carries.write(piece, lags.data(), course_->lag_bytes());
      lags = course_->read(meeting.summaries, piece);
      if (transfers_.empty()) continue;
      const Transfer& across = transfers_[course_->cuts->kind(piece)];
      carried = {exact(given(lags[0])) + (across[0] * carried[0]) + (across[1] * carried[1]),
                 exact(given(lags[1])) + (across[2] * carried[0]) + (across[3] * carried[1])};
      for (int lag = 0; lag < 2; ++lag) lags[lag] = narrowed<Scalar>(rounded(carried[lag]));
    }
  }

 private:
  CoursePointer<Scalar> course_;
  std::vector<Transfer> transfers_;  ///< By kind of piece.
};

/// Sends a line that grows to the relay.
template <class Scalar>
class VariableJoint final : public JointOf<VariableJoint<Scalar>, Scalar> {
  using Value = Widened<Scalar>;

 public:
  explicit VariableJoint(const CoursePointer<Scalar>& course)
      : JointOf<VariableJoint, Scalar>(sizeof(Stretch<Value>), sizeof(Scalar)), course_(course) {}

  template <class Exec>
  OpenPassPointer<Scalar> open_on(const Exec& exec, const Opening& at) const {
    return std::make_unique<VariablePiece<Exec, Scalar>>(exec, at.batch, course_->recurrence, false);
  }

  [[nodiscard]] bool judges() const override { return true; }

  void join(const Meeting& meeting, Outcome& outcome) override {
    Stretch<Value> before;
    before.offset = course_->starts[meeting.line][0];
    for (const Index piece : course_->pieces) {
      meeting.carries.set(piece, static_cast<Scalar>(before.offset));
      auto own = meeting.summaries.get<Stretch<Value>>(piece);
      own.opens_line = false;
      before = Extend<Value>{}(before, own);
    }
    if (before.anywhere > most_growth * most_growth) outcome.route = Route::pivoting;
  }

 private:
  CoursePointer<Scalar> course_;
};

template <class Scalar>
bool needs_relay(const Course<Scalar>& course) {
  const auto forgets = [&](Index piece) {
    return static_cast<double>(course.cuts->rows(piece)) >= course.choice.decay;
  };
  const Method method = course.choice.method;
  return method == Method::in_order ||
         (method == Method::strands && !std::all_of(course.pieces.begin(), course.pieces.end() - 1, forgets));
}

template <class Scalar>
void add_relay(const CoursePointer<Scalar>& course, Route route, Division<Scalar>& division) {
  const int joint = division.own(std::make_unique<RelayJoint<Scalar>>(course));
  for (const Index piece : course->pieces) division.add(joint, route).turn = piece;
}

template <class Scalar>
void add_solution(const CoursePointer<Scalar>& course, Division<Scalar>& division) {
  if (needs_relay(*course)) {
    add_relay(course, Route::regular, division);
  } else if (course->recurrence.variable) {
    division.add(division.own(std::make_unique<VariableJoint<Scalar>>(course))).is_all_or_none = true;
    add_relay(course, Route::pivoting, division);
  } else {
    division.decays = course->choice.decay <= tuning::short_decay_rows;
    division.add(division.own(std::make_unique<ConstantJoint<Scalar>>(course)));
  }
}

}  // namespace

template <class Scalar>
Division<Scalar> divide(const Site& site, const RecurrenceDescription& recurrence, const Options& options) {
  static_cast<void>(history_of<Scalar>(recurrence, site.batch));
  const Batch whole = site.whole();
  const RecurrenceChoice choice =
      choose_method(recurrence, whole, options.method, Precision::of<Real<Scalar>>(), is_complex<Scalar>);
  Division<Scalar> division(whole, choice.refusal);
  if (whole.lines() == 0 || !choice.refusal) return division;
  if constexpr (!is_complex<Scalar>) {
    if (choice.factors) return divide_by_sweeps<Scalar>(site, *choice.factors);
  }

  division.method = choice.method;
  const auto course = std::make_shared<Course<Scalar>>(site, recurrence, choice);
  if (recurrence.state)
    division.add(division.own(std::make_unique<StateJoint<Scalar>>(course, false))).finishes = false;
  if (whole.rows() > 0) add_solution(course, division);
  if (recurrence.state)
    division.add(division.own(std::make_unique<StateJoint<Scalar>>(course, true)), std::nullopt).is_epilogue =
        true;
  return division;
}

#define TERCET_INSTANTIATE(Unused, Scalar) \
  template Division<Scalar> divide<Scalar>(const Site&, const RecurrenceDescription&, const Options&);
TERCET_INSTANTIATE_SCALARS(void)

}  // namespace tercet::detail
