#include <gtest/gtest.h>
#include <tercet/detail/cpu/sums.hpp>
#include <tercet/hybrid.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <random>
#include <utility>
#include <vector>

#include "support/vectors.hpp"

namespace test {
namespace {

using tercet::Index;
using Vector = std::vector<double>;
using Complex = Kokkos::complex<double>;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <template <class> class Monoid, class T = double, class Item = T, class Given = double>
auto folded(const std::vector<Given>& values) {
  return tercet::reduce(Exec{}, to_view<Item>(values), Monoid<T>{});
}

/// Large whole numbers that cancel in pairs, and `ones` ones, shuffled.
Vector cancelling(double large, int pairs, int ones) {
  std::mt19937 random(pairs);
  Vector values(ones, 1);
  for (int k = 0; k < pairs; ++k) {
    const double value = large * static_cast<double>(1 + (random() % 1000));
    values.insert(values.end(), {value, -value});
  }
  std::shuffle(values.begin(), values.end(), random);
  return values;
}

TEST(Monoids, ACompensatedSumKeepsWhatAPlainOneLoses) {
  EXPECT_EQ(folded<tercet::CompensatedSum>(Vector{1, 1e100, 1, -1e100}), 2);
  for (const int pairs : {20, 1000, 100'000}) {
    SCOPED_TRACE(pairs);
    EXPECT_EQ(folded<tercet::CompensatedSum>(cancelling(0x1p52, pairs, pairs + 1)), pairs + 1);
    EXPECT_NE(folded<tercet::Sum>(cancelling(0x1p52, pairs, pairs + 1)), pairs + 1);
    EXPECT_EQ((folded<tercet::CompensatedSum, float>(cancelling(0x1p12, pairs, pairs + 1))), pairs + 1);
  }
  const std::vector<Complex> values{{1, 1e100}, {1e100, 3}, {-1e100, -1e100}};
  EXPECT_EQ((folded<tercet::CompensatedSum, Complex>(values)), Complex(1, 3));
}

TEST(Monoids, ACompensatedSumOfWhatIsNotFiniteIsThePlainOne) {
  for (const std::size_t n : {3, 5000}) {
    Vector values(n, 1);
    values[1] = infinity;
    EXPECT_EQ(folded<tercet::CompensatedSum>(values), infinity);
    values[2] = -infinity;
    EXPECT_TRUE(std::isnan(folded<tercet::CompensatedSum>(values)));
    EXPECT_EQ(folded<tercet::CompensatedSum>(Vector(n, -1e308)), -infinity);
  }
}

TEST(Monoids, ACompensatedScanIsRightAtEveryItem) {
  const Vector values = cancelling(0x1p52, 2000, 2000);
  Vector expected;
  double large = 0;
  double ones = 0;
  for (const double value : values) {
    (value == 1 ? ones : large) += value;
    expected.push_back(large + ones);
  }
  const auto x = to_view<double>(values);
  tercet::inclusive_scan(Exec{}, x, x, tercet::CompensatedSum<double>{});
  EXPECT_EQ(to_vector(x), expected);
}

TEST(Monoids, TheVectorKernelsHaveTheBitsOfTheBaseline) {
  namespace cpu = tercet::detail::cpu;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp)
  Vector values(9000);
  for (double& value : values) value = std::normal_distribution()(random);
  const auto baseline = cpu::sums_of_width<double, 16>();
  for (Index n = 0; n < 9000; n += 1 + (n / 50)) {
    ASSERT_EQ(cpu::best_sums<double>().plain(&values[1], n), baseline.plain(&values[1], n));
    ASSERT_EQ(cpu::best_sums<double>().compensated(&values[1], n).error,
              baseline.compensated(&values[1], n).error);
  }
}

TEST(Monoids, TheEuclideanNormNeitherOverflowsNorUnderflows) {
  for (int exponent = -1074; exponent <= 1020; ++exponent) {
    const double unit = std::ldexp(1, exponent);
    ASSERT_EQ(folded<tercet::Norm2>(Vector{3 * unit, 0, -4 * unit}), 5 * unit) << exponent;
  }
  EXPECT_EQ(folded<tercet::Norm2>(Vector(10'000, 0x1p1000)), 100 * 0x1p1000);
  EXPECT_EQ(folded<tercet::Norm2>(Vector{1e-300, 1, 1e300}), 1e300);
  EXPECT_EQ((folded<tercet::Norm2, float>(Vector{0x3p120, 0x4p120})), 0x5p120F);
  EXPECT_EQ((folded<tercet::Norm2, float>(Vector{0x3p-149, 0x4p-149})), 0x5p-149F);
  EXPECT_EQ(folded<tercet::Norm2>(Vector{1, -infinity}), infinity);
  for (const double beside : {0.0, 1e-300, 1.0, 1e300, infinity}) {
    EXPECT_TRUE(std::isnan(folded<tercet::Norm2>(Vector{beside, not_a_number}))) << beside;
  }
}

TEST(Monoids, NormsTakeRealAndComplexItems) {
  const Vector real{1, -7, 4};
  EXPECT_EQ(folded<tercet::Norm1>(real), 12);
  EXPECT_EQ(folded<tercet::NormInf>(real), 7);
  const std::vector<Complex> complex{{0x3p600, -0x4p600}, {0, 0xCp600}};
  EXPECT_DOUBLE_EQ((folded<tercet::Norm1, double, Complex>(complex)), 17 * 0x1p600);
  EXPECT_EQ((folded<tercet::Norm2, double, Complex>(complex)), 13 * 0x1p600);
  EXPECT_DOUBLE_EQ((folded<tercet::NormInf, double, Complex>(complex)), 12 * 0x1p600);
  EXPECT_TRUE(
      std::isnan(folded<tercet::NormInf, double, Complex>(std::vector{Complex(infinity, not_a_number)})));
}

TEST(Monoids, NoItemsGiveTheIdentity) {
  const Vector none;
  EXPECT_EQ(folded<tercet::CompensatedSum>(none), 0);
  EXPECT_EQ(folded<tercet::Norm2>(none), 0);
  EXPECT_EQ(folded<tercet::NormInf>(none), 0);
  EXPECT_EQ(folded<tercet::Min>(none), infinity);
  EXPECT_EQ((folded<tercet::Max, int>(none)), std::numeric_limits<int>::lowest());
  EXPECT_EQ(folded<tercet::MinLoc>(none).index, -1);
}

TEST(Monoids, ExtremesFindTheFirstOfEqualsAndAnyNaN) {
  const tercet::Hybrid both(Kokkos::DefaultHostExecutionSpace(), Exec(), {0.5, 0});
  for (const Index n : {4, 100, 70'001}) {
    for (const Index first : {Index{0}, n / 2, n - 2}) {
      SCOPED_TRACE(testing::Message() << first << " of " << n);
      Vector values(n, 5);
      values[first] = values[n - 1] = 3;
      EXPECT_EQ(folded<tercet::Min>(values), 3);
      EXPECT_EQ((folded<tercet::Max, int>(values)), 5);
      EXPECT_EQ(folded<tercet::MinLoc>(values).value, 3);
      EXPECT_EQ(folded<tercet::MinLoc>(values).index, first);
      EXPECT_EQ(folded<tercet::MaxLoc>(values).index, first == 0 ? 1 : 0);
      EXPECT_EQ(
          tercet::reduce(both, to_view<double, Kokkos::HostSpace>(values), tercet::MinLoc<double>{}).index,
          first);

      values[first] = values[n - 1] = not_a_number;
      EXPECT_TRUE(std::isnan(folded<tercet::Min>(values)));
      EXPECT_TRUE(std::isnan(folded<tercet::NormInf>(values)));
      EXPECT_EQ(folded<tercet::MaxLoc>(values).index, first);
    }
    EXPECT_EQ(folded<tercet::MinLoc>(Vector(n, infinity)).index, 0);
  }
}

}  // namespace
}  // namespace test
