/// \file
/// Reduce and scan for one piece of a longer sequence, whose other pieces are elsewhere. Nothing here
/// allocates or waits.
#pragma once

#include <tercet/detail/fold.hpp>
#include <tercet/detail/footprint.hpp>

namespace tercet::detail {

/// The elements of a View of rank 1.
template <class T>
struct Strided {
  T* data;
  Index stride;

  static Strided of(const Footprint& view) {
    return {static_cast<T*>(const_cast<void*>(view.start)), view.strides[0]};
  }
  KOKKOS_FUNCTION T& operator[](Index i) const { return data[i * stride]; }
};

/// The queues of one monoid on `Exec`. Pieces have at least one item.
template <class Exec, class Monoid>
struct PieceFold {
  using Value = typename Monoid::value_type;
  using Chunks = ChunksFor<Exec, Value>;

  /// The values of `work` that a piece of `n` items needs.
  static Index workspace(Index n) {
    const Index chunks = ceil_div(n, Chunks::size);
    return chunks + scan_workspace<Chunks>(chunks) + 1;
  }

  /// Writes the total of the piece `in` to `total`.
  template <class T>
  static void reduce(const Exec& exec, const Monoid& monoid, const Footprint& in, Value* work, Value* total) {
    const Value* result = queue_reduce<Chunks>(exec, in.shape.size(), monoid, reader<T>(in), work);
    for_each("tercet::total", exec, 1, 1, Assign{total, result});
  }

  /// The same, and leaves in `work` what `finish` needs.
  template <class T>
  static void summarise(const Exec& exec, const Monoid& monoid, const Footprint& in, Value* work,
                        Value* total) {
    const Index chunks = ceil_div(in.shape.size(), Chunks::size);
    Chunks::fold(exec, in.shape.size(), monoid, reader<T>(in), work);
    queue_scan<Chunks, true>(exec, chunks, monoid, ReadFrom<Value, Value*>{work},
                             WriteTo<Value, Value*>{work}, work + chunks);
    for_each("tercet::total", exec, 1, 1, Assign{total, work + chunks - 1});
  }

  /// Scans the piece. `before` is the total of all earlier pieces, or null if there are none.
  template <bool Inclusive, class T, class Result>
  static void finish(const Exec& exec, const Monoid& monoid, const Footprint& in, const Footprint& out,
                     Value* work, const Value* before) {
    // Every item reads it, so it must be near.
    Value* near = before == nullptr ? nullptr : work + workspace(in.shape.size()) - 1;
    if (near != nullptr) for_each("tercet::total", exec, 1, 1, Assign{near, before});
    Chunks::template scan<Inclusive>(exec, in.shape.size(), monoid, reader<T>(in),
                                     WriteAfter<Result>{Strided<Result>::of(out), monoid, near}, work);
  }

  struct Assign {
    Value* to;
    const Value* from;
    KOKKOS_FUNCTION void operator()(Index /*item*/) const { *to = *from; }
  };

  template <class Result>
  struct WriteAfter {
    Strided<Result> out;
    Monoid monoid;
    const Value* before;

    KOKKOS_FUNCTION void operator()(Index i, const Value& value) const {
      out[i] = before == nullptr ? value : monoid(*before, value);
    }
  };

  template <class T>
  static ReadFrom<Value, Strided<const T>> reader(const Footprint& in) {
    return {Strided<const T>::of(in)};
  }
};

}  // namespace tercet::detail
