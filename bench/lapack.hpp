/// \file
/// LAPACK's tridiagonal solvers, by scalar type.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>

// A complex ?pttrs starts with the triangle that its factor is of. A character has its length as a last
// argument.
// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define BENCH_LAPACK(letter, Scalar, Part, ...)                                                             \
  extern "C" {                                                                                              \
  void letter##gtsv_(const int* n, const int* columns, Scalar* lower, Scalar* diagonal, Scalar* upper,      \
                     Scalar* b, const int* pitch, int* info);                                               \
  void letter##gttrf_(const int* n, Scalar* lower, Scalar* diagonal, Scalar* upper, Scalar* second,         \
                      int* pivots, int* info);                                                              \
  void letter##gttrs_(const char* transpose, const int* n, const int* columns, const Scalar* lower,         \
                      const Scalar* diagonal, const Scalar* upper, const Scalar* second, const int* pivots, \
                      Scalar* b, const int* pitch, int* info, std::size_t length);                          \
  void letter##pttrf_(const int* n, Part* d, Scalar* e, int* info);                                         \
  void letter##pttrs_(__VA_ARGS__);                                                                         \
  }                                                                                                         \
  template <>                                                                                               \
  struct Lapack<Scalar> {                                                                                   \
    static constexpr const char* prefix = #letter;                                                          \
    static constexpr auto gtsv = letter##gtsv_;                                                             \
    static constexpr auto gttrf = letter##gttrf_;                                                           \
    static constexpr auto gttrs = letter##gttrs_;                                                           \
    static constexpr auto pttrf = letter##pttrf_;                                                           \
    static constexpr auto pttrs = letter##pttrs_;                                                           \
  };
#define BENCH_REAL_LAPACK(letter, Part)                                                                     \
  BENCH_LAPACK(letter, Part, Part, const int* n, const int* columns, const Part* d, const Part* e, Part* b, \
               const int* pitch, int* info)
#define BENCH_COMPLEX_LAPACK(letter, Part)                                                                  \
  BENCH_LAPACK(letter, Kokkos::complex<Part>, Part, const char* triangle, const int* n, const int* columns, \
               const Part* d, const Kokkos::complex<Part>* e, Kokkos::complex<Part>* b, const int* pitch,   \
               int* info, std::size_t length)

namespace bench {

template <class Scalar>
struct Lapack;

BENCH_REAL_LAPACK(s, float)
BENCH_REAL_LAPACK(d, double)
BENCH_COMPLEX_LAPACK(c, float)
BENCH_COMPLEX_LAPACK(z, double)

}  // namespace bench
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)

#undef BENCH_COMPLEX_LAPACK
#undef BENCH_REAL_LAPACK
#undef BENCH_LAPACK
