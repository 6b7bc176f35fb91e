/// \file
/// The forms in which the CPU's kernel for the Thomas algorithm takes a matrix. Each class has
///
///     advance()                   follows `PanelGroups::advance`
///     is_direct, read, prefetch   as for a `BandStage`
///     State, start()              what a group carries from row to row, beside the sweep
///     Kept, factors(common, kept) what the way back needs of a row, beside z
///     Band, view(begin)           where the rows of a band are
///     Common, common(band, row)   what all lines have in common in one row
///     forward(...)                takes a group through one of the `inner_rows()`, and returns z
///     forward_near_ends(...)      the same for any row
///     row_kinds                   which of those two it has
///     common_rows()               the rows that all lines have
///     screens, check_of(state)    whether rows are tested, and NaN in the lanes that have failed
#pragma once

#include <tercet/detail/engine/cpu/panel_matrix.hpp>
#include <tercet/detail/schemes/extended_thomas.hpp>
#include <tercet/detail/schemes/thomas.hpp>

// NOLINTBEGIN(misc-const-correctness): see complex.hpp.
namespace tercet::detail::cpu {

enum class RowKinds : std::uint8_t { inner, near_ends, both };

/// One matrix for all lines, factored beforehand.
template <class Real, int Parts, bool IsPeriodic, int Bytes = vector_bytes>
class TableRows : public SharedByLines {
  using S = Simd<Real, Bytes>;
  using Coefficient = ValueOf<typename S::Vector, Parts>;

 public:
  using Scheme = Thomas<Coefficient, IsPeriodic>;
  using Common = typename Scheme::Factors;
  struct State {};
  struct Kept {};
  using Band = const Real*;
  static constexpr bool screens = false;
  static constexpr RowKinds row_kinds = RowKinds::inner;

  TableRows(const ThomasJob<Real>& job, const PanelGroups<Real>& /*groups*/, Arena& /*arena*/)
      : table_(job.table), rows_(static_cast<int>(job.matrix.rows)) {}

  TERCET_FUNCTION static void advance() {}
  TERCET_FUNCTION static State start() { return {}; }
  TERCET_FUNCTION static typename S::Vector check_of(const State& /*state*/) { return S::splat(0); }
  TERCET_FUNCTION static Common factors(const Common& common, const Kept& /*kept*/) { return common; }
  [[nodiscard]] TERCET_FUNCTION Span inner_rows() const { return {0, rows_}; }
  [[nodiscard]] TERCET_FUNCTION Span common_rows() const { return {0, rows_}; }

  [[nodiscard]] TERCET_FUNCTION Band view(int /*begin*/) const { return table_; }

  TERCET_FUNCTION static Common common(Band table, int row) {
    const Real* own = table + (thomas_table_start(row) * Parts);
    return {entry(own, 0), entry(own, 1), entry(own, 2), entry(own, 3), entry(own, 4)};
  }

  [[nodiscard]] TERCET_FUNCTION typename Scheme::Corners corners(const State& /*state*/) const {
    return {entry(table_, 0), entry(table_, 1), entry(table_, 2), entry(table_, 3)};
  }

  template <class Value, class Sweep>
  TERCET_FUNCTION static Value forward(Band /*band*/, const Common& common, int /*group*/, int /*row*/,
                                       const Value& b, State& /*state*/, Sweep& sweep, Kept& /*kept*/) {
    return Scheme::forward(common, b, sweep);
  }

 private:
  TERCET_FUNCTION static Coefficient entry(const Real* from, Index k) {
    return value_of<Coefficient>(S::splat(from[k * Parts]), S::splat(from[(k * Parts) + Parts - 1]));
  }

  const Real* table_;
  int rows_;
};

/// What the forms share that are factored in each solve.
template <class Real, int Parts, bool IsPeriodic, bool Screens, int Bytes = vector_bytes>
class GivenRows : public ShiftsAndRanges<Real, Parts, IsPeriodic> {
 protected:
  using S = Simd<Real, Bytes>;
  using Vector = typename S::Vector;
  using Coefficient = ValueOf<Vector, Parts>;

 public:
  using Scheme = Thomas<Coefficient, IsPeriodic>;
  using State = typename Scheme::Pivots;
  struct Kept {
    Fixed<Coefficient, IsPeriodic ? 2 : 1> factors;  ///< `upper`, and any `spike`.
  };
  static constexpr bool screens = Screens;
  static constexpr RowKinds row_kinds = RowKinds::both;

  TERCET_FUNCTION static State start() { return Scheme::start(constant<Coefficient>(1)); }
  TERCET_FUNCTION static Vector check_of(const State& state) { return zero_if_finite(state.loss); }
  TERCET_FUNCTION static typename Scheme::Corners corners(const State& state) {
    return Scheme::corners(state);
  }

