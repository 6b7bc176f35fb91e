/// \file
/// Some CPUs write a large x past their caches, but never in place. Both ways must give the same bits.
#include <gtest/gtest.h>
#include <tercet/detail/tuning.hpp>
#include <tercet/tercet.hpp>

#include <utility>

namespace test {
namespace {

using tercet::Index;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class Scalar>
constexpr Index streamed_values = tercet::detail::streamed_bytes / sizeof(Scalar);

/// Solves in a window of two larger arrays, and compares all of them.
template <class View, class Window, class Problem>
void expect_the_same_in_place(const Problem& problem, int axis, const View& b, const Window& window) {
  const View x("x", b.layout());
  const auto size = static_cast<Index>(b.size());
  for (Index k = 0; k < size; ++k) x.data()[k] = b.data()[k] = static_cast<float>(k % 101);

  tercet::Plan<Host, typename View::value_type> plan(Host(), problem, window(x), tercet::Axis{axis});
  plan.solve(window(b), window(x));
  plan.solve(window(b));
  ASSERT_TRUE(plan.status());
  Index different = 0;
  for (Index k = 0; k < size; ++k) different += x.data()[k] == b.data()[k] ? 0 : 1;
  EXPECT_EQ(different, 0);
}

/// The window starts `margin` entries after a cache line does.
template <class Scalar, class Problem>
void check_batch(const Problem& problem, int axis, Index margin, Index padding = 16) {
  SCOPED_TRACE(testing::Message() << "axis " << axis << ", margin " << margin);
  constexpr Index columns = 512;
  const Kokkos::View<Scalar**, Kokkos::LayoutRight, Host> b("b", (streamed_values<Scalar> / columns) + 3,
                                                            columns + padding);
  expect_the_same_in_place(problem, axis, b, [&](const auto& array) {
    return Kokkos::subview(array, Kokkos::ALL(), std::make_pair(margin, margin + columns));
  });
}

/// The line is `extra` rows longer than the shortest that streams.
template <class Scalar, class Problem>
void check_line(const Problem& problem, Index margin, Index extra) {
  SCOPED_TRACE(testing::Message() << "margin " << margin << ", extra " << extra);
  const Index n = streamed_values<Scalar> + extra;
  const Kokkos::View<Scalar*, Host> b("b", n + 32);
  expect_the_same_in_place(problem, 0, b, [&](const auto& array) {
    return Kokkos::subview(array, std::make_pair(margin, margin + n));
  });
}

TEST(Streaming, GivesOneLineTheBitsOfASolveInPlace) {
  for (const auto& [margin, extra] : {std::pair(0, 0), std::pair(1, 3), std::pair(7, 1001)}) {
    check_line<double>(tercet::Toeplitz(-1.0, 2.0, -1.0).with_first_row(1, -1), margin, extra);
    check_line<float>(tercet::Toeplitz(1.0, 4.0, 2.0), margin, extra);
  }
}

TEST(Streaming, GivesABatchTheBitsOfASolveInPlace) {
  const tercet::Toeplitz matrix(1.0, 4.0, 2.0);
  for (const int axis : {0, 1}) {
    for (const Index margin : {0, 1}) {
      check_batch<double>(matrix, axis, margin);
      check_batch<Kokkos::complex<float>>(tercet::Recurrence(1.6, -0.8).backward(), axis, margin);
    }
  }
  check_batch<double>(matrix, 0, 0, 128);  // Rows that collide in the cache.
}

}  // namespace
}  // namespace test
