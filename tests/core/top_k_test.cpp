#include <gtest/gtest.h>
#include <tercet/detail/top_k/quicksort.hpp>
#include <tercet/hybrid.hpp>
#include <tercet/reduce.hpp>
#include <tercet/top_k.hpp>

#include "support/vectors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace test {
namespace {

using tercet::Axis;
using tercet::Index;
using tercet::Order;
using Indices = std::vector<Index>;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double inf = std::numeric_limits<double>::infinity();

template <class T>
struct Ranked {
  std::vector<T> values;
  Indices indices;
};

/// The oracle: a stable sort, cut or filled to k places.
template <class T>
Ranked<T> by_sorting(const std::vector<T>& items, Index k, Order order) {
  using Limits = std::numeric_limits<T>;
  Indices indices(items.size());
  std::iota(indices.begin(), indices.end(), 0);
  std::sort(indices.begin(), indices.end(), [&](Index a, Index b) {
    if (std::isnan(items[a]) != std::isnan(items[b])) return std::isnan(items[b]);
    if (std::isnan(items[a]) || items[a] == items[b]) return a < b;
    return order == Order::largest ? items[a] > items[b] : items[a] < items[b];
  });
  indices.resize(k, -1);
  const T last = order == Order::largest ? Limits::lowest() : Limits::max();
  std::vector<T> values(k, Limits::has_quiet_NaN ? Limits::quiet_NaN() : last);
  for (Index j = 0; j < k && indices[j] >= 0; ++j) values[j] = items[indices[j]];
  return {values, indices};
}

/// Compares bits, so that the signs of zeros and of NaNs count.
template <class T>
testing::AssertionResult same(const Ranked<T>& got, const Ranked<T>& expected) {
  const auto bits = [](T value) {
    std::uint64_t word = 0;
    std::memcpy(&word, &value, sizeof value);
    return word;
  };
  for (std::size_t j = 0; j < expected.indices.size(); ++j) {
    if (got.indices.at(j) == expected.indices[j] && bits(got.values.at(j)) == bits(expected.values[j]))
      continue;
    return testing::AssertionFailure()
           << "place " << j << " has " << got.values[j] << " at " << got.indices[j] << ", not "
           << expected.values[j] << " at " << expected.indices[j];
  }
  return testing::AssertionSuccess();
}

enum class Data : std::uint8_t { any_bits, extremes, rare_extremes, few, equal, ascending, descending, saw };
constexpr std::array all_data{Data::any_bits, Data::extremes,  Data::rare_extremes, Data::few,
                              Data::equal,    Data::ascending, Data::descending,    Data::saw};

template <class T>
std::vector<T> make(Data data, Index n) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> extremes{Limits::lowest(), Limits::max(), Limits::min(), 0, 1};
  if constexpr (Limits::has_quiet_NaN) {
    extremes.insert(extremes.end(), {T(nan), -T(nan), T(inf), -T(inf), -T{0}, -Limits::denorm_min()});
  }
  std::mt19937_64 random(n);
  std::vector<T> items(n);
  for (Index i = 0; i < n; ++i) {
    const std::uint64_t bits = random();
    switch (data) {
      case Data::any_bits:
        std::memcpy(&items[i], &bits, sizeof(T));
        break;
      case Data::extremes:
        items[i] = extremes[bits % extremes.size()];
        break;
      case Data::rare_extremes:
        items[i] = bits % 199 == 0 ? extremes[bits % extremes.size()] : Limits::quiet_NaN();
        break;
      case Data::few:
        items[i] = static_cast<T>(bits % 1000 == 0 ? bits % 7 : 3);
        break;
      case Data::equal:
        items[i] = Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::lowest();
        break;
      case Data::ascending:
        items[i] = static_cast<T>(i);
        break;
      case Data::descending:
        items[i] = static_cast<T>(n - i);
        break;
      case Data::saw:
        items[i] = static_cast<T>(i % 1024 == 0 ? i : i % 64);
        break;
    }
  }
  return items;
}

template <class T>
Ranked<T> top(const std::vector<T>& items, Index k, Order order = Order::largest) {
  const auto values = to_view<T>(std::vector<T>(k, 77));
  const auto indices = to_view<Index>(Indices(k, 77));
  const Kokkos::View<const T*, Exec> view = to_view<T>(items);
  EXPECT_EQ(tercet::top_k(Exec(), view, values, indices, {order}), std::min<Index>(k, items.size()));
  return {to_vector<T>(values), to_vector<Index>(indices)};
}

