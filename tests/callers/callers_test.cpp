/// \file
/// Calls from where Kokkos itself would hang or abort: an OpenMP region, another thread, the child of a
/// `fork`, and before it has started.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>
#include <tercet/tercet.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "support/selected_tests.hpp"
#include "support/tools.hpp"

namespace test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;
using tercet::Index;

constexpr bool has_gpu = !tercet::detail::is_host<Device>;
/// Enough for every call to want threads.
constexpr int rows = 60'000;

/// Memory of the caller's own, since Kokkos does not make or free a View everywhere.
struct Array {
  std::vector<double> values;

  explicit Array(double value) : values(rows, value) {}
  Kokkos::View<double*, Kokkos::HostSpace> view() {
    return Kokkos::View<double*, Kokkos::HostSpace>(values.data(), rows);
  }
  [[nodiscard]] bool is_all(double value) const {
    return std::all_of(values.begin(), values.end(),
                       [&](double own) { return std::abs(own - value) < 1e-13; });
  }
};

auto spline() { return tercet::Toeplitz(1, 4, 1).with_first_row(5, 1).with_last_row(1, 5); }

template <class Exec, class Matrix>
bool solves_to_ones(const Exec& exec, const Matrix& matrix) {
  Array x(6);
  return tercet::solve(exec, matrix, x.view()) && x.is_all(1);
}

/// One call of each family. Returns the names of those that went wrong.
std::string wrong_calls(const Host& host = {}) {
  std::string wrong;
  const auto expect = [&](bool is_right, const char* name) { wrong += is_right ? "" : name; };
  expect(solves_to_ones(host, spline()), " sweeps");
  expect(solves_to_ones(host, spline().periodic(0, 0)), " partition");
  expect(solves_to_ones(tercet::Hybrid(host, host, {0.5}), spline()), " hybrid");

  Array large(5);
  Array small(0.5);
  expect(solves_to_ones(host, tercet::Tridiagonal(small.view(), small.view(), large.view()).periodic()),
         " pivoting");

  expect(tercet::reduce(host, small.view()) == 0.5 * rows, " reduce");
  tercet::inclusive_scan(host, small.view(), small.view());
  expect(small.values.back() == 0.5 * rows, " scan");

  double best = 0;
  Index place = 0;
  tercet::top_k(host, small.view(), Kokkos::View<double*, Kokkos::HostSpace>(&best, 1),
                Kokkos::View<Index*, Kokkos::HostSpace>(&place, 1));
  expect(place == rows - 1, " top_k");

  const tercet::Formula wave("cos(x)", {"x"});
  const auto integral = tercet::integrate(host, wave.kernel<double>(), 0.0, 900.0);
  expect(std::abs(integral.value - std::sin(900)) < 1e-8, " integrate");
  return wrong;
}

bool solves_a_boundary_value_problem() {
  namespace bvp = tercet::bvp;
  const auto solution = bvp::solve(Host(), bvp::Linear{1.0, 0.0, 0.0, 2.0},
                                   bvp::Ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(1)}, rows);
  return solution && std::abs(solution.u(0.5) - 0.25) < 1e-13;
}

/// What `call` throws.
std::string refusal_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

/// From Kokkos 3.6 on, freeing a View needs all of Kokkos's threads.
constexpr bool views_need_threads = KOKKOS_VERSION >= 30600;
#ifdef KOKKOS_ENABLE_THREADS
constexpr bool has_one_master = true;
#else
constexpr bool has_one_master = false;
#endif

bool bvp_is_solved_unless(bool is_refused) {
  if (!is_refused) return solves_a_boundary_value_problem();
  return refusal_of(solves_a_boundary_value_problem).find("holds Views") != std::string::npos;
}

/// Whether `holds` is true in a child, which must end within a minute.
bool holds_in_a_child(const std::function<bool()>& holds) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    std::_Exit(holds() ? 0 : 1);
  }
  int outcome = -1;
  return waitpid(child, &outcome, 0) == child && outcome == 0;
}

TEST(Callers, ThreadsCallAtOnce) {
  const Kokkos::View<double**> on_device("x", rows, 4);
  Kokkos::deep_copy(on_device, 6);
  const auto call = [&](int column) {
    const auto x = Kokkos::subview(on_device, Kokkos::ALL, column);
    const bool is_solved =
        tercet::solve(Device(), spline(), x) && std::abs(tercet::reduce(Device(), x) - rows) < 1e-6;
    const bool has_curve = bvp_is_solved_unless(column > 0 && views_need_threads && has_one_master);
    return wrong_calls() + (is_solved ? "" : " device") + (has_curve ? "" : " bvp");
  };
  std::vector<std::future<std::string>> others;
  for (const int column : {1, 2, 3}) others.push_back(std::async(std::launch::async, call, column));
  EXPECT_EQ(call(0), "");
  for (auto& other : others) EXPECT_EQ(other.get(), "");
}

