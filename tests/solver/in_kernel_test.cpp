/// \file
/// What `serial::solve` and `team::solve` compute and report.
#include "support/in_kernel.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <vector>

#include "support/expectations.hpp"

namespace test::in_kernel {
namespace {

using Long = std::complex<long double>;
using RowAt = std::function<Row(std::size_t)>;

constexpr double unread = not_a_number;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Type doubles = Type::real_double;
constexpr std::array<Crew, 2> one_thread{Crew{0}, Crew{1}};
constexpr std::array<std::size_t, 14> sizes{1, 2, 3, 4, 7, 8, 9, 10, 16, 17, 24, 41, 66, 200};

Matrix matrix_of(std::size_t n, Type type, const RowAt& row_at, bool is_periodic = false) {
  Matrix matrix({}, {}, {});
  matrix.is_periodic = is_periodic;
  for (std::size_t i = 0; i < n; ++i) {
    const Row row = row_at(i);
    matrix.lower.push_back(i > 0 || is_periodic ? rounded_to(type, row.lower) : unread);
    matrix.centre.push_back(rounded_to(type, row.diagonal));
    matrix.upper.push_back(i + 1 < n || is_periodic ? rounded_to(type, row.upper) : unread);
  }
  return matrix;
}

Matrix constant_matrix(std::size_t n, const Row& row, bool is_periodic = false) {
  return matrix_of(n, doubles, [&](std::size_t) { return row; }, is_periodic);
}

/// Rows (U, diagonal + U, U).
Matrix random_matrix(std::size_t n, Type type, double diagonal, bool is_periodic = false) {
  Random random(n);
  const auto row = [&](std::size_t) {
    return Row{random.value(type), diagonal + random.value(type), random.value(type)};
  };
  return matrix_of(n, type, row, is_periodic);
}

/// LAPACK's measure, |b - Ax|₁ / (|A|₁ |x|₁ u), in long double.
double residual(const Matrix& matrix, const Line& b, const Line& x, Type type) {
  const std::size_t n = b.size();
  std::vector<Long> excess(b.begin(), b.end());
  std::vector<long double> columns(n);
  const auto subtract = [&](std::size_t i, std::size_t j, Long entry) {
    if (matrix.is_transposed) std::swap(i, j);
    excess[i] -= entry * Long(x[j]);
    columns[j] += std::abs(entry);
  };
  for (std::size_t i = 0; i < n; ++i) {
    const Long lower = i > 0 || matrix.is_periodic ? matrix.lower[i] : 0;
    const Long upper = i + 1 < n || matrix.is_periodic ? matrix.upper[i] : 0;
    subtract(i, (i + n - 1) % n, lower);
    subtract(i, i, Long(matrix.centre[i]) + Long(matrix.shift) - (matrix.are_sums ? lower + upper : 0));
    subtract(i, (i + 1) % n, upper);
  }
  long double size = 0;
  long double scale = 0;
  for (std::size_t i = 0; i < n; ++i) {
    size += std::abs(excess[i]);
    scale += std::abs(Long(x[i]));
  }
  return static_cast<double>(
      size / (scale * *std::max_element(columns.begin(), columns.end()) * unit_roundoff(type)));
}

testing::AssertionResult passes(const Matrix& matrix, Type type, const Crew& crew = {},
                                std::size_t sides = 1) {
  const Lines b = rough_lines(type, sides, matrix.centre.size());
  const Outcome outcome = solve(matrix, b, type, crew);
  if (!outcome.status)
    return testing::AssertionFailure() << to_string(outcome.status) << ", n = " << b[0].size();
  for (std::size_t k = 0; k < sides; ++k) {
    const double ratio = residual(matrix, b[k], outcome.x[k], type);
    if (!(ratio < 30)) return testing::AssertionFailure() << "residual " << ratio << ", n = " << b[0].size();
  }
  return testing::AssertionSuccess();
}

/// Whether two right sides are both refused and left as they were.
testing::AssertionResult refuses(const Matrix& matrix, Type type, Cause cause, std::ptrdiff_t row,
                                 const Crew& crew = {}) {
  const Lines b = rough_lines(type, 2, matrix.centre.size());
  const auto [status, x] = solve(matrix, b, type, crew);
  if (reports(status, cause, 0, 2) && status.row == row && x == b) return testing::AssertionSuccess();
  return testing::AssertionFailure() << to_string(status) << ", not row " << row << " of " << b[0].size();
}

void expect_solution(const Matrix& matrix, const Line& b, const Line& x) {
  for (const double scale : {1.0, 0x1p972, 0x1p-972}) {
    Matrix other = matrix;
    for (Line* line : {&other.lower, &other.centre, &other.upper}) *line = scaled({*line}, scale)[0];
    for (const Crew& crew : one_thread) {
      if (matrix.is_transposed && crew.threads > 0) continue;
      const Outcome outcome = solve(other, scaled({b}, scale), doubles, crew);
      EXPECT_TRUE(outcome.status) << to_string(outcome.status) << ", scale " << scale;
      EXPECT_LE(max_difference(outcome.x[0], x), 1e-14) << "scale " << scale;
    }
  }
}

TEST(InKernelKnownFaults, TinySizes) {
  expect_solution({{unread, 1}, {4, 3}, {2, unread}}, {8, 7}, {1, 2});
  expect_solution({{unread}, {4}, {unread}}, {2}, {0.5});
  for (const Crew& crew : one_thread) {
    EXPECT_TRUE(solve({{}, {}, {}}, Lines(2), doubles, crew).status);
    EXPECT_TRUE(solve(constant_matrix(3, {1, 4, 1}), {}, doubles, crew).status);
  }
}

TEST(InKernelKnownFaults, UnusedEndsAndTranspose) {
  Matrix matrix({unread, 1, 2}, {4, 5, 6}, {3, 1, unread});
  expect_solution(matrix, {10, 14, 22}, {1, 2, 3});
  matrix.is_transposed = true;
  expect_solution(matrix, {6, 19, 20}, {1, 2, 3});
}

TEST(InKernelKnownFaults, PivotsAndZeroEntries) {
  expect_solution(constant_matrix(4, {1, 0, 1}), {2, 4, 6, 3}, {1, 2, 3, 4});
  expect_solution(constant_matrix(4, {1, 1e-17, 1}), {2, 4, 6, 3}, {1, 2, 3, 4});
  expect_solution(constant_matrix(3, {0, 1, 2}), {5, 8, 3}, {1, 2, 3});
  expect_solution(constant_matrix(3, {1, 4, 1}), {6, 12, 14}, {1, 2, 3});
}

TEST(InKernelKnownFaults, Corners) {
  Matrix matrix({7, 1, 2, 3}, {10, 11, 12, 13}, {4, 5, 6, 8});
  matrix.is_periodic = true;
  expect_solution(matrix, {46, 38, 64, 69}, {1, 2, 3, 4});
  Matrix pair({1, 1}, {5, 5}, {2, 1});
  pair.is_periodic = true;
  expect_solution(pair, {11, 12}, {1, 2});
  expect_solution(constant_matrix(3, {1, 2, 1}, true), {7, 8, 9}, {1, 2, 3});
  EXPECT_TRUE(refuses(constant_matrix(4, {1, 2, 1}, true), doubles, Cause::singular, -1));
}

using InKernel = ForEachType;
TEST_EACH_TYPE(InKernel);

TEST_P(InKernel, MeetsLapacksMark) {
  const Type type = GetParam();
  Random random(1);
  const auto u = [&] { return random.value(type); };
  const auto half = [&] { return random.one_in(2) ? u() : 0; };
  const double tiny = is_single(type) ? 1e-4 : 1e-8;
  const double huge = is_single(type) ? 0x1p80 : 0x1p972;
  const std::vector<RowAt> kinds{[&](std::size_t) { return Row{0, u(), 0}; },
                                 [&](std::size_t) { return Row{u(), u(), u()}; },
                                 [&](std::size_t) { return Row{u() * huge, u() * huge, u() * huge}; },
                                 [&](std::size_t) { return Row{u() / huge, 4 / huge, u() / huge}; },
                                 [&](std::size_t) { return Row{u(), 1e8, u()}; },
                                 [&](std::size_t) { return Row{u(), 64, u()}; },
                                 [&](std::size_t) { return Row{u(), tiny, u()}; },
                                 [&](std::size_t) { return Row{1, tiny, 1}; },
                                 [&](std::size_t) { return Row{-1, 4, -1}; },
                                 [&](std::size_t) { return Row{-1, 4, u()}; },
                                 [&](std::size_t) { return Row{u() * 1e-50, u(), u()}; },
                                 [&](std::size_t) { return Row{half(), u(), half()}; },
                                 [&](std::size_t i) {  // lesp
                                   const auto k = static_cast<double>(i + 1);
                                   return Row{1 / k, -((2 * k) + 3), k + 1};
                                 }};
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const std::size_t n : sizes) {
      for (const bool is_periodic : {false, true}) {
        EXPECT_TRUE(passes(matrix_of(n, type, kinds[kind], is_periodic), type, one_thread[n % 2]))
            << "kind " << kind << ", periodic " << is_periodic;
      }
    }
  }
}

