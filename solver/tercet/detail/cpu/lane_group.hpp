#pragma once

#include <tercet/detail/cpu/movers.hpp>
#include <tercet/detail/cpu/runs.hpp>

namespace tercet::detail::cpu {

/// The tiles in the lanes of one vector: where their rows are, and which of those exist. Rows move a piece
/// at a time.
template <class Real, int Parts, int Bytes = vector_bytes>
class LaneGroup {
  using Move = Mover<Real, Parts>;

 public:
  using Vector = typename Move::Vector;
  using Value = ValueOf<Vector, Parts>;
  using Values = Fixed<Value, piece_size>;
  static constexpr int lanes = Move::lanes;
  static constexpr int strips = 4;

  TERCET_FUNCTION static const Strip<Real>& strip_of(const RunJob<Real>& job, int k) {
    const Fixed<const Strip<Real>*, strips> all{
        {&job.matrix.lower, &job.matrix.centre, &job.matrix.upper, &job.b}};
    return *all[k];
  }

  /// Takes the lanes of `panel` from `first` on. Those beyond its end repeat the last.
  [[gnu::noinline]] void assign(const RunJob<Real>& job, const RunPanel& panel, int first) {
    const Diagonals<Real>& matrix = job.matrix;
    const auto own = [&](int lane) { return first + lane < panel.count ? first + lane : panel.count - 1; };
    for (int lane = 0; lane < lanes; ++lane) starts_[lane] = panel.tile_of(own(lane)) * job.tiling.tile_rows;
    for (int k = 0; k < strips; ++k) {
      const Strip<Real> strip = strip_of(job, k);
      const Index step = k == strips - 1 ? strip.reals.stride : matrix.step_of(strip);
      const Index start = k == strips - 1 ? 0 : (strip.lag + matrix.special) * strip.reals.stride;
      for (int lane = 0; lane < lanes; ++lane)
        lanes_[k][lane].b = strip.reals[panel.slot_of(own(lane))].data + start + (starts_[lane] * step);
      how_[k] = strip.parts == Parts ? Move::arrangement(&lanes_[k][0], false, step)
                                     : Mover<Real, 1>::arrangement(&lanes_[k][0], false, step);
      is_shared_[k] = true;
      for (int lane = 1; lane < lanes; ++lane) is_shared_[k] &= lanes_[k][lane].b == lanes_[k][0].b;
    }

    common_ = {-1, job.tiling.tile_rows + 1};
    centres_ = {matrix.are_sums, matrix.shifts != nullptr, Value{}};
    for (int lane = 0; lane < lanes; ++lane) {
      const Index slot = panel.slot_of(own(lane));
      lanes_[0][lane].slot = slot;
      lanes_[0][lane].x = &job.x[slot][starts_[lane]];
      const Span span = Span::of(matrix.coupled(slot), starts_[lane], job.tiling.tile_rows);
      begins_[lane] = static_cast<Real>(span.begin);
      ends_[lane] = static_cast<Real>(span.end);
      common_ = {span.begin > common_.begin ? span.begin : common_.begin,
                 span.end < common_.end ? span.end : common_.end};
      if (centres_.are_shifted) set(centres_.shift, lane, &matrix.shifts[slot].re, Parts);
    }
  }

  /// `is_written(lane)` says which lanes `store` writes.
  template <class IsWritten>
  TERCET_FUNCTION void select(const RunJob<Real>& job, const IsWritten& is_written) {
    for (int lane = 0; lane < lanes; ++lane) lanes_[0][lane].is_active = is_written(lane);
    how_out_ = Move::arrangement(&lanes_[0][0], true, job.x.stride);
  }

  [[nodiscard]] TERCET_FUNCTION const Centres<Value>& centres() const { return centres_; }

