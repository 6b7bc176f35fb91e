/// \file
/// The CPU's kernel for the Thomas algorithm. The build compiles this file once per instruction set.
///
/// Each lane of a vector takes a whole line. A panel is a few vectors wide, so that its state stays in
/// registers from row to row and their chains overlap. The way forward writes only to a buffer in the cache.
/// A line that must be left alone is therefore known before its first row is written.
#include <tercet/detail/engine/cpu/band_stage.hpp>
#include <tercet/detail/engine/cpu/thomas_rows.hpp>

// NOLINTBEGIN(misc-const-correctness): see complex.hpp.
namespace tercet::detail::cpu {
namespace {

/// `Matrix` is one of the classes in thomas_rows.hpp.
template <class Real, int Parts, class Matrix>
class ThomasSolver {  // NOLINT(*.Padding): there is one for each thread, in the order of its set-up.
  using S = Simd<Real>;
  using Vector = typename S::Vector;
  using Value = ValueOf<Vector, Parts>;
  using Move = Mover<Real, Parts>;
  using Scheme = typename Matrix::Scheme;
  using Band = typename Matrix::Band;
  using Sweep = typename Scheme::template Sweep<Value>;
  static constexpr int width = PanelGroups<Real>::most / Parts;

  struct State : Matrix::State {
    Sweep sweep;
  };

  /// What the way back needs of one row.
  struct Kept : Matrix::Kept {
    typename Scheme::template Swept<Value> z;
  };

  /// The forms of a loop over rows. Only the last can take a row outside `inner_rows()`.
  enum class Loop : std::uint8_t { plain, prefetching, streaming, near_ends };

 public:
  ThomasSolver(const ThomasJob<Real>& job, const LineRange& lines, Arena arena)
      : job_(job),
        rows_(static_cast<int>(job.matrix.rows)),
        groups_(lines, width),
        kept_(arena.take<Kept>(Index{rows_} * width)),
        b_(job.b, rows_, groups_, arena.peek<Real>()),
        x_({job.x, Parts}, rows_, groups_, arena.take<Real>(BandStage<Real, Parts>::size(groups_))),
        matrix_(job, groups_, arena) {}

  /// Returns whether all lines that were regular still are.
  bool solve() {
    bool has_marks = false;
    groups_.advance();
    while (groups_.has_next()) {
      groups_.advance();
      matrix_.advance();
      if (sweep_forward()) sweep_backward();
      has_marks = has_marks || groups_.has_marks();
    }
    if (job_.may_stream) S::end_streaming();
    return !has_marks;
  }

 private:
  /// Returns false if no line is left to solve.
  bool sweep_forward() {
    for (int group = 0; group < width; ++group) states_[group] = State{Matrix::start(), Sweep{}};
    const bool is_direct = b_.is_direct() && matrix_.is_direct();
    for (int begin = 0, end = 0; begin < rows_; begin = end) {
      const bool is_trial = Matrix::screens && begin == 0 && expects_failure_;
      end = is_direct && !is_trial ? rows_ : lesser(begin + band_rows, rows_);
      forward_band(begin, end);
      if (is_trial && have_all_failed()) break;
    }

    for (int group = 0; group < width; ++group) {
      if (Matrix::screens) groups_.mark(group, check_of(states_[group]) != 0, LaneState::unstable);
      Scheme::turn(matrix_.corners(states_[group]), states_[group].sweep);
    }
    expects_failure_ = groups_.has_marks() && !groups_.has_regular();
    return !expects_failure_;
  }

  [[gnu::always_inline]] void forward_band(int begin, int end) {
    if (!b_.is_direct()) b_.read(begin, end);
    if (!matrix_.is_direct()) matrix_.read(begin, end);
    const Span inner = matrix_.inner_rows();
    const int first = lesser(greater(inner.begin, begin), end);
    const int last = greater(lesser(inner.end, end), first);
    forward_near_ends(begin, {begin, first});
    if constexpr (Matrix::row_kinds != RowKinds::near_ends) {
      if (job_.prefetches) {
        forward<Loop::prefetching>(begin, {first, last});
      } else {
        forward<Loop::plain>(begin, {first, last});
      }
    }
    forward_near_ends(begin, {last, end});
  }