TEST_P(InKernel, MeetsItOnGradedAndDorrsMatrices) {
  const Type type = GetParam();
  constexpr std::size_t n = 100;
  for (const double condition : {2.0, std::sqrt(0.1 / unit_roundoff(type)), 0.1 / unit_roundoff(type)}) {
    const auto graded = [&](std::size_t i) {
      const double size = std::pow(condition, -static_cast<double>(i) / n);
      return Row{size, size, -size};
    };
    EXPECT_TRUE(passes(matrix_of(n, type, graded), type));
  }
  const auto dorr = [](std::size_t i) {
    const double diffusion = 1e-4 * (n + 1) * (n + 1);
    const double drift = (0.5 * (n + 1)) - static_cast<double>(i + 1);
    return Row{-diffusion + std::min(drift, 0.0), (2 * diffusion) + std::abs(drift),
               -diffusion - std::max(drift, 0.0)};
  };
  EXPECT_TRUE(passes(matrix_of(n, type, dorr), type));
}

TEST_P(InKernel, PivotsWhereverARunBeginsOrEnds) {
  constexpr std::size_t n = 34;
  for (std::size_t i = 0; i < n; ++i) {
    for (const double pivot : {0.0, 1e-20}) {
      Matrix matrix = random_matrix(n, GetParam(), 5);
      matrix.centre[i] = matrix.centre[(i + 7) % n] = rounded_to(GetParam(), pivot);
      EXPECT_TRUE(passes(matrix, GetParam())) << "row " << i;
    }
  }
  // Each run is singular by itself if it has an odd number of rows, or lacks its first or last.
  for (std::size_t even = 2; even < 36; even += 2) {
    Matrix matrix = random_matrix(even, GetParam(), 0);
    matrix.centre = Line(even);
    EXPECT_TRUE(passes(matrix, GetParam()));
  }
}

