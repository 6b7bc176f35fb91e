#include <gtest/gtest.h>
#include <tercet/reduce.hpp>
#include <tercet/scan.hpp>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "support/checks.hpp"
#include "support/hash.hpp"

namespace test {
namespace {

TEST(Fold, KeepsTheOrderAroundEveryChunkEdge) {
  auto sizes = sizes_around({512, 1024, 2048, std::size_t{512} * 512, std::size_t{1024} * 1024});
  sizes.insert(0);
  for (const std::size_t n : sizes) {
    SCOPED_TRACE(n);
    const std::vector<Hash> expected = prefixes(letters(n));
    const auto items = to_view<Hash>(letters(n));
    const Kokkos::View<Hash*> out("out", n);

    EXPECT_TRUE(tercet::reduce(Exec{}, items, Append{}) == expected.back());
    tercet::inclusive_scan(Exec{}, items, out, Append{});
    EXPECT_TRUE(to_vector<Hash>(out) == std::vector(expected.begin() + 1, expected.end()));
    tercet::exclusive_scan(Exec{}, items, items, Append{});
    EXPECT_TRUE(to_vector<Hash>(items) == std::vector(expected.begin(), expected.end() - 1));
  }
}

TEST(Fold, UsesTheMonoidsStateIdentityAndValueType) {
  std::vector<int> factors(10'006);
  std::iota(factors.begin(), factors.end(), 1);
  // Wilson's theorem: (p - 1)! = -1 modulo a prime p.
  EXPECT_EQ(tercet::reduce(Exec{}, to_view<int>(factors), ProductModulo{10'007}), 10'006);
  EXPECT_EQ(tercet::reduce(Exec{}, Kokkos::View<int*>(), ProductModulo{10'007}), 1);
}

TEST(Fold, AFloatSumDoesNotStick) {
  constexpr int n = (1 << 24) + 2;
  const Kokkos::View<float**, Kokkos::LayoutRight> array("array", n, 2);
  const auto ones = Kokkos::subview(array, Kokkos::ALL, 1);
  Kokkos::deep_copy(ones, 1.0F);
  EXPECT_EQ(tercet::reduce(Exec{}, ones), 16'777'218.0F);

  const Kokkos::View<float*> sums("sums", n);
  tercet::inclusive_scan(Exec{}, ones, sums);
  EXPECT_EQ(to_vector<float>(sums).back(), 16'777'218.0F);
}

TEST(Fold, WrongShapesThrow) {
  const Kokkos::View<int*> values("values", 10);
  const auto part = [&](int begin, int end) { return Kokkos::subview(values, std::pair(begin, end)); };
  EXPECT_THROW(tercet::inclusive_scan(Exec{}, part(0, 6), part(4, 10)), std::invalid_argument);
  try {
    tercet::exclusive_scan(Exec{}, part(0, 3), part(5, 10));
    ADD_FAILURE() << "no exception";
  } catch (const std::invalid_argument& error) {
    EXPECT_STREQ(error.what(), "tercet::exclusive_scan: the input has length 3 but the output has length 5");
  }
}

/// The GPU's kernels, with teams of four CPU threads.
TEST(TeamFold, KeepsTheOrderAroundEveryChunkEdge) {
  namespace detail = tercet::detail;
  using Host = Kokkos::DefaultHostExecutionSpace;
  using Chunks = detail::TeamChunks<Hash, 4>;
  if (Host().concurrency() < 4) GTEST_SKIP() << "needs four host threads";

  for (const std::size_t size : sizes_around({8, Chunks::size, Chunks::size * Chunks::size})) {
    SCOPED_TRACE(size);
    const auto n = static_cast<tercet::Index>(size);
    const std::vector<Hash> items = letters(size);
    const std::vector<Hash> expected = prefixes(items);
    std::vector<Hash> out(size);
    std::vector<Hash> work(detail::scan_workspace<Chunks>(n) + 1);
    const detail::ReadFrom<Hash, const Hash*> read{items.data()};
    const detail::WriteTo<Hash, Hash*> write{out.data()};

    EXPECT_TRUE(*detail::queue_reduce<Chunks>(Host(), n, Append{}, read, work.data()) == expected.back());
    detail::queue_scan<Chunks, true>(Host(), n, Append{}, read, write, work.data());
    EXPECT_TRUE(out == std::vector(expected.begin() + 1, expected.end()));
    detail::queue_scan<Chunks, false>(Host(), n, Append{}, read, write, work.data());
    EXPECT_TRUE(out == std::vector(expected.begin(), expected.end() - 1));
  }
}

}  // namespace
}  // namespace test
