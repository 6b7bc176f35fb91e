/// \file
/// What changing one name gains: `tercet_dgtsv` and `tercet_dptsv` beside LAPACK's, a whole call each.
#include <tercet/tercet.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <random>
#include <utility>
#include <vector>

extern "C" {
decltype(tercet_dgtsv) dgtsv_;  // NOLINT(readability-identifier-naming)
decltype(tercet_dptsv) dptsv_;  // NOLINT(readability-identifier-naming)
}

namespace {

/// An entry is its mean, plus up to `spread` either way.
struct Kind {
  const char* name;
  double mean_on_diagonal;
  double mean_beside_it;
  double spread;
  bool is_definite;
};

/// Systems that follow each other, so that a short call can be timed, and its branches are not learnt.
struct Systems {
  Systems(const Kind& kind, int rows, int columns)
      : n(rows), nrhs(columns), count(std::max(1, (1 << 16) / (rows * columns))) {
    std::mt19937 random(rows);
    std::uniform_real_distribution<double> entry(-1, 1);
    const auto fill = [&](std::vector<double>& values, int width, double mean, double spread) {
      values.resize(std::size_t{1} * count * n * width);
      for (double& value : values) value = mean + (spread * entry(random));
    };
    fill(lower, 1, kind.mean_beside_it, kind.spread);
    fill(diagonal, 1, kind.mean_on_diagonal, kind.spread);
    fill(upper, 1, kind.mean_beside_it, kind.spread);
    fill(b, nrhs, 0, 1);
    if (kind.is_definite) upper = lower;
  }

  /// Returns the seconds, or NaN if a call fails.
  double solve(const Kind& kind, bool by_tercet) {
    int failures = 0;
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t first = 0; first < diagonal.size(); first += n) {
      int info = 0;
      if (kind.is_definite) {
        (by_tercet ? tercet_dptsv : dptsv_)(&n, &nrhs, &diagonal[first], &lower[first], &b[first * nrhs], &n,
                                            &info);
      } else {
        (by_tercet ? tercet_dgtsv : dgtsv_)(&n, &nrhs, &lower[first], &diagonal[first], &upper[first],
                                            &b[first * nrhs], &n, &info);
      }
      failures += info != 0 ? 1 : 0;
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    return failures == 0 ? seconds.count() : NAN;
  }

  /// LAPACK's pass mark, for a norm of the matrix that is at most 7.
  [[nodiscard]] bool is_solved_by(const std::vector<double>& x) const {
    double residual = 0;
    double size = 0;
    for (std::size_t k = 0; k < b.size(); ++k) {
      const int i = static_cast<int>(k % n);
      const std::size_t row = (k / n / nrhs * n) + i;
      const double before = i > 0 ? lower[row - 1] * x[k - 1] : 0;
      residual += std::abs(before + (diagonal[row] * x[k]) + (i + 1 < n ? upper[row] * x[k + 1] : 0) - b[k]);
      size += std::abs(x[k]);
    }
    return residual < 30 * 0x1p-53 * 7 * size;
  }

  int n;
  int nrhs;
  int count;
  std::vector<double> lower;
  std::vector<double> diagonal;
  std::vector<double> upper;
  std::vector<double> b;
};

/// The median of LAPACK's time over Tercet's, or NaN if an answer is wrong.
double speed_over_lapack(const Kind& kind, int rows, int columns) {
  const Systems given(kind, rows, columns);
  Systems copy = given;
  std::vector<double> ratios(given.b.size() > 1U << 20U ? 5 : 41);
  for (double& ratio : ratios) {
    std::array<double, 2> seconds{};
    for (const bool by_tercet : {false, true}) {
      copy = given;  // LAPACK overwrites the matrix.
      seconds[by_tercet ? 1 : 0] = copy.solve(kind, by_tercet);
    }
    ratio = seconds[0] / seconds[1];
    if (std::isnan(ratio) || !given.is_solved_by(copy.b)) return NAN;
  }
  std::sort(ratios.begin(), ratios.end());
  return ratios[ratios.size() / 2];
}

}  // namespace

int main() {
  // In a build for a GPU, the calls would not start Kokkos.
  if (tercet_initialize() != TERCET_OK) return 1;
  constexpr std::array<Kind, 4> kinds{{{"dgtsv, dominant", 4, 0, 1, false},
                                       {"dgtsv, random", 0, 0, 1, false},
                                       {"dptsv, dominant", 4, 0, 1, true},
                                       {"dptsv, Poisson", 2, -1, 0, true}}};
  std::vector<std::pair<int, int>> shapes;
  for (const int power : {3, 6, 8, 9, 10, 11, 12, 16, 20, 24}) shapes.emplace_back(1 << power, 1);
  for (const int rows : {8, 64, 512, 8192}) {
    for (const int columns : {4, 16, 1024}) shapes.emplace_back(rows, columns);
  }
  for (const int columns : {4, 16}) shapes.emplace_back(1 << 20, columns);
  std::printf("Speed over LAPACK\n\n| n | nrhs |");
  for (const Kind& kind : kinds) std::printf(" %s |", kind.name);
  std::printf("\n|---|---|---|---|---|---|\n");
  bool is_right = true;
  for (const auto& [rows, columns] : shapes) {
    std::printf("| %d | %d |", rows, columns);
    for (const Kind& kind : kinds) {
      const double speed = speed_over_lapack(kind, rows, columns);
      is_right = is_right && !std::isnan(speed);
      std::printf(" %.2f |", speed);
    }
    std::printf("\n");
  }
  return is_right ? 0 : 1;
}