TEST_P(InKernel, SolvesSeveralSidesWithAnyRoom) {
  for (const double diagonal : {0, 5}) {
    Matrix matrix = random_matrix(43, GetParam(), diagonal);
    matrix.shift = is_complex(GetParam()) ? Complex(0.5, 0.25) : 0.5;
    for (const int room : {1, 2, 3, 9}) {
      for (const int threads : {0, 1}) EXPECT_TRUE(passes(matrix, GetParam(), {threads, 1, 0, room}, 9));
    }
  }
}

TEST_P(InKernel, NamesARowOrColumnOfZeros) {
  constexpr std::ptrdiff_t n = 19;
  for (const double diagonal : {0, 5}) {
    for (const std::ptrdiff_t i : {0, 7, 8, 18}) {
      Matrix row = random_matrix(n, GetParam(), diagonal);
      Matrix column = row;
      row.lower[i] = row.centre[i] = row.upper[i] = 0;
      column.upper[(i + n - 1) % n] = column.centre[i] = column.lower[(i + 1) % n] = 0;
      EXPECT_TRUE(refuses(row, GetParam(), Cause::singular, i));
      EXPECT_TRUE(refuses(column, GetParam(), Cause::singular, i));
    }
  }
}

TEST_P(InKernel, NamesAZeroPivot) {
  for (std::ptrdiff_t i = 1; i < 19; ++i) {
    // Two rows that are both (1, 1).
    Matrix matrix = constant_matrix(20, {1, 4, 1});
    matrix.lower[i - 1] = matrix.upper[i] = matrix.lower[i + 1] = 0;
    matrix.centre[i - 1] = matrix.centre[i] = 1;
    EXPECT_TRUE(refuses(matrix, GetParam(), Cause::singular, i));
  }
  EXPECT_TRUE(refuses(constant_matrix(9, {1, 0, 1}), GetParam(), Cause::singular, 8));
}