TEST(TopK, TiesGoToTheLowerIndex) {
  EXPECT_EQ(top<double>({5, 5, 5, 5, 9, 7}, 3).indices, (Indices{4, 5, 0}));
  EXPECT_EQ(top<double>({-0.0, 0.0, -0.0}, 3).indices, (Indices{0, 1, 2}));
  EXPECT_EQ(top<double>({0.0, -0.0, 0.0}, 3, Order::smallest).indices, (Indices{0, 1, 2}));
}

TEST(TopK, NanRanksLast) {
  const std::vector<double> items{1, -nan, 3, nan, -inf};
  EXPECT_EQ(top(items, 2).values, (std::vector<double>{3, 1}));
  EXPECT_EQ(top(items, 6).indices, (Indices{2, 0, 4, 1, 3, -1}));
  EXPECT_EQ(top(items, 6, Order::smallest).indices, (Indices{4, 0, 2, 1, 3, -1}));
}

template <class T>
void expect_as_sorted(Index n, const Indices& ks) {
  for (const Data data : all_data) {
    const auto items = make<T>(data, n);
    for (const Order order : {Order::largest, Order::smallest}) {
      const auto all = by_sorting(items, *std::max_element(ks.begin(), ks.end()), order);
      for (const Index k : ks) {
        const Ranked<T> front{all.values, {all.indices.begin(), all.indices.begin() + k}};
        ASSERT_TRUE(same(top(items, k, order), front))
            << k << " of " << n << ", data " << static_cast<int>(data);
      }
    }
  }
}

template <class T>
class TopKOfType : public testing::Test {};
using Types = testing::Types<float, double, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
TYPED_TEST_SUITE(TopKOfType, Types, );

TYPED_TEST(TopKOfType, AgreesWithAStableSort) {
  for (const Index n : {0, 1, 2, 40, 1025, 9001}) {
    expect_as_sorted<TypeParam>(n, {0, 1, 3, 100, n / 5, n / 2, n, n + 3});
  }
}

TEST(TopK, ALongArrayHasSeveralLevelsOfTiles) {
  expect_as_sorted<double>(150001, {1, 2, 10, 100, 1000, 5000, 35000, 150001});
}

TEST(TopK, QuicksortFinishesWithAHeapAtItsGreatestDepth) {
  const auto keys = make<int>(Data::any_bits, 1000);
  const auto sorted = by_sorting(keys, 700, Order::largest);
  std::vector<tercet::detail::top::Entry<int>> entries(keys.size());
  for (int i = 0; i < 1000; ++i) entries[i] = {keys[i], i};
  tercet::detail::top::sort_places(entries.data(), 1000, {100, 700}, 2);
  for (int place = 100; place < 700; ++place) ASSERT_EQ(entries[place].index, sorted.indices[place]);
}

/// Checks every line of a View of rank 3, whose results have the layout `Out`.
template <class T, class In, class Out = In, class Space = Exec, class Where = Exec>
void expect_lines(std::array<Index, 3> shape, int axis, Index k, Data data, Order order,
                  const Where& where = {}) {
  const Kokkos::View<T***, In, Space> items("items", shape[0], shape[1], shape[2]);
  const auto host_items = Kokkos::create_mirror_view(items);
  const auto flat = make<T>(data, static_cast<Index>(items.size()));
  std::copy(flat.begin(), flat.end(), host_items.data());
  Kokkos::deep_copy(items, host_items);

  const Index n = shape[axis];
  shape[axis] = k;
  const Kokkos::View<T***, Out, Space> values("values", shape[0], shape[1], shape[2]);
  const Kokkos::View<Index***, Out, Space> indices("indices", shape[0], shape[1], shape[2]);
  ASSERT_EQ(tercet::top_k(where, items, values, indices, Axis{axis}, {order}), std::min(k, n));
  const auto host_values = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), values);
  const auto host_indices = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), indices);

  shape[axis] = 1;
  for (Index line = 0; line < shape[0] * shape[1] * shape[2]; ++line) {
    const auto line_of = [&](const auto& view, auto entries) {
      std::array at{line % shape[0], line / shape[0] % shape[1], line / shape[0] / shape[1]};
      for (auto& entry : entries) {
        entry = view(at[0], at[1], at[2]);
        ++at[axis];
      }
      return entries;
    };
    const Ranked<T> got{line_of(host_values, std::vector<T>(k)), line_of(host_indices, Indices(k))};
    ASSERT_TRUE(same(got, by_sorting(line_of(host_items, std::vector<T>(n)), k, order)))
        << k << " of " << n << ", line " << line << " along " << axis;
  }
}

using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;

TEST(TopKLines, EveryAxisOfEitherLayout) {
  for (const int axis : {0, 1, 2}) {
    for (const Index k : {0, 1, 10, 64, 65, 140}) {
      expect_lines<double, Left>({7, 133, 21}, axis, k, Data::extremes, Order::largest);
      expect_lines<float, Right, Left>({7, 133, 21}, axis, k, Data::any_bits, Order::smallest);
    }
  }
}

