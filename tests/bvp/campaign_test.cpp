// Random problems in random units.
#include <algorithm>
#include <cmath>
#include <iostream>

#include "bvp/random_problems.hpp"

namespace bvp_test {
namespace {

void run_campaign(unsigned seed, int count) {
  RandomProblems random(seed);
  int refused = 0;
  for (int k = 0; k < count; ++k) {
    const Typed problem = random.solvable().in(random.units());
    Solution solution = problem.solve();
    // The exact formulas have rounding errors of their own.
    solution.scale = std::max(solution.scale, 1e-6 * largest_of(solution));
    if (solution) {
      EXPECT_LE(problem.error_of(solution), 1e-8) << problem;
    } else {
      ++refused;
      std::cout << "refused: " << problem << ": " << solution.message << '\n';
    }
  }
  std::cout << refused << " of " << count << " refused\n";
  EXPECT_LE(100 * refused, count);
  for (int k = 0; k < count / 20; ++k) {
    const Typed problem = random.unsolvable().in(random.units());
    EXPECT_FALSE(problem.solve()) << problem;
  }
}

TEST(BvpCampaign, NoFalseSuccessAndFewRefusals) { run_campaign(1, 200); }
TEST(ThoroughBvpCampaign, NoFalseSuccessAndFewRefusals) { run_campaign(2, 4000); }

TEST(BvpCampaign, UnitsScaleTheAnswerAndChangeNoStatus) {
  RandomProblems random(3);
  for (int k = 0; k < 100; ++k) {
    const Dimensionless problem = k % 10 == 0 ? random.unsolvable() : random.solvable();
    const Units units = random.units();
    const Typed scaled = problem.in(units);
    for (const bool is_on_grid : {false, true}) {
      const Solution plain = is_on_grid ? problem.in({}).solve_on(200) : problem.in({}).solve();
      const Solution solution = is_on_grid ? scaled.solve_on(200) : scaled.solve();
      EXPECT_EQ(solution.status.cause, plain.status.cause) << scaled << (is_on_grid ? " --n 200" : "");
      if (!solution || !plain) continue;
      for (const double t : {0.0, 0.123, 0.5, 0.877, 1.0})
        EXPECT_NEAR(solution.u(t * units.x) / units.u, plain.u(t), 1e-7 * largest_of(plain)) << scaled;
    }
  }
}

}  // namespace
}  // namespace bvp_test