TEST_P(InKernel, NamesAnEntryThatIsNotFinite) {
  for (const double diagonal : {0, 5}) {
    for (const std::ptrdiff_t n : {1, 2, 9}) {
      for (std::ptrdiff_t place = 0; place < 6 * n; ++place) {
        Matrix matrix = random_matrix(n, GetParam(), diagonal, true);
        matrix.is_dominant = n == 2;
        const std::array lines{&matrix.lower, &matrix.centre, &matrix.upper};
        (*lines[place % 3])[place / 6] = place % 2 == 0 ? not_a_number : -infinity;
        EXPECT_TRUE(refuses(matrix, GetParam(), Cause::non_finite_matrix, place / 6)) << "place " << place;
      }
    }
  }
}

TEST_P(InKernel, ReportsABrokenPromiseOfDominance) {
  Matrix matrix = random_matrix(30, GetParam(), 5);
  matrix.is_dominant = true;
  EXPECT_TRUE(passes(matrix, GetParam()));
  matrix.centre[17] = 0;
  for (const Crew& crew : one_thread) EXPECT_TRUE(refuses(matrix, GetParam(), Cause::not_dominant, 17, crew));
}

void expect_two_spoilt_sides(const Matrix& matrix, Type type, const Crew& crew) {
  Lines b = rough_lines(type, 7, matrix.centre.size());
  b[2].back() = infinity;
  b[5][8] = not_a_number;
  const Outcome outcome = solve(matrix, b, type, crew);
  EXPECT_TRUE(reports(outcome.status, Cause::non_finite_solution, 2, 2));
  for (std::size_t k = 0; k < b.size(); ++k) {
    EXPECT_TRUE(k == 2 || k == 5 ? is_all_nan(outcome.x[k]) : residual(matrix, b[k], outcome.x[k], type) < 30)
        << k;
  }
}

TEST_P(InKernel, SpoilsOnlyTheSidesThatAreNotFinite) {
  for (const double diagonal : {0, 5}) {
    for (const int room : {1, 4})
      expect_two_spoilt_sides(random_matrix(21, GetParam(), diagonal), GetParam(), {0, 1, 0, room});
  }
  const Line huge(10, is_single(GetParam()) ? 1e35 : 1e305);
  const Outcome overflow = solve(constant_matrix(10, {0, 1e-9, 0}), {huge}, GetParam());
  EXPECT_TRUE(reports(overflow.status, Cause::non_finite_solution, 0, 1) && is_all_nan(overflow.x[0]));
}

