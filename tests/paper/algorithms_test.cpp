#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "algorithms/divide_and_conquer.hpp"
#include "algorithms/sequential.hpp"
#include "problems.hpp"

namespace paper {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class T>
Kokkos::View<T*, Kokkos::HostSpace> view_of(std::vector<T>& values) {
  return Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size());
}

template <class Space, class T>
std::vector<T> solved(std::vector<T> b, const Variant& variant, Index chunks, Shape shape = Shape::native) {
  using Line = Kokkos::View<T*, typename Space::memory_space>;
  const Line stored("stored", b.size());
  const Line spare("spare", b.size());
  const DivideAndConquer<Space, T> solver(Space(), variant, static_cast<Index>(b.size()), chunks, shape);
  T* x = nullptr;
  for (int turn = 0; turn < 2; ++turn) {  // The second must not see the ends of the first.
    Kokkos::deep_copy(spare, view_of(b));
    solver.store(spare.data(), stored.data());
    x = solver.solve(stored.data(), spare.data());
  }
  Kokkos::deep_copy(view_of(b), Line(x, b.size()));
  return b;
}

/// Calls `check(name, solution)` for each storage that takes `chunks`, each join and each shape of the
/// passes.
template <class T, class Check>
void for_every_variant(const std::vector<T>& b, Summation summation, Index chunks, const Check& check) {
  for (const Storage storage : {Storage::column_wise, Storage::row_wise, Storage::tiled}) {
    if (storage == Storage::tiled && chunks % tile_width != 0) continue;
    for (const Join join : {Join::in_space, Join::on_host}) {
      const Variant variant{storage, summation, join};
      const std::string name = name_of(variant) + ", " + std::to_string(b.size()) + " rows in " +
                               std::to_string(chunks) + " chunks";
      check(name + ", shaped for a CPU", solved<Host>(b, variant, chunks));
      check(name + ", shaped for a GPU", solved<Exec>(b, variant, chunks, Shape::gpu));
    }
  }
}

/// Small whole numbers, and the matrix times them. Every sum in a solve is then exact, even in float.
template <class T>
struct KnownSystem {
  explicit KnownSystem(Index n) : x(n), b(n) {
    std::mt19937 random(n);
    for (T& value : x) value = static_cast<T>(random() % 201) - 100;
    for (Index i = 0; i < n; ++i) b[i] = (i > 0 ? 2 * x[i] - x[i - 1] : x[i]) - (i + 1 < n ? x[i + 1] : 0);
  }

  std::vector<T> x;
  std::vector<T> b;
};

template <class T>
void expect_known_solutions() {
  // Around a batch of loads, a tile, a transposed block, a strip, and a piece of the ends.
  const std::vector<std::pair<Index, Index>> chunks_and_rows{
      {1, 1}, {1, 300}, {2, 31}, {7, 33}, {32, 1}, {64, 32}, {96, 257}, {259, 70}, {4192, 3}};
  for (const auto& [chunks, rows] : chunks_and_rows) {
    const KnownSystem<T> system(chunks * rows);
    for (const Summation summation : {Summation::plain, Summation::kahan}) {
      std::vector<T> x = system.b;
      solve_sequentially(x.data(), chunks * rows, summation);
      EXPECT_EQ(x, system.x) << "sequential" << name_of(summation);
      for_every_variant(system.b, summation, chunks,
                        [&](const std::string& name, const std::vector<T>& solution) {
                          EXPECT_EQ(solution, system.x) << name;
                        });
    }
  }
}

template <class Problem, class T>
std::vector<T> right_side(int log2_rows) {
  std::vector<T> b(std::size_t{1} << log2_rows);
  fill_right_side<Problem>(view_of(b));
  return b;
}

template <class Problem, class T>
double error_of(std::vector<T> x) {
  return relative_error<Problem>(Host(), view_of(x));
}

template <class Problem, class T>
double sequential_error(int log2_rows, Summation summation = Summation::plain) {
  std::vector<T> x = right_side<Problem, T>(log2_rows);
  solve_sequentially(x.data(), static_cast<Index>(x.size()), summation);
  return error_of<Problem>(std::move(x));
}

/// In float, with 2^20 rows.
template <class Problem>
double tiled_error(Index chunks, Summation summation) {
  return error_of<Problem>(solved<Exec>(right_side<Problem, float>(20), {Storage::tiled, summation}, chunks));
}

