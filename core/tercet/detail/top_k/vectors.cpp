#include <tercet/detail/cpu/simd.hpp>
#include <tercet/detail/top_k/vectors.hpp>

#include <cstdint>

// NOLINTBEGIN(modernize-avoid-c-arrays): see simd.hpp.
namespace tercet::detail::top {
namespace {

using cpu::Simd;

template <class Key>
using Vector = typename Simd<Key>::Vector;

template <class Keys>
Keys better(Keys a, Keys b) {
  return a < b ? b : a;
}

/// The hardware's prefetcher stops at the end of each page.
void prefetch_next_page(const void* address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie beyond the array.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + 4096), 0, 2);
}

template <class Key, int Half = Simd<Key>::lanes / 2>
Key best_lane(Vector<Key> keys) {
  if constexpr (Half == 0) {
    return keys[0];
  } else {
    const auto partners = Simd<Key>::template permute<Simd<Key>::template partner<Half>>(keys);
    return best_lane<Key, Half / 2>(better(keys, partners));
  }
}

template <class Key>
Key best_key(const Word<Key>* words, int count, const Coding<Key>& coding) {
  constexpr int lanes = Simd<Key>::lanes;
  if (count < lanes) {
    Key best = Coding<Key>::worst;
    for (int j = 0; j < count; ++j) best = better(best, coding(words[j].bits));
    return best;
  }
  const auto keys_at = [&](int j) { return coding(Simd<Key>::load(&words[j].bits)); };
  // The last vector may overlap the one before, which does a maximum no harm.
  Vector<Key> best = keys_at(count - lanes);
  prefetch_next_page(words + count - lanes);
  for (int j = 0; j < count - lanes; j += lanes) {
    prefetch_next_page(words + j);
    best = better(best, keys_at(j));
  }
  return best_lane<Key>(best);
}

/// A sorted list in each lane.
template <class Key>
struct Lists {
  Vector<Key> keys[most_places_in_lanes];
  Vector<Key> indices[most_places_in_lanes];

  /// Inserts the item at `index`, which follows all that came before, and so loses its ties. `last` is the
  /// last place that may change. It `is_empty` until the lists have their full length.
  void insert(Vector<Key> key, Vector<Key> index, int last, bool is_empty) {
    if (is_empty) {
      keys[last] = key;
      indices[last] = index;
    }
    // What a place gets depends on no other result, so the steps overlap.
    Vector<Key> held = keys[last];
    Vector<Key> held_index = key > held ? index : indices[last];
    held = better(held, key);
    for (int place = last; place > 0; --place) {
      const Vector<Key> above = keys[place - 1];
      const Vector<Key> above_index = indices[place - 1];
      const auto passes = key > above;
      keys[place] = passes ? above : held;
      indices[place] = passes ? above_index : held_index;
      held = passes ? key : above;
      held_index = passes ? index : above_index;
    }
    keys[0] = held;
    indices[0] = held_index;
  }
};

/// Does `count` lines from `first` on, one in each lane. The results of spare lanes are dropped.
template <class Key>
void insert_group(const Source<Key>& source, const Target<Key>& target, Index first, int count) {
  constexpr int lanes = Simd<Key>::lanes;
  constexpr int block = 64;
  constexpr int lines_ahead = cpu::cache_line / sizeof(Key);
  const int k = static_cast<int>(target.k);
  const auto start = [&](Index line) { return source[line < source.lines ? line : source.lines - 1].data; };
  const Word<Key>* lines[lanes];
  const Word<Key>* later[lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    lines[lane] = start(first + lane);
    later[lane] = start(first + lines_ahead + lane);
  }

  Lists<Key> lists;  // NOLINT(cppcoreguidelines-pro-type-member-init): `insert` fills it.
  for (Index begin = 0; begin < source.n; begin += block) {
    const int rows = source.n - begin < block ? static_cast<int>(source.n - begin) : block;
    alignas(cpu::vector_bytes) Key bits[block][lanes];
    for (int row = 0; row < rows; ++row) {
      const Index at = (begin + row) * source.words.stride;
      TERCET_UNROLL
      for (int lane = 0; lane < lanes; ++lane) bits[row][lane] = lines[lane][at].bits;
    }
    for (int row = 0; row < rows; ++row) {
      const auto index = static_cast<Key>(begin + row);
      // One lane for each row reaches every cache line, whether rows or lines are adjacent.
      __builtin_prefetch(later[row % lanes] + (index * source.words.stride), 0, 2);
      lists.insert(source.coding(Simd<Key>::load(bits[row])), Simd<Key>::splat(index),
                   index < k ? static_cast<int>(index) : k - 1, index < k);
    }
  }

  for (int lane = 0; lane < count; ++lane) {
    const Podium<Key> podium(source, target, first + lane);
    for (int place = 0; place < k; ++place)
      podium.award(place, place < source.n ? lists.indices[place][lane] : -1);
  }
}

template <class Key>
void insert(const Source<Key>& source, const Target<Key>& target, Index begin, Index end) {
  constexpr int lanes = Simd<Key>::lanes;
  for (Index first = begin; first < end; first += lanes) {
    insert_group(source, target, first, end - first < lanes ? static_cast<int>(end - first) : lanes);
  }
}

}  // namespace

template <class Key, int Bytes>
Vectors<Key> vectors_of_width() {
  return {best_key<Key>, insert<Key>};
}

template Vectors<std::int32_t> vectors_of_width<std::int32_t, cpu::vector_bytes>();
template Vectors<std::int64_t> vectors_of_width<std::int64_t, cpu::vector_bytes>();

}  // namespace tercet::detail::top
// NOLINTEND(modernize-avoid-c-arrays)
