/// \file
/// Reduce and scan over a monoid, queued without allocating or waiting.
///
/// The items are cut into chunks, each chunk is folded to a total, and the totals are treated the same way.
/// Chunks depend on the length alone, so the grouping, and with it every bit of a result, is the same for any
/// number of threads. Items come from `read(i)` and results go to `write(i, value)`.
///
/// `Chunks` says how a space works through chunks of `Chunks::size` items: `fold` stores the total of each,
/// and `scan` scans each, given in `prefixes` the inclusive scan of those totals.
#pragma once

#include <tercet/detail/host_chunks.hpp>
#include <tercet/detail/launch.hpp>
#include <tercet/detail/team_chunks.hpp>

#include <type_traits>

namespace tercet::detail {

template <class Exec, class Value>
using ChunksFor = std::conditional_t<is_host<Exec>, HostChunks<Value>, TeamChunks<Value>>;

/// Reads a pointer or a View as `Value`s.
template <class Value, class Array>
struct ReadFrom {
  Array array;
  KOKKOS_FUNCTION Value operator()(Index i) const { return static_cast<Value>(array[i]); }
};

/// Writes to a pointer or a View.
template <class Value, class Array>
struct WriteTo {
  Array array;
  KOKKOS_FUNCTION void operator()(Index i, const Value& value) const { array[i] = value; }
};

/// How many values of workspace a scan of `n` items needs. A reduction needs one more.
template <class Chunks>
Index scan_workspace(Index n) {
  Index values = 0;
  while (n > Chunks::size) {
    n = ceil_div(n, Chunks::size);
    values += n;
  }
  return values;
}

/// Queues the reduction of n > 0 items, and returns where in `work` the result will be.
template <class Chunks, class Exec, class Monoid, class Read, class Value>
const Value* queue_reduce(const Exec& exec, Index n, const Monoid& monoid, const Read& read, Value* work) {
  Chunks::fold(exec, n, monoid, read, work);
  for (n = ceil_div(n, Chunks::size); n > 1; n = ceil_div(n, Chunks::size)) {
    Chunks::fold(exec, n, monoid, ReadFrom<Value, Value*>{work}, work + n);
    work += n;
  }
  return work;
}

/// Queues a scan of n > 0 items. Item i is read for the last time before result i is written.
template <class Chunks, bool Inclusive, class Exec, class Monoid, class Read, class Write, class Value>
// NOLINTNEXTLINE(misc-no-recursion): each level is hundreds of times shorter than the last.
void queue_scan(const Exec& exec, Index n, const Monoid& monoid, const Read& read, const Write& write,
                Value* work) {
  if (n > Chunks::size) {
    const Index chunks = ceil_div(n, Chunks::size);
    Chunks::fold(exec, n, monoid, read, work);
    queue_scan<Chunks, true>(exec, chunks, monoid, ReadFrom<Value, Value*>{work},
                             WriteTo<Value, Value*>{work}, work + chunks);
  }
  Chunks::template scan<Inclusive>(exec, n, monoid, read, write, work);
}

}  // namespace tercet::detail
