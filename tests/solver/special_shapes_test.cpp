/// \file
/// Shapes that have a path of their own for the sake of speed: a few short lines, and rows a power of two
/// apart.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "support/expectations.hpp"
#include "support/families.hpp"

namespace test {
namespace {

using SpecialShapes = ForEachType;
TEST_EACH_TYPE(SpecialShapes);

bool is_all_nan(const Line& line) {
  return std::all_of(line.begin(), line.end(), [](Complex value) { return std::isnan(value.real()); });
}

/// Every remainder by the lanes of a vector, and the lengths at which a path begins or ends.
std::vector<std::size_t> short_lengths() {
  std::vector<std::size_t> lengths{31, 32, 33, 63, 64, 65, 1024, 1025, 2048, 2049, 4095, 4096, 4097};
  for (std::size_t n = 128; n < 145; ++n) lengths.push_back(n);
  return lengths;
}

TEST_P(SpecialShapes, AFewShortLinesWithVariableCoefficients) {
  std::size_t turn = 0;
  for (const std::size_t n : short_lengths()) {
    const std::size_t count = 1 + (n % 3);
    const General dominant = dominant_matrix(GetParam(), count, n);
    const General random = random_matrix(GetParam(), count, n);
    const General ragged = dominant.with_ranges(std::vector<Range>(count, {n / 3, n - (n % 5)}));
    for (const General& matrix : {dominant, dominant.periodic(), dominant.transposed(), ragged})
      ASSERT_TRUE(solves(matrix, job_for(matrix, ++turn), Method::partition));
    ++turn;
    for (const General& matrix : {random, random.periodic()})
      ASSERT_TRUE(solves(matrix, job_for(matrix, ++turn), Method::pivoting));
  }
}

TEST_P(SpecialShapes, AFaultInAnyPartOfAShortLineStopsAllOfIt) {
  constexpr std::size_t n = 301;
  for (const std::size_t row : {0, 75, 76, 150, 299, 300}) {
    General matrix = dominant_matrix(GetParam(), 2, n);
    const Job job = job_for(matrix, row);
    Lines b = right_sides(matrix);
    b[1][row] = std::numeric_limits<double>::infinity();
    const Result spoiled = solve_once(matrix, b, job);
    EXPECT_TRUE(reports(spoiled.status, Cause::non_finite_solution, 1, 1));
    EXPECT_TRUE(is_all_nan(spoiled.x[1]));

    b = right_sides(matrix);
    matrix.set_row(1, row, {0, 0, 0});
    const Result refused = solve_once(matrix, b, job);
    EXPECT_TRUE(reports(refused.status, Cause::singular, 1, 1));
    EXPECT_EQ(refused.status.row, static_cast<tercet::Index>(row));
    EXPECT_TRUE(
        is_truthful(matrix, job, b, refused, [](std::size_t line, const Line&) { return line == 1; }));
  }
}

TEST_P(SpecialShapes, AFewShortLinesWithConstantCoefficients) {
  std::size_t turn = 0;
  const System real("real", {-1, 2.001, -1});
  const System twisted("twisted", {is_complex(GetParam()) ? Complex(0, 1) : -1, 4, 2});
  for (const std::size_t n : short_lengths()) {
    for (const System& system : {real, real.periodic(), twisted})
      ASSERT_TRUE(solves(system, job_by_turns(GetParam(), 1 + (n % 7), n, ++turn)));
  }
}

/// 256 lines side by side, or 3 planes of them. With a halo, 252 lines have the same stride and end in the
/// middle of a vector.
std::vector<Job> colliding_jobs(Type type, std::size_t n) {
  Job with_halo = Job::strided(type, 252, n);
  with_halo.layout = {Layout::Order::right, 2};
  Job mixed = Job::strided(type, 256, n);
  mixed.input = layout_left;
  return {Job::strided(type, 256, n), Job(type, {3, n, 256, 1}, 1).out_of_place(), with_halo, mixed};
}

TEST_P(SpecialShapes, RowsThatCollideInTheCache) {
  for (const std::size_t n : {16, 41, 530}) {
    for (const Job& job : colliding_jobs(GetParam(), n)) {
      if (job.lines() * n > 200000) continue;
      ASSERT_TRUE(solves(System("quick", {1, 4, 2}).periodic(), job, Method::partition));
      ASSERT_TRUE(solves(dominant_matrix(GetParam(), job.lines(), n), job, Method::partition));
    }
  }
}

TEST_P(SpecialShapes, CollidingLinesThatAreLeftAloneOrShortBreakUpTheirGroup) {
  constexpr std::size_t n = 41;
  for (const Job& job : colliding_jobs(GetParam(), n)) {
    std::vector<Range> ranges(job.lines(), {0, n});
    ranges[70] = {3, 20};
    General matrix = dominant_matrix(GetParam(), job.lines(), n).with_ranges(ranges);
    matrix.set_row(37, 20, {0, 0, 0});
    matrix.set_row(130, 20, {1, 0, 1});
    const Lines b = right_sides(matrix);
    const Result result = solve_once(matrix, b, job);
    EXPECT_TRUE(reports(result.status, Cause::singular, 37, 1));
    EXPECT_TRUE(
        is_truthful(matrix, job, b, result, [](std::size_t line, const Line&) { return line == 37; }));
  }
}

/// A GPU then routes each line by a sample of its rows.
TEST_P(SpecialShapes, APlanMadeForLinesThatPivotSolvesOthersAsANewOneDoes) {
  const auto skew = [](const auto& is_weak) {
    return General("skew", GetParam(), 9, 2100, [&](std::size_t line, std::size_t i) {
      return Row{-1, (is_weak(line, i) ? 0.5 : 3) + (std::sin(i) / 4), 1};
    });
  };
  const General weak = skew([](std::size_t, std::size_t) { return true; });
  const General mixed =
      skew([](std::size_t line, std::size_t i) { return line % 3 == 0 || (line % 3 == 1 && i == 1001); });
  for (const std::size_t turn : {0, 1, 2, 3}) {
    const Job job = job_for(weak, turn);
    const auto driver = make_driver(weak, job);
    for (const General& matrix : {weak, mixed, weak, dominant_matrix(GetParam(), 9, 2100)}) {
      driver->prepare_update(matrix)();
      const Lines b = right_sides(matrix);
      const Result result = driver->solve(b);
      ASSERT_TRUE(is_truthful(matrix, job, b, result));
      const Result fresh = solve_once(matrix, b, job);
      ASSERT_EQ(result.method, fresh.method);
      ASSERT_TRUE(result.x == fresh.x) << describe(matrix, job);
    }
  }
}

/// A GPU gives each of its threads a tile of such lines.
TEST(LargeShapes, LongLinesOfWhichSomeNeedPivoting) {
  for (const Job& job :
       {Job::contiguous(Type::real_double, 3, 2'800'077), Job::strided(Type::complex_float, 33, 254'205)}) {
    Random random(1);
    const General matrix("mixed", job.type, job.lines(), job.length(), [&](std::size_t line, std::size_t i) {
      const bool is_weak = line % 3 == 0 || (line % 3 == 1 && i == 1001);
      return Row{-1, (is_weak ? 0.5 : 3) + (random.uniform() / 4), 1};
    });
    ASSERT_TRUE(solves(matrix.periodic(job.lines() == 3), job, Method::pivoting));
  }
}

}  // namespace
}  // namespace test
