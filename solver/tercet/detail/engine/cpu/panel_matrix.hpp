/// \file
/// Reads the matrices of a panel's lines, with one line in each lane.
#pragma once

#include <tercet/detail/engine/cpu/band_stage.hpp>

// NOLINTBEGIN(misc-const-correctness): see complex.hpp.
namespace tercet::detail::cpu {

/// Of a strip that all lines share.
template <class Real>
TERCET_FUNCTION Complex<Real> shared_entry(const Diagonals<Real>& matrix, const Strip<Real>& strip, int row) {
  return strip.template read<Complex<Real>>(strip.reals.data +
                                            (matrix.place_of(strip, row) * strip.reals.stride));
}

/// The shifts of the lines, and the rows that each has.
template <class Real, int Parts, bool IsPeriodic, int Bytes = vector_bytes>
class ShiftsAndRanges {
  using S = Simd<Real, Bytes>;
  using Vector = typename S::Vector;
  using Coefficient = ValueOf<Vector, Parts>;

 public:
  // NOLINTNEXTLINE(*-member-init): `advance` sets the rest.
  ShiftsAndRanges(const ThomasJob<Real>& job, const PanelGroups<Real>& groups)
      : matrix_(job.matrix), groups_(groups) {}

  /// Follows `PanelGroups::advance`.
  TERCET_FUNCTION void advance() {
    const auto rows = static_cast<int>(matrix_.rows);
    common_rows_ = {0, rows};
    for (int group = 0; group < groups_.width(); ++group) {
      shifts_[group] = shifts_of(group);
      begins_[group] = Vector{};
      ends_[group] = constant<Vector>(rows);
      for (int lane = 0; matrix_.extents != nullptr && lane < S::lanes; ++lane) {
        const Span span = Span::of(matrix_.extents[groups_.slot(group, lane)], 0, rows);
        begins_[group][lane] = static_cast<Real>(span.begin);
        ends_[group][lane] = static_cast<Real>(span.end);
        common_rows_ = {greater(common_rows_.begin, span.begin), lesser(common_rows_.end, span.end)};
      }
    }
  }

  /// The rows that all lines have.
  [[nodiscard]] TERCET_FUNCTION Span common_rows() const { return common_rows_; }

 protected:
  [[nodiscard]] TERCET_FUNCTION const Diagonals<Real>& matrix() const { return matrix_; }
  /// By group.
  [[nodiscard]] TERCET_FUNCTION const Coefficient* shifts() const { return &shifts_[0]; }

  /// The rows that every line couples to both sides.
  [[nodiscard]] TERCET_FUNCTION Span coupled_rows() const {
    return IsPeriodic ? common_rows_ : Span{common_rows_.begin + 1, common_rows_.end - 1};
  }

  [[nodiscard]] TERCET_FUNCTION DiagonalForm<Coefficient> form(int group) const {
    return {matrix_.are_sums, matrix_.shifts != nullptr, shifts_[group], {}};
  }

  /// Applies `clipped` to a row and its right side.
  template <class Value>
  TERCET_FUNCTION void clip(Row<Coefficient>& given, Value& b, int group, int row) const {
    given = clipped(given, constant<Vector>(row), begins_[group], ends_[group], shifts_[group]);
    b = clipped(Row<Value>{b, b, b, b}, constant<Vector>(row), begins_[group], ends_[group], b).rhs;
  }

 private:
  [[nodiscard]] TERCET_FUNCTION Coefficient shifts_of(int group) const {
    if (matrix_.shifts == nullptr) return Coefficient{};
    Fixed<Complex<Real>, S::lanes> padded;  // NOLINT(*-member-init): filled if it is used.
    const Complex<Real>* shifts = matrix_.shifts + groups_.slot(group);
    if (groups_.size(group) < S::lanes) {
      for (int lane = 0; lane < S::lanes; ++lane) padded[lane] = matrix_.shifts[groups_.slot(group, lane)];
      shifts = &padded[0];
    }
    Complex<Vector> shift = Mover<Real, 2>::load_row(&shifts->re);
    return value_of<Coefficient>(shift.re, shift.im);
  }