  template <class Common>
  TERCET_FUNCTION static typename Scheme::Factors factors(const Common& /*common*/, const Kept& kept) {
    return {Coefficient{}, Coefficient{}, kept.factors[0], kept.factors[int{IsPeriodic}], Coefficient{}};
  }

 protected:
  using ShiftsAndRanges<Real, Parts, IsPeriodic>::ShiftsAndRanges;

  /// The centre of `row` is its sum.
  template <class Value, class Sweep>
  TERCET_FUNCTION static Value eliminate(const Row<Coefficient>& row, Value b, State& state, Sweep& sweep,
                                         Kept& kept) {
    // The right side is needed last, so the test does not hold up the division.
    if (Screens) b = nan_unless(has_margin(row, tridiagonal_margin), b);
    typename Scheme::Factors own = Scheme::template factor<Real>(row, state);
    kept.factors[0] = own.upper;
    if constexpr (IsPeriodic) kept.factors[1] = own.spike;
    return Scheme::forward_by_row(own, row.lower, b, sweep);
  }

  /// The same for a row as it was given, which may lie at or beyond the ends of its line.
  template <class Value, class Sweep>
  TERCET_FUNCTION Value eliminate_given(Row<Coefficient> given, int group, int row, Value b, State& state,
                                        Sweep& sweep, Kept& kept) const {
    if (!IsPeriodic) this->clip(given, b, group, row);
    given.centre = this->form(group).sum(given);
    return eliminate(given, b, state, sweep, kept);
  }

 private:
  template <class Mask, class Value>
  TERCET_FUNCTION static Value nan_unless(Mask mask, const Value& value) {
    if constexpr (Bytes == 64 || parts_of<Value> == 2) {
      return choose(mask, value, constant<Value>(NAN));
    } else {
      return bitwise_or(value, with_bits_of<Vector>(Mask(~mask)));  // Cheaper than a blend.
    }
  }
};

/// The lines differ at most in their shifts and ranges. Unless it `Screens`, the centres are sums.
template <class Real, int Parts, bool IsPeriodic, bool Screens, int Bytes = vector_bytes>
class SharedRows : public GivenRows<Real, Parts, IsPeriodic, Screens>, public SharedByLines {
  using Base = GivenRows<Real, Parts, IsPeriodic, Screens>;
  using Coefficient = typename Base::Coefficient;
  using Number = ValueOf<Real, Parts>;

 public:
  /// The sum of the row is `rhs + (centre + shift)`.
  using Common = Row<Coefficient>;
  struct Band {
    const Row<Number>* table;
    const Coefficient* shifts;
  };

  SharedRows(const ThomasJob<Real>& job, const PanelGroups<Real>& groups, Arena& arena)
      : Base(job, groups), table_(arena.take<Row<Number>>(job.matrix.rows)) {
    for (int row = 0; row < job.matrix.rows; ++row) table_[row] = summed(given(row));
  }

  [[nodiscard]] TERCET_FUNCTION Band view(int /*begin*/) const { return {table_, this->shifts()}; }

  [[nodiscard]] TERCET_FUNCTION Span inner_rows() const {
    return this->matrix().extents == nullptr ? this->common_rows() : this->coupled_rows();
  }

  TERCET_FUNCTION static Common common(Band band, int row) { return in_all_lanes(band.table[row]); }

  template <class Value, class... Rest>
  TERCET_FUNCTION static Value forward(Band band, const Common& common, int group, int /*row*/,
                                       const Value& b, Rest&... rest) {
    Coefficient sum = common.centre + band.shifts[group];
    return Base::eliminate({common.lower, Screens ? common.rhs + sum : sum, common.upper, Coefficient{}}, b,
                           rest...);
  }

  template <class Value, class... Rest>
  TERCET_FUNCTION Value forward_near_ends(Band /*band*/, int group, int row, const Value& b,
                                          Rest&... rest) const {
    return this->eliminate_given(in_all_lanes(given(row)), group, row, b, rest...);
  }

 private:
  [[nodiscard]] TERCET_FUNCTION Row<Number> given(int row) const {
    const auto entry = [&](const Strip<Real>& strip, bool exists) TERCET_INLINE_LAMBDA {
      const Complex<Real> number = exists ? shared_entry(this->matrix(), strip, row) : Complex<Real>{};
      return value_of<Number>(number.re, number.im);
    };
    const Diagonals<Real>& matrix = this->matrix();
    return {entry(matrix.lower, IsPeriodic || row > 0), entry(matrix.centre, true),
            entry(matrix.upper, IsPeriodic || row + 1 < matrix.rows), Number{}};
  }

