/// \file
/// The commonest functions on vectors. Only for the files that are compiled once per instruction set.
///
/// Each reduces its argument to a short range and sums a Taylor series there. Lanes do not affect each other.
#pragma once

#include <tercet/detail/cpu/simd.hpp>
#include <tercet/detail/formula/arithmetic.hpp>
#include <tercet/detail/formula/blocks.hpp>

#include <cstdint>

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace tercet::detail::formula {

/// The leading parts of ln 2 and pi/2 are so short that their products with a count of periods are exact.
template <class Real>
struct Format;

template <>
struct Format<double> {
  using Word = std::uint64_t;
  static constexpr int fraction_bits = 52, bias = 1023;
  static constexpr double least_normal = 0x1p-1022, exp_limit = 746, angle_limit = 0x1p20,
                          least_rest = 0x1p-30;
  static constexpr double ln2_high = 0x1.62e42fefa4p-1, ln2_low = -0x1.8432a1b0e2634p-43;
  static constexpr double quarter_high = 0x1.921fb544p0, quarter_middle = 0x1.0b4611a6p-34,
                          quarter_low = 0x1.3198a2e037073p-69;
  static constexpr int exp_degree = 13, log_degree = 21, sin_degree = 17, cos_degree = 16;
};

template <>
struct Format<float> {
  using Word = std::uint32_t;
  static constexpr int fraction_bits = 23, bias = 127;
  static constexpr float least_normal = 0x1p-126F, exp_limit = 104, angle_limit = 0x1p12F,
                         least_rest = 0x1p-20F;
  static constexpr float ln2_high = 0x1.62e4p-1F, ln2_low = 0x1.7f7d1cp-20F;
  static constexpr float quarter_high = 0x1.922p0F, quarter_middle = -0x1.2aep-18F,
                         quarter_low = -0x1.de973ep-31F;
  static constexpr int exp_degree = 7, log_degree = 9, sin_degree = 9, cos_degree = 10;
};

template <class Real, int Bytes = cpu::vector_bytes>
class VectorMath {
  using Vectors = cpu::Simd<Real>;
  using Vector = typename Vectors::Vector;
  using F = Format<Real>;
  using Word = typename F::Word;
  using Words = typename cpu::Simd<Word>::Vector;

 public:
  static constexpr bool has(Operation op) {
    return op == Operation::floor || op == Operation::ceil || op == Operation::sqrt || op == Operation::exp ||
           op == Operation::log || op == Operation::sin || op == Operation::cos;
  }

  template <Operation Op>
  TERCET_FUNCTION static Vector value(Vector x) {
    if constexpr (Op == Operation::floor) return floor(x);
    if constexpr (Op == Operation::ceil) return -floor(-x);
    if constexpr (Op == Operation::sqrt) return sqrt(x);
    if constexpr (Op == Operation::exp) return exp(x);
    if constexpr (Op == Operation::log) return log(x);
    if constexpr (Op == Operation::sin || Op == Operation::cos) return wave<Op>(x);
  }

 private:
  static constexpr Word unit = Word{1} << F::fraction_bits;  ///< Of the exponent.
  static constexpr Word sign_bit = Word{1} << (8 * sizeof(Word) - 1);
  /// From here on, all numbers are whole.
  static constexpr Real whole = unit;
  /// Adding this rounds a small number to a whole one, and leaves that in the lowest bits.
  static constexpr Real shifter = whole + (whole / 2);
  static constexpr Real infinity = __builtin_inf();

  static Words bits(Vector x) { return reinterpret_cast<Words>(x); }
  static Vector real(Words x) { return reinterpret_cast<Vector>(x); }
  static Vector abs(Vector x) { return real(bits(x) & ~sign_bit); }

  static constexpr double factorial(int n) {
    double product = 1;
    for (int k = 2; k <= n; ++k) product *= k;
    return product;
  }

  /// 1/First! + z/(First + Step)! + ... up to Last.
  template <int First, int Step, int Last>
  TERCET_FUNCTION static Vector factorial_series(Vector z) {
    constexpr auto first = static_cast<Real>(1 / factorial(First));
    if constexpr (First == Last) {
      return Vectors::splat(first);
    } else {
      return first + (z * factorial_series<First + Step, Step, Last>(z));
    }
  }

  TERCET_FUNCTION static Vector floor(Vector x) {
    const Vector nearest = real(bits((abs(x) + whole) - whole) | (bits(x) & sign_bit));
    const Vector below = nearest > x ? nearest - 1 : nearest;
    return abs(x) < whole ? below : x;
  }

  TERCET_FUNCTION static Vector sqrt(Vector x) {
#ifdef __SSE2__
    // The unmasked forms for 64 bytes draw a false warning from GCC 12.
    if constexpr (Bytes == 64 && sizeof(Real) == 8) return _mm512_maskz_sqrt_pd(0xFF, x);
    if constexpr (Bytes == 64 && sizeof(Real) == 4) return _mm512_maskz_sqrt_ps(0xFFFF, x);
    if constexpr (Bytes == 32 && sizeof(Real) == 8) return _mm256_sqrt_pd(x);
    if constexpr (Bytes == 32 && sizeof(Real) == 4) return _mm256_sqrt_ps(x);
    if constexpr (Bytes == 16 && sizeof(Real) == 8) return _mm_sqrt_pd(x);
    if constexpr (Bytes == 16 && sizeof(Real) == 4) return _mm_sqrt_ps(x);
#else
    for (int lane = 0; lane < Vectors::lanes; ++lane) x[lane] = static_cast<Real>(__builtin_sqrt(x[lane]));
    return x;
#endif
  }

  /// 2^k exp(r), with |r| <= ln(2)/2.
  TERCET_FUNCTION static Vector exp(Vector x) {
    // Lanes that are sure to give 0 or infinity are kept from underflowing, which is slow.
    const auto is_far = abs(x) > F::exp_limit;
    const Vector near = is_far ? Vector{} : x;
    const Vector k = ((near * static_cast<Real>(1.4426950408889634)) + shifter) - shifter;
    const Vector r = (near - (k * F::ln2_high)) - (k * F::ln2_low);
    const Vector series = 1 + (r + (r * r * factorial_series<2, 1, F::exp_degree>(r)));
    // In two factors, since 2^k itself may be out of range.
    const auto two_to = [](Vector n) { return real((bits(n + shifter) + F::bias) << F::fraction_bits); };
    const Vector half = ((k / 2) + shifter) - shifter;
    const Vector result = series * two_to(half) * two_to(k - half);
    const Vector limit = x > 0 ? Vectors::splat(infinity) : Vector{};
    return is_far ? limit : result;
  }

  /// k ln(2) + 2 atanh(s), with x = 2^k (1 + f), 1 + f from sqrt(1/2) to sqrt(2), and s = f/(2 + f).
  TERCET_FUNCTION static Vector log(Vector x) {
    const auto is_tiny = x < F::least_normal;
    const Words normal = bits(is_tiny ? x * whole : x);
    const Words root_half = bits(Vectors::splat(static_cast<Real>(0.7071067811865476)));
    const Words moved = normal + (bits(Vectors::splat(1)) - root_half);
    const Vector exponent =
        real((moved >> F::fraction_bits) | bits(Vectors::splat(whole))) - (whole + F::bias);
    const Vector k = is_tiny ? exponent - F::fraction_bits : exponent;
    const Vector f = real((moved & (unit - 1)) + root_half) - 1;
    const Vector s = f / (2 + f);
    Vector series{};
    TERCET_UNROLL
    for (int n = F::log_degree; n > 1; n -= 2) series = (series + (Real{2} / n)) * (s * s);
    // 2s = f - sf, and f is exact.
    const Vector result = (k * F::ln2_high) + (f - ((s * (f - series)) - (k * F::ln2_low)));
    const Vector outside = x == 0 ? Vectors::splat(-infinity) : Vectors::splat(__builtin_nan(""));
    const Vector inside = x < infinity ? result : x;
    return x > 0 ? inside : outside;
  }

  /// The sine or cosine of r, with x = k pi/2 + r and |r| <= pi/4.
  template <Operation Op>
  TERCET_FUNCTION static Vector wave(Vector x) {
    const Vector shifted = (x * static_cast<Real>(0.6366197723675814)) + shifter;
    const Vector k = shifted - shifter;
    const Vector r = ((x - (k * F::quarter_high)) - (k * F::quarter_middle)) - (k * F::quarter_low);
    const Vector z = -r * r;
    const Vector sine = r + (r * z * factorial_series<3, 2, F::sin_degree>(z));
    const Vector cosine = 1 + (z * factorial_series<2, 2, F::cos_degree>(z));
    const Words quarters = bits(shifted) + (Op == Operation::cos ? 1 : 0);
    const Words is_odd = -(quarters & 1);
    const Words sign = (quarters << (8 * sizeof(Word) - 2)) & sign_bit;
    const Vector result = real(((is_odd & bits(cosine)) | (~is_odd & bits(sine))) ^ sign);

    // Three parts of pi/2 are too few for a huge angle, or for one that nearly cancels.
    const Vector one = Vectors::splat(1);
    const Vector cancels = abs(r) <= abs(x) * F::least_rest ? one : Vector{};
    const Vector is_hard = abs(x) > F::angle_limit ? one : cancels;
    return Vectors::sum(is_hard) == 0 ? result : mended(Op, x, is_hard, result);
  }

  [[gnu::noinline]] static Vector mended(Operation operation, Vector x, Vector is_hard, Vector result) {
    for (int lane = 0; lane < Vectors::lanes; ++lane) {
      if (is_hard[lane] != 0) result[lane] = scalar_value<Real>(operation, x[lane], 0);
    }
    return result;
  }
};

}  // namespace tercet::detail::formula