TEST(Callers, AChildSolvesOnTheHost) {
  Array x(6);
  tercet::Plan inherited(Host(), spline(), x.view());
  ASSERT_EQ(wrong_calls(), "");
  EXPECT_TRUE(holds_in_a_child([] { return wrong_calls().empty(); }));
  EXPECT_TRUE(holds_in_a_child([&] {
    inherited.solve(x.view());
    return inherited.status() && x.is_all(1);
  }));
}

TEST(Callers, AChildOfABusyProcessSolves) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer's allocator stays locked in a child if another thread was in it";
#endif
  std::atomic<bool> is_done = false;
  std::thread forking([&] {
    for (int turn = 0; turn < 20; ++turn)
      EXPECT_TRUE(holds_in_a_child(
          [] { return solves_to_ones(Host(), spline()) && bvp_is_solved_unless(views_need_threads); }));
    is_done = true;
  });
  while (!is_done) solves_to_ones(Host(), spline());
  forking.join();
}

TEST(Callers, AChildIsRefusedTheGpu) {
  if (!has_gpu) GTEST_SKIP() << "needs a GPU";
  const Device device;
  const Kokkos::View<double*> x("x", rows);
  auto plan = std::make_unique<tercet::Plan<Device, double>>(device, spline(), x);
  EXPECT_TRUE(holds_in_a_child([&] {
    const auto is_refused = [](const auto& call) {
      return refusal_of(call).find("fork") != std::string::npos;
    };
    const bool are_refused = is_refused([&] { plan->solve(x); }) &&
                             is_refused([&] { plan->update(spline()); }) &&
                             is_refused([&] { static_cast<void>(tercet::solve(device, spline(), x)); }) &&
                             is_refused([&] { static_cast<void>(tercet::reduce(device, x)); });
    plan.reset();
    return are_refused;
  }));
}

#ifdef KOKKOS_ENABLE_OPENMP

TEST(Callers, EachThreadOfARegionCalls) {
  for (const int levels : {1, 2}) {
    omp_set_max_active_levels(levels);
    for ([[maybe_unused]] const int threads : {1, 3}) {
#pragma omp parallel num_threads(threads)
      {
        EXPECT_EQ(wrong_calls(), "");
        EXPECT_TRUE(solves_a_boundary_value_problem());
      }
    }
  }
  omp_set_max_active_levels(1);
}

TEST(Callers, EachTeamOfALeagueCallsWithFewerThreadsThanKokkosHas) {
  std::vector<std::string> wrong(2, "not called");
#pragma omp teams num_teams(2) thread_limit(2)
  wrong[omp_get_team_num()] = wrong_calls();
  EXPECT_EQ(wrong, std::vector<std::string>(2));
}

TEST(Callers, AKernelOfKokkosCalls) {
  std::vector<std::string> wrong(3, "not called");
  Kokkos::parallel_for("caller", Kokkos::RangePolicy<Kokkos::OpenMP>(0, 3),
                       [&](int k) { wrong[k] = wrong_calls(); });
  EXPECT_EQ(wrong, std::vector<std::string>(3));
}

#if KOKKOS_VERSION >= 40100
TEST(Callers, APartitionLaunchesInARegionThatMayNest) {
  const std::vector<int> weights{1, 1};
  omp_set_max_active_levels(2);  // Or Kokkos 5 hands out its default instance.
  const auto parts = Kokkos::Experimental::partition_space(Host(), weights);
  for (const int levels : {2, 1}) {
    omp_set_max_active_levels(levels);
#pragma omp parallel num_threads(2)
    EXPECT_EQ(wrong_calls(parts[omp_get_thread_num()]), "");
    const Labels launched = kernels_of([&] {
#pragma omp parallel num_threads(1)
      solves_to_ones(parts[0], spline());
    });
    EXPECT_EQ(launched.empty(), levels == 1);
  }
}
#endif

#endif

std::string& refusal_before_start() {
  static std::string refusal;
  return refusal;
}

/// From version 5 on, Kokkos itself says so, and stops the program that makes an execution space too early.
constexpr bool has_spaces_before_start = KOKKOS_VERSION < 50000;

TEST(Callers, ACallBeforeKokkosStartsSaysSo) {
  if (!has_spaces_before_start)
    GTEST_SKIP() << "this version of Kokkos has no execution space before it starts";
  EXPECT_NE(refusal_before_start().find("Kokkos::initialize"), std::string::npos) << refusal_before_start();
}

}  // namespace
}  // namespace test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (testing::GTEST_FLAG(list_tests)) return test::run_selected_tests();
  if (test::has_spaces_before_start)
    test::refusal_before_start() =
        test::refusal_of([] { test::solves_to_ones(test::Host(), test::spline()); });
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return test::run_selected_tests();
}
