/// \file
/// A partial sort for one thread of a CPU. Unlike the standard library's, it partitions without branches.
#pragma once

#include <tercet/detail/top_k/keys.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace tercet::detail::top {

/// Puts the median of three entries last. They are taken at places that follow no pattern of ordinary data.
template <class Key>
void choose_pivot(Entry<Key>* entries, Index count) {
  const Index third = count / 3;
  const auto hash = (static_cast<std::uint64_t>(count) * 0x9E3779B97F4A7C15U) >> 48U;
  const Index a = (third * static_cast<Index>(hash)) >> 16;
  const Index b = a + third;
  const Index c = b + third;
  const bool ab = entries[a].beats(entries[b]);
  const Index outer = ab == entries[a].beats(entries[c]) ? c : a;
  std::swap(entries[ab == entries[b].beats(entries[c]) ? b : outer], entries[count - 1]);
}

/// Moves the entries that beat the last one before it, and the others after it. Returns its place.
template <class Key>
Index partition(Entry<Key>* entries, Index count) {
  const Entry<Key> pivot = entries[count - 1];
  Index better = 0;
  for (Index j = 0; j < count - 1; ++j) {
    const bool is_better = entries[j].beats(pivot);
    std::swap(entries[j], entries[better]);
    better += is_better ? 1 : 0;
  }
  std::swap(entries[better], entries[count - 1]);
  return better;
}

/// Gives the places `wanted` what a sort of `count` entries would, with all better entries before them. After
/// `depth` partitions it turns to a heap, so that no data takes quadratic time.
template <class Key>
// NOLINTNEXTLINE(misc-no-recursion): `depth` deep at most.
void sort_places(Entry<Key>* entries, Index count, Extent wanted, int depth = 96) {
  constexpr Index few = 8;
  const auto is_done = [&] { return wanted.end <= 0 || wanted.begin >= count; };
  for (; !is_done() && count > few && depth > 0; --depth) {
    choose_pivot(entries, count);
    const Index after = partition(entries, count) + 1;
    sort_places(entries + after, count - after, {wanted.begin - after, wanted.end - after}, depth - 1);
    count = after - 1;
  }
  if (is_done()) return;
  if (count > few) {
    std::partial_sort(entries, entries + std::min(wanted.end, count), entries + count,
                      [](const Entry<Key>& a, const Entry<Key>& b) { return a.beats(b); });
    return;
  }
  for (Index next = 1; next < count; ++next) {
    const Entry<Key> entry = entries[next];
    Index place = next;
    for (; place > 0 && entry.beats(entries[place - 1]); --place) entries[place] = entries[place - 1];
    entries[place] = entry;
  }
}

}  // namespace tercet::detail::top