  [[gnu::always_inline]] void forward_near_ends([[maybe_unused]] int begin, [[maybe_unused]] Span rows) {
    if constexpr (Matrix::row_kinds != RowKinds::inner) {
      if (rows.begin < rows.end) forward<Loop::near_ends>(begin, rows);
    }
  }

  /// Zero in the lanes whose way forward has not failed so far.
  [[gnu::always_inline]] static Vector check_of(const State& state) {
    return Scheme::check_of(state.sweep) + Matrix::check_of(state);
  }

  [[nodiscard]] bool have_all_failed() const {
    for (int group = 0; group < groups_.count(); ++group) {
      if (S::is_any_set(check_of(states_[group]) == 0)) return false;
    }
    return true;
  }

  /// Some `rows` of the band that starts at `begin`.
  template <Loop Which>
  [[gnu::noinline]] void forward(int begin, Span rows) {
    const bool prefetches = Which == Loop::near_ends ? job_.prefetches : Which == Loop::prefetching;
    const auto b = b_.view(begin, b_.is_direct());
    const Band band = matrix_.view(begin);
    Fixed<State, width> states = states_;
    Kept* kept = kept_ + (Index{rows.begin} * width);
    for (int row = rows.begin; row < rows.end; ++row, kept += width) {
      if (prefetches) {
        b_.template prefetch<width>(row);
        matrix_.template prefetch<width>(row);
      }
      if constexpr (Which == Loop::near_ends) {
        TERCET_KEEP_LOOP
        for (int group = 0; group < width; ++group) {
          kept[group].z = matrix_.forward_near_ends(band, group, row, b.template load<Parts>(0, group, row),
                                                    states[group], states[group].sweep, kept[group]);
        }
      } else {
        const typename Matrix::Common common = Matrix::common(band, row);
        TERCET_UNROLL
        for (int group = 0; group < width; ++group) {
          kept[group].z = Matrix::forward(band, common, group, row, b.template load<Parts>(0, group, row),
                                          states[group], states[group].sweep, kept[group]);
        }
      }
    }
    states_ = states;
  }

  void sweep_backward() {
    const Span common = matrix_.common_rows();
    const bool is_direct = x_.is_direct() && groups_.are_all_regular();
    const bool streams = S::can_stream && job_.may_stream && is_direct && x_.is_aligned();
    const bool is_one_band = is_direct && common.begin == 0 && common.end == rows_;
    for (int begin = rows_, end = rows_; end > 0; end = begin) {
      begin = is_one_band ? 0 : (end - 1) / band_rows * band_rows;
      // A short band may write the rows before it.
      const bool is_common = common.begin <= greater(end - band_rows, 0) && end <= common.end;
      const bool is_staged = !is_direct || !is_common;
      if (streams && !is_staged) {
        backward<Loop::streaming>(begin, end, is_staged);
      } else if (job_.prefetches && job_.x.data != job_.b.reals.data) {
        backward<Loop::prefetching>(begin, end, is_staged);
      } else {
        backward<Loop::plain>(begin, end, is_staged);
      }
      if (is_staged) write(begin, end, is_common);
    }
    for (int group = 0; group < groups_.count(); ++group)
      groups_.mark(group, Scheme::check_of(states_[group].sweep) != 0, LaneState::not_finite);
  }

