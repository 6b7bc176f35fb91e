/// \file
/// The GPU's kernels with teams of four CPU threads, so that a machine without a GPU tests them too.
#include <gtest/gtest.h>
#include <tercet/detail/team_tiles.hpp>
#include <tercet/detail/tiled_method.hpp>

#include <cstddef>
#include <limits>

#include "support/checks.hpp"

namespace test {
namespace {

namespace detail = tercet::detail;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class Scalar>
class TeamKernels : public testing::Test {
 protected:
  using Tiles = detail::TeamTiles<Host, Scalar, 2>;

  void SetUp() override {
    if (Host().concurrency() < 4) GTEST_SKIP() << "needs four host threads";
  }

  static Outcome solve(const Matrix& matrix, const Vector& b) {
    using Limits = std::numeric_limits<Scalar>;
    const auto n = static_cast<tercet::Index>(b.size());
    const detail::Factors factors =
        detail::factor(detail::SystemOf::get(to_tercet(matrix)), n, {Limits::epsilon(), Limits::max()});
    const auto method = detail::make_tiled_method<Scalar, Tiles>(Host(), factors, n);
    const auto x = to_view<Scalar, Host>(b);
    method->solve(detail::line_of<const Scalar>(x), detail::line_of<Scalar>(x));
    return {method->status(), to_vector(x)};
  }
};
TYPED_TEST_SUITE(TeamKernels, Scalars, );

TYPED_TEST(TeamKernels, AreAccurateAroundEveryEdge) {
  constexpr std::size_t tile = TestFixture::Tiles::size;
  for (const Matrix& matrix : {toeplitz("halo", 1, 100, -2), toeplitz("upwind", -1.5, 1.75, -0.25),
                               Matrix{"slow", {1, 2.001, 1}, {1, -1}, {-1, 3}}}) {
    for (const std::size_t n : sizes_around({tile, 4 * tile, 17 * tile})) {
      ASSERT_NO_FATAL_FAILURE(
          expect_accurate<TypeParam>(matrix, n, [&](const Vector& b) { return this->solve(matrix, b).x; }));
    }
  }
}

TYPED_TEST(TeamKernels, ReportANaNInTheMiddleOfATile) {
  Vector b(1000, 1);
  b[(3 * TestFixture::Tiles::size) + 20] = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(this->solve(toeplitz("halo", 1, 100, -2), b).status.cause, tercet::Cause::non_finite_solution);
}

}  // namespace
}  // namespace test
