/// \file
/// The kernels of top-k that use a CPU's vectors. Free of Kokkos.
#pragma once

#include <tercet/detail/top_k/keys.hpp>

namespace tercet::detail::top {

inline constexpr int most_places_in_lanes = 64;

template <class Key>
struct Vectors {
  /// The best key of `count` adjacent words.
  Key (*best_key)(const Word<Key>* words, int count, const Coding<Key>& coding);
  /// Does the lines [begin, end). A `Key` can hold their length, and k is from 1 to `most_places_in_lanes`.
  void (*insert)(const Source<Key>& source, const Target<Key>& target, Index begin, Index end);
};

template <class Key, int Bytes>
Vectors<Key> vectors_of_width();

/// Those for this CPU.
template <class Key>
const Vectors<Key>& best_vectors();

}  // namespace tercet::detail::top