  Fixed<Coefficient, PanelGroups<Real>::most> shifts_;
  Fixed<Vector, PanelGroups<Real>::most> begins_;
  Fixed<Vector, PanelGroups<Real>::most> ends_;
  const Diagonals<Real>& matrix_;
  const PanelGroups<Real>& groups_;
  Span common_rows_;
};

/// Adds the three diagonals, each in a `BandStage`, to a kind of `ShiftsAndRanges`. A diagonal that differs
/// from line to line must not lag.
template <class Real, int Parts, class Base, int Bytes = vector_bytes>
class StagedDiagonals : public Base {
  using Stage = BandStage<const Real, Parts>;
  using Coefficient = ValueOf<typename Simd<Real, Bytes>::Vector, Parts>;

 public:
  StagedDiagonals(const ThomasJob<Real>& job, PanelGroups<Real>& groups, Arena& arena)
      : Base(job, groups),
        strips_{{&job.matrix.lower, &job.matrix.centre, &job.matrix.upper}},
        stages_{{stage(0, groups, arena), stage(1, groups, arena), stage(2, groups, arena)}} {}

  [[nodiscard]] TERCET_FUNCTION bool is_direct() const {
    return stages_[1].is_direct_like(stages_[0]) && stages_[2].is_direct_like(stages_[0]);
  }

  template <int Width>
  TERCET_FUNCTION void prefetch(int part) const {
    TERCET_UNROLL
    for (int k = 0; k < 3; ++k) stages_[k].template prefetch<Width>(part);
  }

  TERCET_FUNCTION void read(int begin, int end) const {
    for (int k = 0; k < 3; ++k) {
      const Strip<Real>& strip = *strips_[k];
      if (!strip.is_shared()) {
        stages_[k].read(begin, end);
      } else if (begin == 0 || strip.reals.stride != 0) {  // A number stays in the stage.
        for (int row = begin; row < end; ++row)
          stages_[k].spread(row - begin, shared_entry(this->matrix(), strip, row));
      }
    }
  }

  [[nodiscard]] TERCET_FUNCTION BandView<const Real, 3> view(int begin) const {
    const bool are_direct = is_direct();
    const auto start = [&](int k)
                           TERCET_INLINE_LAMBDA { return stages_[k].view(begin, are_direct).starts[0]; };
    const BandView<const Real, 1> lower = stages_[0].view(begin, are_direct);
    return {{{start(0), start(1), start(2)}}, lower.step, lower.offsets, lower.first_row};
  }

  /// With a right side of zero.
  TERCET_FUNCTION static Row<Coefficient> load(const BandView<const Real, 3>& band, int group, int row) {
    const auto entry = [&](int k) TERCET_INLINE_LAMBDA { return band.template load<Parts>(k, group, row); };
    return {entry(0), entry(1), entry(2), Coefficient{}};
  }

 private:
  TERCET_FUNCTION Stage stage(int k, PanelGroups<Real>& groups, Arena& arena) const {
    return {*strips_[k], static_cast<int>(this->matrix().rows), groups,
            arena.take<Real>(Stage::size(groups))};
  }

  Fixed<const Strip<Real>*, 3> strips_;
  Fixed<Stage, 3> stages_;
};

/// The same for a matrix that has no array with a value for each line and row.
struct SharedByLines {
  TERCET_FUNCTION static bool is_direct() { return true; }
  TERCET_FUNCTION static void read(int /*begin*/, int /*end*/) {}
  template <int Width>
  TERCET_FUNCTION static void prefetch(int /*part*/) {}
};

}  // namespace tercet::detail::cpu
// NOLINTEND(misc-const-correctness)