TEST(InKernelRowSums, KeepTheirDigits) {
  for (const std::size_t n : {2U, 9U, 60U, 1000U}) {
    Random random(n);
    Matrix matrix = constant_matrix(n, {0, 0, 0});
    matrix.are_sums = true;
    Line b(n);
    for (std::size_t i = 0; i < n; ++i) {
      if (i > 0)
        matrix.lower[i] = matrix.upper[i - 1] = (random.one_in(8) ? -1 : -1e12) * (2 + random.uniform());
      matrix.centre[i] = 2 + random.uniform();
      b[i] = 2 + random.uniform();
    }
    // Elimination in order that subtracts no positive numbers, in long double.
    std::vector<Long> x(b.begin(), b.end());
    std::vector<Long> sums(matrix.centre.begin(), matrix.centre.end());
    const auto upper = [&](std::size_t i) { return Long(matrix.upper[i]); };
    for (std::size_t i = 1; i < n; ++i) {
      const Long multiplier = Long(matrix.lower[i]) / (sums[i - 1] - upper(i - 1));
      sums[i] -= multiplier * sums[i - 1];
      x[i] -= multiplier * x[i - 1];
    }
    x[n - 1] /= sums[n - 1];
    for (std::size_t i = n - 1; i-- > 0;) x[i] = (x[i] - (upper(i) * x[i + 1])) / (sums[i] - upper(i));

    for (const bool is_transposed : {false, true}) {
      matrix.is_transposed = is_transposed;
      EXPECT_LT(max_difference(solve(matrix, {b}, doubles).x[0], Line(x.begin(), x.end())), 5e-15) << n;
    }
  }
}

TEST(InKernelRowSums, OfZeroAreSingular) {
  for (const double scatter : {0.5, 3.0}) {
    for (const int form : {0, 1, 2, 3}) {
      Random random(2);
      const auto row = [&](std::size_t) {
        return Row{1 + (scatter * random.uniform()), 0, 1 + (scatter * random.uniform())};
      };
      Matrix matrix = matrix_of(37, doubles, row, form % 2 == 1);
      matrix.are_sums = true;
      matrix.is_transposed = form >= 2;
      const Lines b = rough_lines(doubles, 1, 37);
      const Outcome outcome = solve(matrix, b, doubles);
      EXPECT_EQ(outcome.status.cause, Cause::singular) << "form " << form;
      EXPECT_EQ(outcome.x, b);
      matrix.shift = -0.5;
      EXPECT_TRUE(passes(matrix, doubles));
    }
  }
}

TEST(InKernelRowSums, DoNotHideAnInfiniteCoupling) {
  for (const std::ptrdiff_t n : {1, 2, 9, 16}) {
    for (std::ptrdiff_t place = 0; place < 2 * n; ++place) {
      Matrix matrix = constant_matrix(n, {-1, 1, -1}, true);
      matrix.are_sums = true;
      (place % 2 == 0 ? matrix.lower : matrix.upper)[place / 2] = -infinity;
      EXPECT_TRUE(refuses(matrix, doubles, Cause::non_finite_matrix, place / 2)) << "place " << place;
    }
  }
}

TEST(InKernelExpressions, Transposes) {
  for (const std::size_t n : sizes) {
    for (const int form : {0, 1, 2, 3}) {
      Matrix matrix = random_matrix(n, doubles, n % 3 == 0 ? 0 : 5, form % 2 == 1);
      matrix.are_sums = form >= 2;
      matrix.is_transposed = true;
      matrix.shift = 0.25;
      EXPECT_TRUE(passes(matrix, doubles, {}, 2)) << "form " << form;
    }
  }
}