TEST(TopKLines, ManyShortLines) {
  for (const Index k : {1, 4, 5, 10, 17, 32, 33, 45}) {
    expect_lines<double, Left>({3, 3001, 41}, 2, k, Data::extremes, Order::smallest);
    expect_lines<float, Right, Left>({3, 3001, 41}, 2, k, Data::any_bits, Order::largest);
  }
  expect_lines<double, Left>({9001, 1, 3}, 2, 8, Data::equal, Order::largest);
}

TEST(TopKLines, LongLines) {
  for (const Index k : {3, 100, 5003}) {
    expect_lines<double, Left>({37, 1, 5003}, 2, k, Data::few, Order::largest);
    expect_lines<float, Right, Left>({37, 1, 5003}, 2, k, Data::any_bits, Order::largest);
  }
}

TEST(TopKLines, ManyInterleavedLines) {
  expect_lines<float, Left>({65537, 1, 131}, 2, 3, Data::ascending, Order::largest);
}

TEST(TopKLines, EmptyLinesAndNoLines) {
  expect_lines<double, Left>({9001, 0, 2}, 1, 2, Data::few, Order::largest);
  expect_lines<double, Left>({1, 0, 2}, 1, 2, Data::few, Order::largest);
  expect_lines<double, Left>({0, 5, 2}, 1, 2, Data::few, Order::largest);
}

TEST(TopKLines, RankFour) {
  const auto flat = to_view<int>(make<int>(Data::ascending, 120));
  const Kokkos::View<int****, Right, Exec> items(flat.data(), 2, 3, 5, 4);
  const Kokkos::View<int****, Right, Exec> values("values", 2, 3, 1, 4);
  const Kokkos::View<Index****, Right, Exec> indices("indices", 2, 3, 1, 4);
  tercet::top_k(Exec(), items, values, indices, Axis{2});
  EXPECT_EQ(to_vector<Index>(indices), Indices(24, 4));
  const auto got = to_vector<int>(values);
  for (int j = 0; j < 24; ++j) EXPECT_EQ(got[j], (j / 4 * 20) + 16 + (j % 4));
}

TEST(TopK, StridedViewsKeepTheirGaps) {
  constexpr Index n = 20001;
  const auto pairs = make<Index>(Data::any_bits, 2 * n);
  const auto flat = to_view<Index>(pairs);
  const Kokkos::View<Index**, Right, Exec> table(flat.data(), n, 2);
  const Kokkos::View<Index**, Right, Exec> out("out", 50, 3);
  const auto column = [](const auto& view, int j) { return Kokkos::subview(view, Kokkos::ALL, j); };
  tercet::top_k(Exec(), column(table, 1), column(out, 0), column(out, 2));

  Indices items(n);
  for (Index i = 0; i < n; ++i) items[i] = pairs[(2 * i) + 1];
  const auto best = by_sorting(items, 50, Order::largest);
  Indices expected;
  for (int j = 0; j < 50; ++j) expected.insert(expected.end(), {best.values[j], 0, best.indices[j]});
  EXPECT_EQ(to_vector<Index>(out), expected);
}

template <class... Arguments>
std::string refusal(const Arguments&... arguments) {
  try {
    tercet::top_k(Exec(), arguments...);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "none";
}

TEST(TopK, RefusesWrongShapesBeforeWriting) {
  const Kokkos::View<double**, Exec> items("items", 4, 9);
  Kokkos::deep_copy(items, 1.0);
  const Kokkos::View<double**, Exec> values("values", 4, 2);
  const Kokkos::View<Index**, Exec> indices("indices", 4, 2);
  const Kokkos::View<Index**, Exec> more("more", 4, 3);
  EXPECT_EQ(refusal(items, values, more, Axis{1}),
            "tercet::top_k: values has shape (4, 2) but indices has shape (4, 3)");
  EXPECT_EQ(refusal(items, values, indices, Axis{0}),
            "tercet::top_k: values has shape (4, 2) but the top k of the items has shape (4, 9)");
  EXPECT_EQ(refusal(items, values, indices, Axis{2}), "tercet::top_k: the axis is 2 but the View has rank 2");
  EXPECT_EQ(refusal(values, values, indices, Axis{1}),
            "tercet::top_k: items and values overlap (they start 0 bytes apart)");
  EXPECT_EQ(to_vector(values), std::vector<double>(8, 0.0));
}

/// Two accumulators take turns at the items, from the last to the first, and are merged.
template <class Best, class T>
struct Accumulate {
  Kokkos::View<T*, Exec> items;
  Kokkos::View<Best, Exec> result;

  KOKKOS_FUNCTION void operator()(int /*thread*/) const {
    Best some;
    Best others;
    for (auto i = static_cast<Index>(items.size()) - 1; i >= 0; --i)
      (i % 3 == 0 ? some : others).push(items(i), i);
    some.merge(others);
    result() = some;
  }
};

template <int K, class T, Order Best>
Ranked<T> contents(const tercet::TopK<K, T, Best>& best) {
  Ranked<T> ranked;
  for (int place = 0; place < K; ++place) {
    ranked.values.push_back(best.value(place));
    ranked.indices.push_back(best.index(place));
  }
  return ranked;
}

template <int K, class T, Order Best>
void expect_accumulates() {
  using Top = tercet::TopK<K, T, Best>;
  const Kokkos::View<Top, Exec> result("result");
  for (const Data data : all_data) {
    for (const int n : {0, 3, 500}) {
      const auto items = make<T>(data, n);
      Kokkos::parallel_for(Kokkos::RangePolicy<Exec>(0, 1), Accumulate<Top, T>{to_view<T>(items), result});
      const Top best = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), result)();
      EXPECT_EQ(best.size(), std::min(K, n));
      EXPECT_TRUE(same(contents(best), by_sorting(items, K, Best)))
          << K << " of " << n << ", data " << static_cast<int>(data);
    }
  }
}

