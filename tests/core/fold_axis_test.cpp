/// \file
/// Reduce and scan along an axis: on a space, on a Hybrid, and with the GPU's kernels on CPU threads.
#include <gtest/gtest.h>
#include <tercet/hybrid.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/hash.hpp"
#include "support/vectors.hpp"

namespace test {
namespace {

using tercet::Axis;
using tercet::Index;
using Host = Kokkos::DefaultHostExecutionSpace;
using Both = tercet::Hybrid<Host, Exec>;
using Extents = std::array<int, 3>;

/// A sum of items weighted by their positions: it commutes, yet notices an item that is out of place.
struct Weighted {
  using value_type = std::uint64_t;
  using result_type = Hash;
  static constexpr bool is_commutative = true;

  KOKKOS_FUNCTION static value_type identity() { return 0; }
  KOKKOS_FUNCTION value_type operator()(value_type left, value_type right) const { return left + right; }
  KOKKOS_FUNCTION static void absorb(value_type& total, const Hash& item, Index i) {
    total += item.value * (i + 1);
  }
  KOKKOS_FUNCTION static Hash finish(value_type total) { return {total, 0}; }
};

/// An array with the given order of dimensions, innermost first, and a gap after each line.
struct Field {
  Extents extents;
  Extents order;

  template <class Memory>
  [[nodiscard]] auto over(const Kokkos::View<Hash*, Memory>& storage) const {
    Kokkos::LayoutStride layout;
    for (int k = 0; k < 3; ++k) {
      layout.dimension[k] = extents[k];
      layout.stride[k] = stride(k);
    }
    return Kokkos::View<Hash***, Kokkos::LayoutStride, Memory>(storage.data(), layout);
  }

  [[nodiscard]] std::size_t stride(int k) const {
    const std::size_t padded = extents[order[0]] + 1;
    if (k == order[0]) return 1;
    return k == order[1] ? padded : padded * extents[order[1]];
  }

