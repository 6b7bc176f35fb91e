#include <tercet/detail/cpu/simd.hpp>
#include <tercet/detail/cpu/sums.hpp>

#include <cstdint>
#include <cstring>

namespace tercet::detail::cpu {
namespace {

/// The running sums take this many bytes, whatever the width of a vector.
constexpr int turn_bytes = 2 * cache_line;

/// The hardware's prefetcher stops at the end of each page.
constexpr int bytes_ahead = 4096;

template <class T>
struct Plain {
  T sum{};

  void add(T term) { sum += term; }
  void add(const Plain& other) { sum += other.sum; }
};

template <class Real, class Vector>
Plain<Real> lane_of(const Plain<Vector>& totals, int lane) {
  return {totals.sum[lane]};
}

template <class Real, class Vector>
Compensated<Real> lane_of(const Compensated<Vector>& totals, int lane) {
  return {totals.sum[lane], totals.error[lane]};
}

/// Adds the upper half of `totals` to the lower until one is left.
template <class Total, int Count>
Total joined(Total (&totals)[Count]) {  // NOLINT(modernize-avoid-c-arrays): see simd.hpp.
  TERCET_UNROLL
  for (int half = Count / 2; half > 0; half /= 2) {
    TERCET_UNROLL
    for (int k = 0; k < half; ++k) totals[k].add(totals[k + half]);
  }
  return totals[0];
}

template <template <class> class Total, class Real>
Total<Real> total_of(const Real* values, Index count) {
  using Vectors = Simd<Real>;
  constexpr int vectors = turn_bytes / vector_bytes;
  constexpr int turn = turn_bytes / sizeof(Real);

  Total<typename Vectors::Vector> totals[vectors];  // NOLINT(modernize-avoid-c-arrays)
  const auto take = [&](const Real* from) {
    TERCET_UNROLL
    for (int k = 0; k < vectors; ++k) totals[k].add(Vectors::load(from + (k * Vectors::lanes)));
  };
  for (; count >= turn; count -= turn, values += turn) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie beyond the array.
    Vectors::prefetch(reinterpret_cast<const Real*>(reinterpret_cast<std::uintptr_t>(values) + bytes_ahead),
                      turn);
    take(values);
  }
  if (count > 0) {
    Real rest[turn] = {};  // NOLINT(modernize-avoid-c-arrays)
    std::memcpy(rest, values, count * sizeof(Real));
    take(rest);
  }

  const auto total = joined(totals);
  Total<Real> lanes[Vectors::lanes];  // NOLINT(modernize-avoid-c-arrays)
  for (int lane = 0; lane < Vectors::lanes; ++lane) lanes[lane] = lane_of<Real>(total, lane);
  return joined(lanes);
}

}  // namespace

template <class Real, int Bytes>
Sums<Real> sums_of_width() {
  return {[](const Real* values, Index count) { return total_of<Plain>(values, count).sum; },
          total_of<Compensated, Real>};
}

template Sums<float> sums_of_width<float, vector_bytes>();
template Sums<double> sums_of_width<double, vector_bytes>();

}  // namespace tercet::detail::cpu