  /// Reads `count` rows of strip `k`, from `row` of the tiles on.
  TERCET_FUNCTION void load(const RunJob<Real>& job, int k, int row, int count, Values& values) const {
    const Strip<Real>& strip = strip_of(job, k);
    const bool is_matrix = k < strips - 1;
    const Index step = is_matrix ? job.matrix.step_of(strip) : strip.reals.stride;
    if (is_matrix && !job.matrix.is_even(strip, starts_[0] + row, starts_[lanes - 1] + row + count)) {
      load_singly(job.matrix, strip, row, count, values);
    } else if (is_shared_[k]) {
      load_shared(strip, lanes_[k][0].b + (row * step), step, count, values);
    } else if (strip.parts == Parts) {
      Move::load(&lanes_[k][0], how_[k], row * step, step, count, reinterpret_cast<Vector*>(&values));
    } else {
      Fixed<Vector, piece_size> reals;  // NOLINT(*-member-init): an output.
      Mover<Real, 1>::load(&lanes_[k][0], how_[k], row * step, step, count, &reals[0]);
      for (int i = 0; i < piece_size; ++i) values[i] = value_of<Value>(reals[i], Vector{});
    }
  }

  /// Whether the run from `row` on reaches an end of any lane's line.
  [[nodiscard]] TERCET_FUNCTION bool needs_clipping(int row) const {
    return row <= common_.begin || row + run_size >= common_.end;
  }

  [[nodiscard]] TERCET_FUNCTION Row<Value> clip(const Row<Value>& given, int row) const {
    return clipped(given, constant<Vector>(row), begins_, ends_, centres_.shift);
  }

  TERCET_FUNCTION void store(const RunJob<Real>& job, int row, int count, const Values& x) const {
    const auto* vectors = reinterpret_cast<const Vector*>(&x);
    if (row >= common_.begin && row + count <= common_.end) {
      Move::template store<false>(&lanes_[0][0], how_out_, row * job.x.stride, job.x.stride, count, vectors);
    } else {
      store_ragged(job.x.stride, row, count, vectors);
    }
  }

 private:
  TERCET_FUNCTION static void set(Value& value, int lane, const Real* from, int parts) {
    auto* vectors = reinterpret_cast<Vector*>(&value);
    for (int part = 0; part < Parts; ++part) vectors[part][lane] = part < parts ? from[part] : 0;
  }

  [[gnu::noinline]] void load_singly(const Diagonals<Real>& matrix, const Strip<Real>& strip, int row,
                                     int count, Values& values) const {
    for (int i = 0; i < piece_size; ++i) values[i] = Value{};
    for (int lane = 0; lane < lanes; ++lane) {
      const Line<const Real> line = strip.reals[lanes_[0][lane].slot];
      for (int i = 0; i < count; ++i)
        set(values[i], lane, &line[matrix.place_of(strip, starts_[lane] + row + i)], strip.parts);
    }
  }

  [[gnu::noinline]] static void load_shared(const Strip<Real>& strip, const Real* from, Index step, int count,
                                            Values& values) {
    for (int i = 0; i < piece_size; ++i) {
      const auto entry = i < count ? strip.template read<Complex<Real>>(from + (i * step)) : Complex<Real>{};
      values[i] = value_of<Value>(entry.re - Vector{}, entry.im - Vector{});
    }
  }

  [[gnu::noinline]] void store_ragged(Index stride, int row, int count, const Vector* x) const {
    for (int lane = 0; lane < lanes; ++lane) {
      if (!lanes_[0][lane].is_active) continue;
      const int begin = static_cast<int>(begins_[lane]) - row;
      const int end = static_cast<int>(ends_[lane]) - row;
      for (int i = begin > 0 ? begin : 0; i < count && i < end; ++i) {
        for (int part = 0; part < Parts; ++part)
          lanes_[0][lane].x[((row + i) * stride) + part] = x[(i * Parts) + part][lane];
      }
    }
  }

  Vector begins_;  ///< Of the rows that each lane couples.
  Vector ends_;
  Centres<Value> centres_;
  Span common_;                                    ///< The rows that all lanes couple.
  Fixed<Index, lanes> starts_;                     ///< Of the tiles in their lines.
  Fixed<Fixed<Lane<Real>, lanes>, strips> lanes_;  ///< Those of the first strip also hold x.
  Fixed<Arrangement, strips> how_;
  Fixed<bool, strips> is_shared_;
  Arrangement how_out_;
};

}  // namespace tercet::detail::cpu