TEST(TopKAccumulator, AgreesWithAStableSort) {
  expect_accumulates<1, float, Order::largest>();
  expect_accumulates<7, double, Order::smallest>();
  expect_accumulates<5, int, Order::largest>();
  expect_accumulates<100, double, Order::largest>();
}

TEST(TopKAccumulator, SaysWhetherItKeptAValue) {
  tercet::TopK<1> one;
  EXPECT_TRUE(one.push(nan, 4));
  EXPECT_TRUE(one.push(-inf, 5));
  EXPECT_FALSE(one.push(-inf, 6));
  tercet::TopK<0> none;
  EXPECT_FALSE(none.push(1, 0));
  none.merge(none);
  EXPECT_EQ(none.size(), 0);
}

TEST(TopKAccumulator, IsAMonoidForReduce) {
  using Few = tercet::TopK<6, double, Order::smallest>;
  using Many = tercet::TopK<100>;
  for (const Data data : all_data) {
    const auto items = make<double>(data, 100003);
    const auto view = to_view<double>(items);
    EXPECT_TRUE(
        same(contents(tercet::reduce(Exec(), view, Few::Monoid{})), by_sorting(items, 6, Order::smallest)));
    EXPECT_TRUE(
        same(contents(tercet::reduce(Exec(), view, Many::Monoid{})), by_sorting(items, 100, Order::largest)));
  }
}

using Host = Kokkos::DefaultHostExecutionSpace;
using Both = tercet::Hybrid<Host, Exec>;

TEST(TopKHybrid, CutsOneLineIntoPieces) {
  for (const double share : {0.0, 0.0001, 0.4, 1.0}) {
    const Both both(Host(), Exec(), {share});
    for (const Data data : {Data::any_bits, Data::few, Data::equal, Data::ascending}) {
      expect_lines<double, Left, Left, Host>({1, 50021, 1}, 1, 100, data, Order::largest, both);
      EXPECT_NEAR(static_cast<double>(both.report().device.values) / 50021, share, 0.01);
    }
  }
}

TEST(TopKHybrid, CutsABatchBetweenLines) {
  const Both both(Host(), Exec(), {0.5});
  for (const int axis : {0, 1, 2}) {
    expect_lines<float, Right, Left, Host>({30, 200, 40}, axis, 35, Data::extremes, Order::smallest, both);
    EXPECT_GT(both.report().device.values, 0);
    EXPECT_GT(both.report().host.values, 0);
  }
}

TEST(TopKHybrid, ReducesWithTheMonoid) {
  const Both both(Host(), Exec(), {0.5});
  const auto items = make<double>(Data::few, 50021);
  const auto best = tercet::reduce(both, to_view<double, Host>(items), tercet::TopK<9>::Monoid{});
  EXPECT_TRUE(same(contents(best), by_sorting(items, 9, Order::largest)));
  EXPECT_GT(both.report().device.values, 0);
}

TEST(TopKHybrid, TakesAnyK) {
  const Both both(Host(), Exec(), {0.5});
  for (const Index n : {0, 1, 700, 100000}) {
    for (const Index k : {Index{0}, n, n + 2}) {
      expect_lines<double, Left, Left, Host>({n, 1, 1}, 0, k, Data::extremes, Order::largest, both);
    }
  }
}

}  // namespace
}  // namespace test
