/// \file
/// Errors of a `Tridiagonal`'s solutions, in the norm and entry by entry, beside those of LAPACK's ?gtsv.
#include "support/forward_error.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <optional>

#include "support/expectations.hpp"

namespace test {
namespace {

/// An error of this many roundings is as good as any.
constexpr double few = 8;

Result solve(const Problem& problem, std::size_t turn = 0) {
  return solve_once(problem.matrix, Lines(problem.matrix.lines, problem.b), job_for(problem.matrix, turn));
}

/// The same problem in each of enough lines to be solved as a batch.
Problem repeated(const Problem& problem, Form form) {
  const General& one = problem.matrix;
  const Band band = one.band(0);
  const General batch(one.name, one.type, 17, one.length,
                      [&](std::size_t, std::size_t i) { return band.row(i); });
  return {batch.in_forms(form, form, form), problem.b};
}

ForwardError error_of(const Problem& problem) {
  const Result result = solve(problem);
  EXPECT_TRUE(result.status) << to_string(result.status);
  return forward_error(result.x[0], solve_with_extra_digits(problem.matrix.band(0), problem.b),
                       problem.matrix.type);
}

struct Worst {
  ForwardError ours{};
  ForwardError lapack{};
  double ratio = 0;  ///< Of errors that count as `few` at least.
  int refused = 0;
  int solved = 0;
};

/// A matrix may be refused only if LAPACK loses all but two digits of some entry.
void compare(const Problem& problem, std::size_t turn, Worst& worst) {
  const Type type = problem.matrix.type;
  const Band band = problem.matrix.band(0);
  const LapackOutcome lapack = lapack_outcome(band, problem.b, type);
  if (lapack.zero_pivot || lapack.overflows) return;
  const Line exact = solve_with_extra_digits(band, problem.b);
  const ForwardError theirs = forward_error(lapack.x, exact, type);
  const Result result = solve(problem, turn);
  if (!result.status) {
    EXPECT_EQ(result.status.cause, Cause::singular);
    EXPECT_GT(theirs.entry * unit_roundoff(type), 0.01);
    ++worst.refused;
    return;
  }
  const ForwardError ours = forward_error(result.x[0], exact, type);
  ASSERT_LT(ours.norm, HUGE_VAL);
  const double ratio = std::max(std::max(ours.norm, few) / std::max(theirs.norm, few),
                                std::max(ours.entry, few) / std::max(theirs.entry, few));
  if (result.method == Method::pivoting) {
    EXPECT_LE(ours.norm, std::max(10 * theirs.norm, few));
    EXPECT_LE(ours.entry, std::max(10 * theirs.entry, few));
  } else {
    // This is elimination in working precision too, so either may be lucky at an entry that cancels.
    EXPECT_LE(ours.norm, 10 * std::max(theirs.norm, few));
  }
  worst = {{std::max(worst.ours.norm, ours.norm), std::max(worst.ours.entry, ours.entry)},
           {std::max(worst.lapack.norm, theirs.norm), std::max(worst.lapack.entry, theirs.entry)},
           std::max(worst.ratio, ratio),
           worst.refused,
           worst.solved + 1};
}

/// With a `batch`, its diagonals have that form.
void run_campaign(Type type, const std::vector<std::size_t>& lengths, std::optional<Form> batch = {}) {
  Random random(lengths.size());
  for (const HardFamily& family : hard_families()) {
    Worst worst;
    std::size_t turn = 0;
    for (const std::size_t n : lengths) {
      SCOPED_TRACE(family.name + " of " + std::to_string(n));
      const Problem problem = family.make(type, n, random);
      compare(batch ? repeated(problem, *batch) : problem, turn++, worst);
    }
    EXPECT_GT(worst.solved, 10 * worst.refused) << family.name;
    std::cout << std::setprecision(2) << family.name << ": " << worst.solved << " solved, " << worst.refused
              << " refused; ratio " << worst.ratio << "; roundings " << worst.ours.norm << " and "
              << worst.ours.entry << ", LAPACK's " << worst.lapack.norm << " and " << worst.lapack.entry
              << '\n';
  }
}

using ForwardErrors = ForEachType;
TEST_EACH_TYPE(ForwardErrors);

TEST_P(ForwardErrors, AreNeverFarAboveLapacks) {
  run_campaign(GetParam(), {1, 2, 3, 5, 8, 9, 16, 17, 31, 33, 64, 100, 257, 1000, 5000});
}

TEST_P(ForwardErrors, OfABatchAreNeverFarAboveLapacks) {
  for (const Form form : {Form::per_line, Form::shared})
    run_campaign(GetParam(), {2, 3, 5, 9, 17, 40, 130}, form);
}

/// From one that is harmless to one that only row exchanges or Cramer's rule get past.
TEST_P(ForwardErrors, OfABatchAreAFewRoundingsWhateverItsLeastPivot) {
  constexpr std::size_t count = 70;
  constexpr std::size_t n = 24;
  Random random(3);
  const General matrix("small pivot", GetParam(), count, n, [&](std::size_t line, std::size_t i) {
    const double diagonal = i == line % 3 * 7 ? std::exp2(-static_cast<double>(line)) : 3 + random.uniform();
    return Row{i == line % 3 * 7 ? 0 : random.value(GetParam()), diagonal, 1 + (random.uniform() / 2)};
  });
  const Lines b = rough_lines(GetParam(), count, n);
  for (std::size_t turn = 0; turn < 4; ++turn) {
    const Result result = solve_once(matrix, b, job_for(matrix, turn));
    ASSERT_TRUE(result.status) << to_string(result.status);
    for (std::size_t line = 2; line < count; ++line) {
      const Line exact = solve_with_extra_digits(matrix.band(line), b[line]);
      EXPECT_LE(forward_error(result.x[line], exact, GetParam()).entry, few) << line;
    }
  }
}

/// Short lines with scaled columns often leave a small residual without pivoting, and lose entries so.
TEST_P(ForwardErrors, OfASharedMatrixThatNeedsPivotingAreAFewRoundings) {
  Random random(4);
  for (std::size_t trial = 0; trial < 60; ++trial) {
    Problem problem = hard_families()[0].make(GetParam(), 3 + (trial % 5), random);
    problem.matrix.set_row(0, 0, {0, 0.1, 1});
    problem.matrix.set_row(0, 1, {1, 0.3, random.value(GetParam())});
    ASSERT_LE(error_of(repeated(with_scales(problem, 0, 8, random), Form::shared)).entry, few) << trial;
  }
}

/// Its residual is small without pivoting, but the unknown beside the end is a difference of large terms.
TEST_P(ForwardErrors, OfAToeplitzWithAWeakEndRowAreAFewRoundings) {
  std::size_t turn = 0;
  for (const double diagonal : {0x1p-9, 0x1p-12, 0x1p-16}) {
    for (const std::size_t n : {5, 18, 40, 300}) {
      const System system = System("weak end", {1, 4, 1}).with_row(-1, {700, diagonal * 900, 0});
      const Line b(n, 1);
      const Result result = solve_once(system, {b}, job_by_turns(GetParam(), 1, n, turn++));
      ASSERT_TRUE(result.status) << to_string(result.status);
      EXPECT_LE(forward_error(result.x[0], solve_with_extra_digits(Band(system, n), b), GetParam()).entry,
                few)
          << diagonal << " and " << n;
    }
  }
}

/// Pivoting would round the shift away.
TEST_P(ForwardErrors, OfAFineGridWithAWeakEndRowStaySmall) {
  const std::size_t n = 3000;
  const double shift = rounded_to(GetParam(), 10.0 / n / n).real();
  const System system = System("fine", {-1, 2, -1}).with_row(0, {0, 1, -4}).with_shifts({shift});
  const Line b(n, 1);
  const Result result = solve_once(system, {b}, Job::contiguous(GetParam(), 1, n));
  ASSERT_TRUE(result.status) << to_string(result.status);
  EXPECT_LE(forward_error(result.x[0], solve_with_extra_digits(Band(system, n), b), GetParam()).norm,
            10 * few);
}

/// An odd number of rows with a tiny diagonal, and a right side that the couplings alone can produce. Every
/// other unknown is then a difference of terms that are as large as the diagonal is small.
Problem cancelling(Type type, std::size_t n, double coupling, double diagonal, Random& random) {
  Line wanted(n + 2);
  for (std::size_t i = 1; i <= n; ++i) wanted[i] = static_cast<double>(1 + random.below(9));
  Line b(n);
  for (std::size_t i = 0; i < n; ++i) b[i] = wanted[i] + wanted[i + 2];
  const auto row = [&](std::size_t, std::size_t) {
    return Row{coupling, diagonal * (2 + random.uniform()), coupling};
  };
  return {{"cancelling", type, 1, n, row}, b};
}

double largest_residual(const Problem& problem, const Line& x) {
  const Band band = problem.matrix.band(0);
  double residual = 0;
  double largest = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Row& row = band.row(i);
    const Complex product =
        (row.lower * x[band.before(i)]) + (row.diagonal * x[i]) + (row.upper * x[band.after(i)]);
    residual = std::max(residual, std::abs(problem.b[i] - product));
    largest = std::max(largest, std::abs(x[i]));
  }
  return residual / largest;
}

TEST_P(ForwardErrors, WhatCancelsBeyondTheExtraDigitsIsReported) {
  Random random(5);
  // A subdomain must have an inner row to check.
  const bool is_cut = executor_for(Job::contiguous(GetParam(), 1, 1)) != one_space();
  const double half_the_digits = std::sqrt(unit_roundoff(GetParam()));
  for (std::size_t trial = 0; trial < 200; ++trial) {
    const double diagonal = std::pow(10, -5 - static_cast<double>(trial % (is_single(GetParam()) ? 20 : 40)));
    const Problem problem =
        cancelling(GetParam(), (is_cut ? 17 : 3) + (2 * random.below(30)), 1.1, diagonal, random);
    const Result result = solve(problem, trial);
    if (result.status) {
      ASSERT_LE(largest_residual(problem, result.x[0]), 10 * half_the_digits) << trial;
    } else {
      ASSERT_LT(diagonal, 10 * unit_roundoff(GetParam())) << trial;
    }
  }
}

TEST(ForwardError, SmallIntegersCancelExactly) {
  Random random(6);
  for (std::size_t trial = 0; trial < 40; ++trial) {
    const Problem problem = cancelling(Type::real_double, 3 + (2 * trial), -1, 1e-30, random);
    const Result result = solve(problem, trial);
    ASSERT_TRUE(result.status) << trial;
    EXPECT_LE(largest_residual(problem, result.x[0]), 100 * unit_roundoff(Type::real_double)) << trial;
  }
}

using LargeForwardErrors = ForEachType;
TEST_EACH_TYPE(LargeForwardErrors);

TEST_P(LargeForwardErrors, AreNeverFarAboveLapacks) {
  if (executor_for(Job::contiguous(GetParam(), 1, 1)) != one_space())
    GTEST_SKIP() << "takes too long to repeat";
  std::vector<std::size_t> lengths{10000, 100000};
  if (!is_complex(GetParam())) lengths.push_back(1000000);
  for (std::size_t n = 1; n <= 200; ++n) lengths.push_back(n < 150 ? n : 13 * n);
  run_campaign(GetParam(), lengths);
}

TEST(ForwardError, ABadlyScaledMatrixKeepsItsDigitsInFloat) {
  const std::vector<Row> rows{
      {0, 100100, -1e7}, {-1e5, 2e7, -10}, {-1e7, 10.00001, -1e-5}, {-1e-5, 1.00001, -10}, {-1, 10.1, 0}};
  const General matrix("scaled", Type::real_float, 1, 5, [&](std::size_t, std::size_t i) { return rows[i]; });
  EXPECT_LE(error_of({matrix, Line(5, 1)}).entry, few);
}

TEST(ForwardError, TheSmallestEntriesOfADecayAreRight) {
  for (const std::size_t n : {30, 300, 30000}) {
    Problem problem{
        {"decay", Type::real_double, 1, n, [](std::size_t, std::size_t) { return Row{-1, 6, -6}; }}, Line(n)};
    problem.b[0] = 1;
    EXPECT_LE(error_of(problem).entry, few) << n;
    if (n == 30) {
      EXPECT_NEAR(solve(problem).x[0][29].real() / 4.10260075214429e-21, 1, 1e-14);
    }
  }
}

/// Each row between the source and an entry may cost it a rounding, as in any elimination.
template <class Matrix>
void expect_every_entry(const Matrix& matrix, const Band& band, const Job& job) {
  const std::size_t n = job.length();
  for (const std::size_t source : {std::size_t{0}, n / 3, n - 1}) {
    Line b(n);
    b[source] = 1;
    const Result result = solve_once(matrix, Lines(job.lines(), b), job);
    ASSERT_TRUE(result.status) << describe(matrix, job);
    ASSERT_LE(forward_error(result.x.back(), solve_with_extra_digits(band, b), job.type).entry, few + n)
        << describe(matrix, job) << " from row " << source;
  }
}

TEST_P(ForwardErrors, OfAPointSourceAreSmallInEveryEntry) {
  std::size_t turn = 0;
  for (const Row& row : {Row{-1, 4, -1}, Row{-1, 100, -1}, Row{-3, 4, -1}, Row{-1, 4, -3}}) {
    for (const std::size_t n : {30, 150, 700}) {
      for (const std::size_t lines : {1, 20}) {
        const General matrix("decay", GetParam(), lines, n, [&](std::size_t, std::size_t) { return row; });
        expect_every_entry(matrix, matrix.band(0), job_for(matrix, turn++));
        expect_every_entry(matrix.shared(), matrix.band(0), job_for(matrix, turn++));
        if (n <= 150 && executor_for(job_for(matrix, turn)) == one_space())
          expect_every_entry(System("decay", row), matrix.band(0), job_for(matrix, turn));
        ++turn;
      }
    }
  }
}

/// Helmholtz's equation with less than one wavelength, and a sawtooth for a solution. The sums are zero at
/// the teeth, so that the right side is exact.
TEST_P(ForwardErrors, OfAWaveOnAFineGridAreAFewRoundings) {
  constexpr std::size_t n = 1 << 15;
  constexpr std::size_t tooth = 64;
  const auto sum = [](std::size_t i) { return (i + 1) % tooth < 2 ? 0 : 0x1p-26; };
  const General matrix = General("wave", GetParam(), 1, n, [&](std::size_t, std::size_t i) {
                           return Row{1, sum(i), 1};
                         }).as_sums();
  const Complex height = is_complex(GetParam()) ? Complex(1, 2) : 1;
  Line exact(n);
  for (std::size_t i = 0; i < n; ++i) exact[i] = height * static_cast<double>(1 + (i % tooth));
  Line b(n);
  for (std::size_t i = 0; i < n; ++i) {
    const Complex before = i > 0 ? exact[i - 1] - exact[i] : 0;
    const Complex after = i + 1 < n ? exact[i + 1] - exact[i] : 0;
    b[i] = before + after + (sum(i) * exact[i]);
  }
  const Result result = solve({matrix, b});
  ASSERT_TRUE(result.status) << to_string(result.status);
  EXPECT_LE(forward_error(result.x[0], exact, GetParam()).norm, few);
}

TEST_P(ForwardErrors, OfAnEscapeFromAWellAreSmallAtAnyScale) {
  const std::size_t n = 21;
  const double rate = is_single(GetParam()) ? 1e-2 : 1e-12;
  int solved = 0;
  for (int step = 0; step < 23; ++step) {
    const double scale = std::pow(3 * rate, step);
    const General matrix("well", GetParam(), 1, n, [&](std::size_t, std::size_t i) {
      const double sum = i == 0 || i + 1 == n ? rate * scale : 0;
      return i < n / 2 ? Row{-rate * scale, sum, -scale} : Row{-scale, sum, -1.5 * rate * scale};
    });
    Line b(n);
    b.front() = rate * scale;
    b.back() = 2 * rate * scale;
    b = rounded_to(GetParam(), b);
    const Result result = solve_once(matrix.as_sums(), {b}, Job::contiguous(GetParam(), 1, n));
    if (!result.status) continue;
    ++solved;
    EXPECT_LE(forward_error(result.x[0], solve_by_sums(matrix.as_sums(), 0, b), GetParam()).norm, few + n)
        << scale;
  }
  EXPECT_GT(solved, 5);
}

/// A random walk that drifts toward a point, and the chance that it leaves by the first row and not the last.
/// In a funnel the drift fades with the distance, so that no one level of a tree climbs much of it.
TEST_P(ForwardErrors, OfAnEscapeFromAWellAreSmallUntilItsRatesUnderflow) {
  const std::size_t deepest =
      is_single(GetParam()) ? 18 : 204;  // The power of 10 by which the pivots may shrink.
  for (std::size_t depth = deepest / 8; depth < 5 * deepest; depth += 1 + (deepest / 20)) {
    const bool is_funnel = depth / (1 + (deepest / 20)) % 3 == 2;
    const std::size_t side = is_funnel ? 384 + depth : depth;
    const std::size_t n = (2 * side) + 2;
    const auto odds = [&](std::size_t distance) {
      const double power = static_cast<double>(depth) / std::log10(static_cast<double>(side + 16) / 16);
      return is_funnel ? std::pow(1 + (1 / static_cast<double>(distance + 16)), power) : 10;
    };
    const General matrix("well", GetParam(), 16, n, [&](std::size_t, std::size_t i) {
      if (i == 0 || i + 1 == n) return Row{0, 1, 0};
      return i <= side ? Row{-1, 0, -odds(side - i)} : Row{-odds(i - side - 1), 0, -1};
    });
    Line b(n);
    b[0] = 1;
    const Line exact = solve_by_sums(matrix.as_sums(), 0, b);
    for (const General& form : {matrix.as_sums(), matrix.as_sums().shared().dominant()}) {
      const Result result = solve_once(form, Lines(16, b), job_for(form, depth));
      if (result.status) {
        ASSERT_LE(forward_error(result.x[0], exact, GetParam()).norm, few + n) << depth;
      } else {
        ASSERT_EQ(result.status.cause, Cause::singular);
        // The pivots in a funnel shrink with its length too, as those of diffusion do.
        ASSERT_GE(depth + (is_funnel ? 4 : 0), deepest);
      }
    }
  }
}

TEST_P(ForwardErrors, LeaveGivenEndValuesAsTheyAre) {
  for (const double diagonal : {2.0, 2.01, 4.0}) {
    const System system = System("ends", {-1, diagonal, -1}).with_row(0, {0, 1, 0}).with_row(-1, {0, 1, 0});
    for (const std::size_t n : {30, 300, 6000, 40000}) {
      Line b(n);
      for (std::size_t i = 1; i + 1 < n; ++i) b[i] = rounded_to(GetParam(), 1 + std::sin(i));
      const Result result = solve_once(system, {b}, job_by_turns(GetParam(), 1, n, n / 300));
      EXPECT_EQ(result.x[0].front(), 0.0) << diagonal << " and " << n;
      EXPECT_EQ(result.x[0].back(), 0.0) << diagonal << " and " << n;
    }
  }
}

TEST(ForwardError, ColumnsOnAnyScalesAreSolvedOrReported) {
  Random random(2);
  const std::vector<HardFamily> families = hard_families();
  for (std::size_t trial = 0; trial < 3000; ++trial) {
    const double decades = 20 * static_cast<double>(1 + (trial % 7));
    const Problem problem =
        with_scales(families[0].make(Type::real_double, 2 + random.below(40), random), 0, decades, random);
    if (decades > 40 && !solve(problem).status) continue;
    ASSERT_LE(error_of(problem).entry, 100) << trial;
  }
}

TEST(ForwardError, AConservedQuantityIsNeverNegative) {
  Random random(1);
  for (const HardFamily& family : hard_families()) {
    if (family.name.rfind("drift", 0) != 0 && family.name.rfind("Markov", 0) != 0) continue;
    for (std::size_t trial = 0; trial < 100; ++trial) {
      const Problem problem = family.make(Type::real_float, 20 + trial, random);
      const Result result = solve(problem, trial);
      ASSERT_TRUE(result.status) << family.name;
      for (const Complex value : result.x[0]) ASSERT_GE(value.real(), 0) << family.name;
    }
  }
}

}  // namespace
}  // namespace test