TEST(InKernelExpressions, SomeRows) {
  for (const auto& [begin, end] : {std::pair(0, 0), {5, 6}, {0, 9}, {3, 20}, {11, 30}, {30, 30}}) {
    const Matrix inner = random_matrix(end - begin, doubles, 1);
    const Lines inner_b = rough_lines(doubles, 1, end - begin);
    const auto padded = [first = begin](const Line& line, double filler) {
      Line result(30, filler);
      std::copy(line.begin(), line.end(), result.begin() + first);
      return result;
    };
    Matrix matrix(padded(inner.lower, unread), padded(inner.centre, unread), padded(inner.upper, unread));
    matrix.rows = {begin, end};
    const Outcome outcome = solve(matrix, {padded(inner_b[0], infinity)}, doubles);
    EXPECT_TRUE(outcome.status);
    const Line x(outcome.x[0].begin() + begin, outcome.x[0].begin() + end);
    EXPECT_EQ(outcome.x[0], padded(x, infinity));
    if (begin == end) continue;
    EXPECT_LT(residual(inner, inner_b[0], x, doubles), 30);
    matrix.centre[end - 1] = infinity;
    EXPECT_TRUE(refuses(matrix, doubles, Cause::non_finite_matrix, end - 1));
  }
}

TEST(InKernelExpressions, ToeplitzWithAllThatItCarries) {
  constexpr Type type = Type::complex_double;
  Random random(3);
  for (std::size_t turn = 0; turn < 40 * sizes.size(); ++turn) {
    const double diagonal = random.one_in(2) ? 5 : 0;
    const auto row = [&] {
      return Row{random.value(type), diagonal + random.value(type), random.value(type)};
    };
    System system = System("random", row()).periodic(random.one_in(2)).transposed(random.one_in(2));
    for (int index = -4; index < 4; ++index) {
      if (random.one_in(3)) system = system.with_row(index, row());
    }
    if (random.one_in(2)) system.shifts = {random.value(type)};
    // The condition number of such a matrix can grow exponentially with n.
    const std::size_t n = std::min<std::size_t>(sizes[turn % sizes.size()], 41);
    const Lines b = rough_lines(type, 1, n);
    const Outcome outcome = solve(system, b);
    ASSERT_TRUE(outcome.status) << system << ", n = " << n;
    ASSERT_LT(residual_of(Band(system, n), b[0], outcome.x[0], type).lapack, 30) << system << ", n = " << n;
  }
}

using InKernelTeam = ForEachType;
TEST_EACH_TYPE(InKernelTeam);

constexpr std::array<Crew, 5> teams{Crew{2, 1, 0, 1}, Crew{3, 4, 1, 3}, Crew{4, 32, 0, 2}, Crew{33, 1, 1, 1},
                                    Crew{128, 2, 0, 1}};

TEST_P(InKernelTeam, GivesTheSameBitsWithAnySize) {
  for (const std::size_t n : {1U, 9U, 100U, 531U}) {
    for (const double diagonal : {0, 5}) {
      const Matrix matrix = random_matrix(n, GetParam(), diagonal, n == 100);
      const Lines b = rough_lines(GetParam(), 3, n);
      const Lines x = solve(matrix, b, GetParam(), {1}).x;
      for (std::size_t k = 0; k < b.size(); ++k) EXPECT_LT(residual(matrix, b[k], x[k], GetParam()), 30);
      for (const Crew& crew : teams) EXPECT_TRUE(solve(matrix, b, GetParam(), crew).x == x) << crew.threads;
    }
  }
}

TEST_P(InKernelTeam, AgreesOnFailures) {
  for (const Crew& crew : teams) {
    Matrix matrix = random_matrix(90, GetParam(), 5);
    expect_two_spoilt_sides(matrix, GetParam(), crew);
    matrix.lower[70] = matrix.centre[70] = matrix.upper[70] = 0;
    EXPECT_TRUE(refuses(matrix, GetParam(), Cause::singular, 70, crew));
    matrix.centre[89] = matrix.upper[80] = not_a_number;
    EXPECT_TRUE(refuses(matrix, GetParam(), Cause::non_finite_matrix, 80, crew));
    EXPECT_TRUE(refuses(constant_matrix(50, {1, 2, -3}, true), GetParam(), Cause::singular, -1, crew));
  }
}

}  // namespace
}  // namespace test::in_kernel