template <class Problem>
void expect_published_error(int log2_rows, double published) {
  const double error = sequential_error<Problem, double>(log2_rows);
  EXPECT_LE(std::abs(std::log2(error / published)), 1)
      << Problem::name << " at 2^" << log2_rows << ": " << error;
}

TEST(PaperAlgorithms, FindKnownSolutionsInDouble) { expect_known_solutions<double>(); }

TEST(PaperAlgorithms, FindKnownSolutionsInFloat) { expect_known_solutions<float>(); }

TEST(PaperAlgorithms, RoundAlikeInEveryStorage) {
  const std::vector<float> b = right_side<P2, float>(15);
  for (const Summation summation : {Summation::plain, Summation::kahan}) {
    for (const Index chunks : {32, 8192}) {
      const std::vector<float> first = solved<Host>(b, {Storage::column_wise, summation}, chunks);
      for_every_variant(b, summation, chunks,
                        [&](const std::string& name, const std::vector<float>& solution) {
                          EXPECT_EQ(solution, first) << name;
                        });
    }
  }
}

TEST(PaperAlgorithms, StoreRowsWhereTheirStorageSays) {
  constexpr Index chunks = 64;
  constexpr Index rows = 5;
  std::vector<double> b(chunks * rows);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<double>(i);
  const auto place_of = [&](Storage storage, Index chunk, Index row) {
    std::vector<double> stored(b.size());
    DivideAndConquer<Host, double>(Host(), {storage}, chunks * rows, chunks).store(b.data(), stored.data());
    Host().fence();
    return std::find(stored.begin(), stored.end(), b[chunk * rows + row]) - stored.begin();
  };
  EXPECT_EQ(place_of(Storage::column_wise, 35, 2), 35 * rows + 2);
  EXPECT_EQ(place_of(Storage::row_wise, 35, 2), 2 * chunks + 35);
  EXPECT_EQ(place_of(Storage::tiled, 35, 2), (rows + 2) * tile_width + 3);
}

TEST(PaperAlgorithms, RefuseChunksThatDoNotFit) {
  const auto make = [](Storage storage, Index n, Index chunks) {
    return DivideAndConquer<Exec, double>(Exec(), {storage}, n, chunks);
  };
  EXPECT_THROW(make(Storage::column_wise, 100, 3), std::invalid_argument);
  EXPECT_THROW(make(Storage::column_wise, 0, 1), std::invalid_argument);
  EXPECT_THROW(make(Storage::row_wise, 100, 0), std::invalid_argument);
  EXPECT_THROW(make(Storage::row_wise, 100, -4), std::invalid_argument);
  EXPECT_THROW(make(Storage::row_wise, 100, 200), std::invalid_argument);
  EXPECT_THROW(make(Storage::tiled, 100, 50), std::invalid_argument);
}

TEST(PaperErrors, SequentialOnesAreThePublishedOnes) {
  expect_published_error<P1>(15, 2e-10);
  expect_published_error<P1>(20, 2e-13);
  expect_published_error<P1>(24, 6e-14);
  expect_published_error<P2>(15, 1e-8);
  expect_published_error<P2>(20, 1e-11);
  expect_published_error<P2>(24, 6e-13);
}

TEST(LargePaperErrors, SequentialOnesAreThePublishedOnes) {
  expect_published_error<P1>(28, 1e-13);
  expect_published_error<P2>(28, 7e-13);
}

TEST(PaperErrors, KahanKeepsFloatAtItsRounding) {
  constexpr double twice_published = 1e-7;
  // Few chunks need it inside them, and many need it along their ends.
  for (const Index chunks : {32, 1024, 65536}) {
    EXPECT_LT(tiled_error<P1>(chunks, Summation::kahan), twice_published) << chunks;
    EXPECT_GT(tiled_error<P1>(chunks, Summation::plain), 3 * twice_published) << chunks;
  }
  // P2 magnifies the rounding of each chunk's total, so it needs short chunks.
  EXPECT_LT(tiled_error<P2>(16384, Summation::kahan), twice_published);
  EXPECT_GT(tiled_error<P2>(16384, Summation::plain), 3 * twice_published);
  EXPECT_LT((sequential_error<P2, float>(20, Summation::kahan)), twice_published);
  EXPECT_GT((sequential_error<P2, float>(20, Summation::plain)), 1e-3);
}

}  // namespace
}  // namespace paper
