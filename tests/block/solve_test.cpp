/// \file
/// Solutions and failures, for each scalar type and block size.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <sstream>
#include <string>
#include <tuple>

#include "systems.hpp"

namespace test {
namespace {

using tercet::Cause;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::initializer_list<int> sizes{2, 3, 4, 5, 6, 7, 8};

std::string describe(const System& system) {
  std::ostringstream text;
  text << system.lines << " lines of " << system.n << " blocks of size " << system.m;
  return text.str();
}

Values line_of(const System& system, const Values& x, int line) {
  return {x.begin() + system.place(line, 0, 0), x.begin() + system.place(line + 1, 0, 0)};
}

Values expect_solved(const System& system, const Job& job = {}) {
  SCOPED_TRACE(describe(system));
  const Result result = solve(system, job);
  EXPECT_TRUE(result.status) << to_string(result.status);
  for (int line = 0; line < system.lines; ++line)
    EXPECT_LT(residual_ratio(system, result.x, line), 30) << line;
  return result.x;
}

/// Expects the lines `bad` to fail, the first of them at `row` unless that is negative, and the rest to be
/// solved.
void expect_failure(const System& system, Cause cause, std::initializer_list<int> bad, int row = -1) {
  SCOPED_TRACE(describe(system));
  const auto is_as_promised = [&](Value value) {
    return cause == Cause::non_finite_solution ? std::isnan(value.real()) : value == blank;
  };
  const Result result = solve(system, {Layout::left, Layout::right, Layout::with_halos, false});
  const tercet::Status status = result.status;
  EXPECT_EQ(std::tuple(status.cause, status.failed_lines, status.line, row < 0 ? row : status.row),
            std::tuple(cause, static_cast<int>(bad.size()), *bad.begin(), row))
      << to_string(status);
  for (int line = 0; line < system.lines; ++line) {
    const Values x = line_of(system, result.x, line);
    const bool is_bad = std::find(bad.begin(), bad.end(), line) != bad.end();
    EXPECT_TRUE(is_bad ? std::all_of(x.begin(), x.end(), is_as_promised)
                       : residual_ratio(system, result.x, line) < 30)
        << line;
  }
}

/// Solves for a known x, of small integers in the given `units`, and expects each entry to be near it.
void expect_recovered(System system, double roundings, const std::vector<double>& units = {1}) {
  Values x(system.b.size());
  for (std::size_t k = 0; k < x.size(); ++k)
    x[k] = static_cast<double>(1 + (k % 3)) * units[k % system.m % units.size()];
  system.set_solution(x);
  const Values found = expect_solved(system);
  double error = 0;
  for (std::size_t k = 0; k < x.size(); ++k) error = std::max(error, std::abs((found[k] - x[k]) / x[k]));
  EXPECT_LE(error, roundings * system.type.epsilon()) << describe(system);
}

class Block : public testing::TestWithParam<Type> {
 protected:
  static System zeros(int lines, int n, int m, bool is_shared = false) {
    return {GetParam(), lines, n, m, is_shared};
  }
  static System dominant(int lines, int n, int m, bool is_shared = false) {
    return random_system(zeros(lines, n, m, is_shared), 8 * m);
  }
};

INSTANTIATE_TEST_SUITE_P(, Block,
                         testing::Values(Type{true, false}, Type{false, false}, Type{true, true},
                                         Type{false, true}),
                         testing::PrintToStringParamName());

TEST_P(Block, EverySizeAndShortLength) {
  for (const int m : sizes) {
    for (const int n : {0, 1, 2, 3, 4, 33}) {
      for (const int lines : {0, 1, 5}) {
        for (const bool is_shared : {false, true}) {
          expect_solved(dominant(lines, n, m, is_shared));
          expect_solved(random_system(zeros(lines, n, m, is_shared)));
        }
      }
    }
  }
}

TEST_P(Block, ManyLinesAndLongLines) {
  expect_solved(random_system(zeros(1001, 5, 3), 2));
  expect_solved(random_system(zeros(1001, 5, 2, true)));
  expect_solved(dominant(2, 5000, 2));
  expect_solved(random_system(zeros(2, 500, 5), 2));
}

TEST_P(Block, EveryLayoutGivesTheSameBits) {
  constexpr std::array layouts{Layout::right, Layout::left, Layout::with_halos};
  for (const bool is_shared : {false, true}) {
    const System system = random_system(zeros(5, 7, 3, is_shared));
    const Values expected = expect_solved(system);
    for (int k = 0; k < 54; ++k) {
      const Job job{layouts[k % 3], layouts[k / 3 % 3], layouts[k / 9 % 3], k < 27};
      EXPECT_TRUE(solve(system, job).x == expected) << k;
    }
  }
}

TEST_P(Block, KnownAnswers) {
  for (const int m : sizes) expect_recovered(dominant(3, 20, m), 20);
}

TEST_P(Block, PivotsWithinABlock) {
  for (const int m : sizes) {
    System system = zeros(1, 6, m);
    system.for_entries(
        [&](Value& a, int d, int, int, int r, int c) { a = d == 1 && r + c == m - 1 ? 1 : 0; });
    expect_recovered(system, 0);
  }
}

TEST_P(Block, PivotsBetweenBlockRows) {
  for (const int m : sizes) {
    for (const double diagonal : {0.0, 1e-20}) {
      System system = zeros(1, 10, m);
      system.for_entries([&](Value& a, int d, int, int, int r, int c) {
        if (r == c) a = d == 1 ? diagonal : 1;
      });
      expect_recovered(system, 2);
    }
  }
}

TEST_P(Block, EquationsAndUnknownsMayHaveVeryDifferentUnits) {
  const std::vector<double> units{1, 0x1p-40, 0x1p20};
  for (const int m : sizes) {
    System columns = dominant(2, 12, m);
    columns.for_entries([&](Value& a, int, int, int, int, int c) { a /= units[c % 3]; });
    expect_recovered(columns, 20, units);
    System rows = random_system(zeros(2, 12, m), 2);
    rows.for_entries([&](Value& a, int, int, int, int r, int) { a *= units[r % 3]; });
    expect_solved(rows);
  }
}

TEST_P(Block, NearOverflowAndUnderflow) {
  const double huge = GetParam().is_float ? 0x1p115 : 0x1p1010;
  for (const double scale : {huge, 1 / huge}) {
    System system = random_system(zeros(3, 30, 4), 1);
    system.for_entries([&](Value& a, auto...) { a *= scale; });
    for (Value& b : system.b) b *= std::sqrt(scale);
    expect_solved(system);
  }
}

TEST_P(Block, AZeroPivotNamesItsLineAndBlockRow) {
  for (const int m : sizes) {
    for (const int row : {0, 3, 5}) {
      System zero_column = dominant(6, 6, m);
      System zero_row = zero_column;
      zero_column.for_entries([&](Value& a, int d, int line, int i, int, int c) {
        if (line % 3 == 1 && i + d - 1 == row && c == m - 1) a = 0;
      });
      expect_failure(zero_column, Cause::singular, {1, 4}, row);
      zero_row.for_entries([&](Value& a, int, int line, int i, int r, int) {
        if (line == 5 && i == row && r == 0) a = 0;
      });
      expect_failure(zero_row, Cause::singular, {5}, row);
    }
  }
}

TEST_P(Block, ASingularSharedMatrixFailsEveryLine) {
  expect_failure(zeros(3, 4, 2, true), Cause::singular, {0, 1, 2}, 0);
}

TEST_P(Block, APivotThatIsZeroButForRoundingIsSingular) {
  for (const int m : sizes) {
    System system = dominant(3, 7, m);
    system.for_entries([&](Value& a, int d, int line, int i, int r, int c) {
      if (d == 0 && i == 5) a = 0;  // Or the exchanges could carry the dependent row further down.
      if (line != 1 || i != 4) return;
      if (d != 1) a = 0;
      if (d == 1 && r == m - 1) a = 0.3 * GetParam().rounded(system.at(d, line, i, 0, c));
    });
    expect_failure(system, Cause::singular, {1}, 4);
  }
}

TEST_P(Block, DiffusionWithNoFluxAtEitherEndIsSingular) {
  for (const int m : sizes) {
    for (const int n : {2, 3, 10, 300}) {
      System system = random_system(zeros(4, n, m), m);
      const System conductances = system;  // The diagonal block i joins the points i and i + 1.
      system.for_entries([&](Value& a, int d, int line, int i, int r, int c) {
        const Value left = i > 0 ? conductances.at(1, line, i - 1, r, c) : 0;
        const Value right = i + 1 < n ? conductances.at(1, line, i, r, c) : 0;
        a = std::array{-left, left + right, -right}[d];
        if (line == 2 && i == 0 && d == 1) a += right;
      });
      expect_failure(system, Cause::singular, {0, 1, 3});
    }
  }
}

TEST_P(Block, AnExponentialConditionNumberIsSingularThoughNoPivotIsSmall) {
  System system = zeros(1, 70, 2);
  system.for_entries([](Value& a, int d, int, int, int r, int c) { a = r == c ? d : 0; });
  expect_failure(system, Cause::singular, {0}, 0);
}

TEST_P(Block, WilkinsonsMatrixIsSolvedWellOrRefused) {
  for (const int m : sizes) {
    System system = random_system(zeros(1, 2, m));
    system.for_entries([&](Value& a, int d, int, int i, int r, int c) {
      const int row = (i * m) + r;
      const int column = ((i + d - 1) * m) + c;
      a = row > column ? -1 : 0;
      if (row == column || column == (2 * m) - 1) a = 1;
    });
    if (m <= 4) {
      expect_solved(system);
    } else {
      expect_failure(system, Cause::not_dominant, {0}, 1);
    }
  }
}

TEST_P(Block, ANonFiniteEntryNamesItsLineAndBlockRow) {
  for (const int m : sizes) {
    for (int d = 0; d < 3; ++d) {
      for (const Value bad : {Value(nan), GetParam().is_complex ? Value(1, infinity) : -infinity}) {
        System system = dominant(4, 5, m);
        system.at(d, 2, 4 - (2 * d), m - 1, 0) = bad;
        expect_failure(system, Cause::non_finite_matrix, {2}, 4 - (2 * d));
      }
    }
  }
}

TEST_P(Block, ANonFiniteRightSideSpoilsOnlyItsLine) {
  for (const int m : sizes) {
    for (const bool is_shared : {false, true}) {
      System system = dominant(5, 4, m, is_shared);
      system.b[system.place(1, 0, 0)] = nan;
      system.b[system.place(4, 3, m - 1)] = infinity;
      expect_failure(system, Cause::non_finite_solution, {1, 4});
    }
  }
}

TEST_P(Block, ASolutionThatOverflowsIsReported) {
  System system = dominant(3, 4, 2);
  system.for_entries([](Value& a, auto...) { a *= 1e-9; });
  system.b[system.place(1, 2, 0)] = GetParam().is_float ? 1e37 : 1e307;
  expect_failure(system, Cause::non_finite_solution, {1});
}

}  // namespace
}  // namespace test