  template <Loop Which>
  [[gnu::noinline]] void backward(int begin, int end, bool is_staged) {
    const auto x = x_.view(begin, !is_staged);
    const Band band = matrix_.view(begin);
    Fixed<Sweep, width> sweeps;  // NOLINT(*-member-init): filled below.
    TERCET_UNROLL
    for (int group = 0; group < width; ++group) sweeps[group] = states_[group].sweep;
    for (int row = end - 1; row >= begin; --row) {
      if (Which == Loop::prefetching) x_.template prefetch<width>(rows_ - 1 - row);
      const typename Matrix::Common common = Matrix::common(band, row);
      const Kept* kept = kept_ + (Index{row} * width);
      TERCET_UNROLL
      for (int group = 0; group < width; ++group) {
        Move::template store_row<Which == Loop::streaming>(
            x.at(0, group, row),
            Scheme::backward(Matrix::factors(common, kept[group]), kept[group].z, sweeps[group]));
      }
    }
    TERCET_UNROLL
    for (int group = 0; group < width; ++group) states_[group].sweep = sweeps[group];
  }

  /// Copies the rows [begin, end) of the regular lines from the stage, as far as they have them.
  [[gnu::noinline]] void write(int begin, int end, bool is_common) const {
    for (int group = 0; group < groups_.count(); ++group) {
      if (is_common && groups_.are_all_regular(group)) {
        x_.write(group, begin, end);
        continue;
      }
      for (int lane = 0; lane < groups_.size(group); ++lane) {
        if (!groups_.is_regular(group, lane)) continue;
        const Extent extent = job_.matrix.extent(groups_.slot(group, lane));
        x_.write_lane(group, lane, begin,
                      {greater<Index>(extent.begin, begin), lesser<Index>(extent.end, end)});
      }
    }
  }

  const ThomasJob<Real>& job_;
  int rows_;
  PanelGroups<Real> groups_;
  Kept* kept_;  ///< By row and group.
  BandStage<const Real, Parts> b_;
  BandStage<Real, Parts> x_;  ///< Has the same stage as `b_`.
  Matrix matrix_;
  Fixed<State, width> states_{};
  /// Whether the latest panel had no line that passed. The next is then given up early if it has none.
  bool expects_failure_ = true;
};

template <class Real, int Parts, class Matrix>
[[gnu::noinline]] bool solve_with(const ThomasJob<Real>& job, const LineRange& lines) {
  return ThomasSolver<Real, Parts, Matrix>(job, lines, Arena{static_cast<char*>(job.buffer)}).solve();
}

template <class Real, int Parts, int MatrixParts, bool IsPeriodic>
bool solve_form(const ThomasJob<Real>& job, const LineRange& lines) {
  const Diagonals<Real>& matrix = job.matrix;
  if (job.table != nullptr)
    return solve_with<Real, Parts, TableRows<Real, MatrixParts, IsPeriodic>>(job, lines);
  if (!job.screens)
    return solve_with<Real, Parts, SharedRows<Real, MatrixParts, IsPeriodic, false>>(job, lines);
  if (matrix.lower.is_shared() && matrix.centre.is_shared() && matrix.upper.is_shared())
    return solve_with<Real, Parts, SharedRows<Real, MatrixParts, IsPeriodic, true>>(job, lines);
  return solve_with<Real, Parts, OwnRows<Real, MatrixParts, IsPeriodic>>(job, lines);
}

}  // namespace

template <class Real, int Parts, int Bytes>
bool solve_by_thomas(const ThomasJob<Real>& job, const LineRange& lines) {
  if (job.is_extended) return solve_with<Real, Parts, ExtendedThomasRows<Real, Parts>>(job, lines);
  if (job.matrix.is_periodic)
    return job.is_real ? solve_form<Real, Parts, 1, true>(job, lines)
                       : solve_form<Real, Parts, Parts, true>(job, lines);
  return job.is_real ? solve_form<Real, Parts, 1, false>(job, lines)
                     : solve_form<Real, Parts, Parts, false>(job, lines);
}

#define TERCET_INSTANTIATE(Real, Parts) \
  template bool solve_by_thomas<Real, Parts, vector_bytes>(const ThomasJob<Real>&, const LineRange&);
TERCET_FOR_EACH_THOMAS_KERNEL(TERCET_INSTANTIATE)

}  // namespace tercet::detail::cpu
// NOLINTEND(misc-const-correctness)
