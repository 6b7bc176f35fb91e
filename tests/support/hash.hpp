/// \file
/// A monoid that does not commute, and its plain scan.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace test {

/// A polynomial hash of a sequence: exact, and changed by any reordering.
struct Hash {
  std::uint64_t value = 0;
  std::uint64_t shift = 1;
  bool operator==(const Hash& other) const { return value == other.value && shift == other.shift; }
};

struct Append {
  using value_type = Hash;
  KOKKOS_FUNCTION static Hash identity() { return {}; }
  KOKKOS_FUNCTION Hash operator()(const Hash& left, const Hash& right) const {
    return {(left.value * right.shift) + right.value, left.shift * right.shift};
  }
};

/// A monoid with state, and an identity that is not zero.
struct ProductModulo {
  using value_type = std::int64_t;
  value_type modulus;
  KOKKOS_FUNCTION static value_type identity() { return 1; }
  KOKKOS_FUNCTION value_type operator()(value_type left, value_type right) const {
    return left * right % modulus;
  }
};

KOKKOS_INLINE_FUNCTION Hash letter(std::size_t i) { return {(i * i) + 7, 0x9E3779B97F4A7C15}; }

inline std::vector<Hash> letters(std::size_t n) {
  std::vector<Hash> items(n);
  for (std::size_t i = 0; i < n; ++i) items[i] = letter(i);
  return items;
}

/// The identity, then every inclusive prefix.
inline std::vector<Hash> prefixes(const std::vector<Hash>& items) {
  std::vector<Hash> result(1);
  for (const Hash& item : items) result.push_back(Append{}(result.back(), item));
  return result;
}

}  // namespace test