  /// As `Common`, in the order of `DiagonalForm::sum`.
  [[nodiscard]] TERCET_FUNCTION Row<Number> summed(const Row<Number>& row) const {
    if (!Screens || this->matrix().are_sums) return row;
    const Number couplings = row.lower + row.upper;
    const Number sum = sum_of_entries(couplings, row.centre);
    if (size_of(sum) <= size_of(couplings)) return {row.lower, sum, row.upper, Number{}};
    return {row.lower, row.centre, row.upper, couplings};
  }

  TERCET_FUNCTION static Row<Coefficient> in_all_lanes(const Row<Number>& row) {
    const auto splat = [](const Number& number) TERCET_INLINE_LAMBDA {
      if constexpr (Parts == 2) {
        return Coefficient{Base::S::splat(number.re), Base::S::splat(number.im)};
      } else {
        return Base::S::splat(number);
      }
    };
    return {splat(row.lower), splat(row.centre), splat(row.upper), splat(row.rhs)};
  }

  Row<Number>* table_;
};

/// At least one diagonal differs from line to line.
template <class Real, int Parts, bool IsPeriodic, int Bytes = vector_bytes>
class OwnRows : public StagedDiagonals<Real, Parts, GivenRows<Real, Parts, IsPeriodic, true>> {
  using Base = GivenRows<Real, Parts, IsPeriodic, true>;
  using Stages = StagedDiagonals<Real, Parts, Base>;
  using Coefficient = typename Base::Coefficient;

 public:
  /// The weight of the couplings in the sum: 0 if the centre is the sum already, else 1.
  using Common = typename Base::Vector;
  struct Band {
    BandView<const Real, 3> diagonals;
    Common weight;
  };

  using Stages::Stages;

  [[nodiscard]] TERCET_FUNCTION Band view(int begin) const {
    return {Stages::view(begin), constant<Common>(this->matrix().are_sums ? 0 : 1)};
  }

  [[nodiscard]] TERCET_FUNCTION Span inner_rows() const {
    return this->matrix().shifts == nullptr ? this->coupled_rows() : Span{};
  }
  TERCET_FUNCTION static Common common(const Band& band, int /*row*/) { return band.weight; }

  /// A row whose sum is no more than rounding lacks the margin, so that needs no test here.
  template <class Value, class... Rest>
  TERCET_FUNCTION static Value forward(const Band& band, Common weight, int group, int row, const Value& b,
                                       Rest&... rest) {
    Row<Coefficient> own = Stages::load(band.diagonals, group, row);
    own.centre = own.centre + scaled(own.lower + own.upper, weight);
    return Base::eliminate(own, b, rest...);
  }

  template <class Value, class... Rest>
  TERCET_FUNCTION Value forward_near_ends(const Band& band, int group, int row, const Value& b,
                                          Rest&... rest) const {
    return this->eliminate_given(Stages::load(band.diagonals, group, row), group, row, b, rest...);
  }
};

/// Any matrix without corners, in extended precision. The arithmetic of a row is too long to gain by
/// unrolling.
template <class Real, int Parts, int Bytes = vector_bytes>
class ExtendedThomasRows : public StagedDiagonals<Real, Parts, ShiftsAndRanges<Real, Parts, false>> {
  using Stages = StagedDiagonals<Real, Parts, ShiftsAndRanges<Real, Parts, false>>;
  using Vector = typename Simd<Real, Bytes>::Vector;
  using Value = ValueOf<Vector, Parts>;

 public:
  using Scheme = ExtendedThomas<Value>;
  using State = typename Scheme::Pivots;
  using Kept = typename Scheme::Factors;
  using Band = BandView<const Real, 3>;
  struct Common {};
  static constexpr bool screens = true;
  static constexpr RowKinds row_kinds = RowKinds::near_ends;

  using Stages::Stages;

  TERCET_FUNCTION static State start() { return {}; }
  TERCET_FUNCTION static Vector check_of(const State& state) { return Scheme::check_of(state); }
  TERCET_FUNCTION static typename Scheme::Corners corners(const State& /*state*/) { return {}; }
  TERCET_FUNCTION static Common common(const Band& /*band*/, int /*row*/) { return {}; }
  TERCET_FUNCTION static Kept factors(Common /*common*/, const Kept& kept) { return kept; }
  TERCET_FUNCTION static Span inner_rows() { return {}; }

  template <class... Rest>
  TERCET_FUNCTION auto forward_near_ends(const Band& band, int group, int row, Value b, Rest&... rest) const {
    Row<Value> given = Stages::load(band, group, row);
    const Span coupled = this->coupled_rows();
    if (TERCET_SELDOM(row < coupled.begin || row >= coupled.end)) this->clip(given, b, group, row);
    given.rhs = b;
    return Scheme::forward(given, this->form(group), rest...);
  }
};

}  // namespace tercet::detail::cpu
// NOLINTEND(misc-const-correctness)