  [[nodiscard]] std::size_t span() const { return (stride(order[2]) * extents[order[2]]) + 1; }
};

struct Expected {
  std::vector<Hash> results;  ///< With the last dimension fastest.
  std::vector<Hash> inclusive;
  std::vector<Hash> exclusive;
};

template <class Monoid>
Expected by_plain_loops(const Field& field, int axis) {
  const std::vector<Hash> items = letters(field.span());
  Expected expected{{}, items, items};
  const int outer = axis == 0 ? 1 : 0;
  const int inner = axis == 2 ? 1 : 2;
  for (int i = 0; i < field.extents[outer]; ++i) {
    for (int j = 0; j < field.extents[inner]; ++j) {
      auto total = Monoid::identity();
      for (int row = 0; row < field.extents[axis]; ++row) {
        const std::size_t at =
            (i * field.stride(outer)) + (j * field.stride(inner)) + (row * field.stride(axis));
        expected.exclusive[at] = tercet::detail::finished(Monoid{}, total);
        tercet::detail::absorb(Monoid{}, total, items[at], row);
        expected.inclusive[at] = tercet::detail::finished(Monoid{}, total);
      }
      expected.results.push_back(tercet::detail::finished(Monoid{}, total));
    }
  }
  return expected;
}

template <class Monoid, class Memory, class Where>
void expect_lines_folded(const Where& where, const Field& field, int axis) {
  SCOPED_TRACE(testing::Message() << testing::PrintToString(field.extents) << " in the order "
                                  << testing::PrintToString(field.order) << ", axis " << axis);
  const Expected expected = by_plain_loops<Monoid>(field, axis);
  const auto items = to_view<Hash, Memory>(letters(field.span()));
  const auto out = to_view<Hash, Memory>(letters(field.span()));
  const Kokkos::View<Hash**, Kokkos::LayoutRight, Memory> results("results", field.extents[axis == 0 ? 1 : 0],
                                                                  field.extents[axis == 2 ? 1 : 2]);
  tercet::reduce(where, field.over(items), results, Axis{axis}, Monoid{});
  EXPECT_TRUE(to_vector<Hash>(results) == expected.results);
  tercet::inclusive_scan(where, field.over(items), field.over(out), Axis{axis}, Monoid{});
  EXPECT_TRUE(to_vector<Hash>(out) == expected.inclusive);
  tercet::exclusive_scan(where, field.over(items), field.over(items), Axis{axis}, Monoid{});
  EXPECT_TRUE(to_vector<Hash>(items) == expected.exclusive);
}

template <class Memory, class Where>
void expect_all_folded(const Where& where, const std::vector<Extents>& shapes) {
  for (const Extents& extents : shapes) {
    for (const Extents& order : {Extents{0, 1, 2}, Extents{2, 1, 0}, Extents{1, 2, 0}}) {
      for (int axis = 0; axis < 3; ++axis) {
        expect_lines_folded<Append, Memory>(where, {extents, order}, axis);
        expect_lines_folded<Weighted, Memory>(where, {extents, order}, axis);
      }
    }
  }
}

TEST(FoldAxis, EveryAxisOfEveryLayout) {
  expect_all_folded<Exec::memory_space>(Exec{}, {{1, 1, 1},
                                                 {0, 3, 2},
                                                 {2, 5, 7},
                                                 {40, 33, 9},
                                                 {3, 1, 20'001},
                                                 {1, 1, 5000},
                                                 {513, 130, 1},
                                                 {2, 2049, 5}});
}

TEST(FoldAxis, AHybridCutsBetweenLinesOrWithinTheOnlyOne) {
  for (const double share : {0.4, 1.0}) {
    const Both both(Host{}, Exec{}, {share, 1 << 20});
    expect_all_folded<Kokkos::HostSpace>(both, {{0, 3, 2}, {1, 1, 30'001}, {40, 33, 9}});
    EXPECT_GT(both.report().device.values, 0);
    EXPECT_LE(both.report().device_bytes, 1U << 20U);
  }
}

struct Entry {
  KOKKOS_FUNCTION double operator()(Index i, Index j) const { return static_cast<double>((1000 * i) + j); }
};

template <class Where>
void expect_generated_lines(const Where& where) {
  constexpr Index m = 70;
  constexpr Index n = 900;
  const auto items = tercet::generated(m, n, Entry{});
  const Kokkos::View<double*, Kokkos::HostSpace> of_rows("of rows", m);
  const Kokkos::View<double*, Kokkos::HostSpace> of_columns("of columns", n);
  tercet::reduce(where, items, of_rows, Axis{1});
  tercet::reduce(where, items, of_columns, Axis{0});
  for (Index i = 0; i < m; ++i) ASSERT_EQ(of_rows(i), (1000 * i * n) + (n * (n - 1) / 2));
  for (Index j = 0; j < n; ++j) ASSERT_EQ(of_columns(j), (500 * m * (m - 1)) + (j * m));
}

TEST(FoldAxis, GeneratedItemsAlongEitherAxisIntoHostMemory) {
  expect_generated_lines(Exec{});
  const Both both(Host{}, Exec{}, {0.5, 0});
  expect_generated_lines(both);
  EXPECT_EQ(both.report().device.values, 70 * 450);
  EXPECT_EQ(both.report().bytes_up, 0U);
}

struct Letter {
  KOKKOS_FUNCTION Hash operator()(Index i) const { return letter(i); }
};

TEST(FoldAxis, AHybridSharesTheItemsOfOneGeneratedLine) {
  constexpr Index n = 500'000;
  const std::vector<Hash> expected = prefixes(letters(n));
  const Both both(Host{}, Exec{}, {0.75, 0});
  EXPECT_TRUE(tercet::reduce(both, tercet::generated(n, Letter{}), Append{}) == expected.back());
  EXPECT_EQ(both.report().device.values, 375'000);
  const Kokkos::View<Hash*, Kokkos::HostSpace> out("out", n);
  tercet::inclusive_scan(both, tercet::generated(n, Letter{}), out, Append{});
  EXPECT_TRUE(to_vector<Hash>(out) == std::vector(expected.begin() + 1, expected.end()));
}

template <class Monoid>
void expect_teams_fold(const Field& field) {
  namespace detail = tercet::detail;
  using Value = typename Monoid::value_type;
  using Chunks = detail::TeamChunks<Value, 4>;
  SCOPED_TRACE(testing::PrintToString(field.extents) + testing::PrintToString(field.order));
  const Expected expected = by_plain_loops<Monoid>(field, 2);
  std::vector<Hash> items = letters(field.span());
  std::vector<Hash> out = items;
  std::vector<Hash> results(expected.results.size());

  const auto slots = detail::SlotMap::even(static_cast<Index>(field.stride(1)));
  const auto stride = static_cast<Index>(field.stride(2));
  const detail::Grid grid{field.extents[1], field.extents[2], stride > 1, true};
  const detail::ReadStored<Hash> read{{items.data(), stride, slots}};
  using Write = detail::WriteResults<Hash, Monoid>;
  std::vector<Value> work(
      std::max(detail::fold_workspace<Chunks>(grid, false), detail::fold_workspace<Chunks>(grid, true)));

  detail::queue_reduce<Chunks>(Host(), grid, Monoid{}, read,
                               Write{{results.data(), 0, detail::SlotMap::even(1)}, {}}, work.data());
  EXPECT_TRUE(results == expected.results);
  detail::queue_scan<Chunks, true>(Host(), grid, Monoid{}, read, Write{{out.data(), stride, slots}, {}},
                                   work.data());
  EXPECT_TRUE(out == expected.inclusive);
  detail::queue_scan<Chunks, false>(Host(), grid, Monoid{}, read, Write{{items.data(), stride, slots}, {}},
                                    work.data());
  EXPECT_TRUE(items == expected.exclusive);
}

/// The GPU's kernels, with teams of four CPU threads.
TEST(TeamFold, KeepsTheOrderAroundEveryChunkEdge) {
  if (Host().concurrency() < 4) GTEST_SKIP() << "needs four host threads";
  for (const std::size_t rows : sizes_around({8, 16, 32, 128, 256})) {
    for (const int lines : {1, 3}) {
      for (const Extents& order : {Extents{2, 1, 0}, Extents{1, 2, 0}}) {
        expect_teams_fold<Append>({{1, lines, static_cast<int>(rows)}, order});
        expect_teams_fold<Weighted>({{1, lines, static_cast<int>(rows)}, order});
      }
    }
  }
}

}  // namespace
}  // namespace test
