// Times tercet::bvp on the default execution space, and checks every answer.
//
//     tercet_bvp_bench PROBLEMS.tsv [LOG2_INTERVALS [PROBLEMS_IN_SWEEP]]      26 and 100000 by default
#include <tercet/tercet.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "bvp/problems.hpp"

namespace {

namespace bvp = tercet::bvp;
using bvp::Number;
using tercet::Index;
using Exec = Kokkos::DefaultExecutionSpace;
using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("wrong answer: " + what);
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// The median, after a first run that is not counted.
template <class Work>
double seconds_of(int runs, const Work& work) {
  std::vector<double> times;
  for (int run = 0; run <= runs; ++run) {
    const Kokkos::Timer timer;
    work();
    Kokkos::fence();
    if (run > 0) times.push_back(timer.seconds());
  }
  return median(times);
}

void time_test_set(const std::string& path) {
  std::vector<double> usual;
  std::vector<double> hard;
  double worst = 0;
  for (const problems::Case& problem : problems::read(path)) {
    const bvp::Options options = problem.options(1e-8);
    bvp::Solution<Exec::memory_space> solution;
    (problem.is_hard ? hard : usual).push_back(seconds_of(3, [&] {
      solution = bvp::solve(Exec(), problem.equation, problem.ends, options);
    }));
    require(static_cast<bool>(solution), problem.name() + ": " + solution.message);
    if (!problem.exact) continue;
    const auto u = solution.u.on_host();
    const double error = problems::error_of(u, u, problem.exact->kernel());
    require(error < 1e-7, problem.name());
    worst = std::max(worst, error);
  }
  std::printf(
      "to 1e-8, as formulas: median %.3f ms of %zu usual problems, %.3f ms of %zu hard; worst error %.1e\n",
      median(usual) * 1e3, usual.size(), median(hard) * 1e3, hard.size(), worst);
}

/// For -u'' + 3 u' + 2 u, where u = x (1 - x) (1 + x²).
struct Source {
  KOKKOS_FUNCTION static double u(double x) { return x * (1 - x) * (1 + (x * x)); }
  KOKKOS_FUNCTION double operator()(double x) const {
    return 5 + (x * (-10 + (x * (19 + (x * (-10 - (2 * x)))))));
  }
};

struct Convection {
  KOKKOS_FUNCTION double operator()(double /*x*/) const { return 3; }
};

struct ErrorAtNode {
  bvp::Curve<Exec::memory_space> u;
  KOKKOS_FUNCTION double operator()(Index i) const { return u.value(i) - Source::u(u.node(i)); }
};

template <class Equation>
void time_grid(const char* name, const Equation& equation, Index n, int order, double allocation,
               double copy) {
  const bvp::Ends ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(0)};
  bvp::Options options;
  options.order = order;
  bvp::Solution<Exec::memory_space> solution;
  const double seconds = seconds_of(3, [&] {
    solution = {};
    solution = bvp::solve(Exec(), equation, ends, n, options);
  });
  require(static_cast<bool>(solution), solution.message);
  const double error =
      tercet::reduce(Exec(), tercet::generated(n + 1, ErrorAtNode{solution.u}), tercet::NormInf<double>{});
  require(error < 1e-13 + (1 / static_cast<double>(n * n)), name);
  std::printf("  %-32s order %d %10.3f ms %7.1f copies %6.1f allocations; error %.1e\n", name, order,
              seconds * 1e3, seconds / copy, seconds / allocation, error);
}

void time_grids(Index n) {
  const double allocation = seconds_of(3, [&] { const Kokkos::View<double*> u("u", n + 1); });
  const Kokkos::View<double*> from("from", n + 1);
  const Kokkos::View<double*> to("to", n + 1);
  const double copy = seconds_of(
      5, [&] { Kokkos::parallel_for(Policy(0, n + 1), KOKKOS_LAMBDA(Index i) { to(i) = from(i); }); });
  std::printf(
      "%lld intervals, where a copy takes %.3f ms, and to allocate, zero and free a solution %.3f ms\n",
      static_cast<long long>(n), copy * 1e3, allocation * 1e3);
  const bvp::FormulaEquation typed("-u'' + 3*u' + 2*u = 5 + x*(-10 + x*(19 + x*(-10 - 2*x)))");
  for (const int order : {2, 4}) {
    time_grid("constant coefficients", bvp::Linear{-1.0, 3.0, 2.0, Source{}}, n, order, allocation, copy);
    time_grid("the same as a formula", typed, n, order, allocation, copy);
  }
  time_grid("with a variable coefficient", bvp::Linear{-1.0, Convection{}, 2.0, Source{}}, n, 2, allocation,
            copy);
}

/// u'' + lambda exp(u) = 0, for `count` values of lambda up to 3.5, which is just before the fold.
struct Bratu {
  Index count;

  KOKKOS_FUNCTION double lambda(Index which) const {
    return 3.5 * static_cast<double>(which + 1) / static_cast<double>(count);
  }
  KOKKOS_FUNCTION Number operator()(double /*x*/, Number u, Number /*slope*/, Number curvature,
                                    Index which) const {
    return curvature + (lambda(which) * exp(u));
  }
};

constexpr Index sweep_nodes = 256;

/// The peer: Newton's method and Thomas's algorithm for this equation alone, with no damping and no estimate.
/// Returns u at node 128.
double bratu_by_hand(double lambda) {
  const double scale = lambda / ((sweep_nodes - 1) * (sweep_nodes - 1));
  std::vector<double> u(sweep_nodes);
  std::vector<double> ratio(sweep_nodes);
  std::vector<double> step(sweep_nodes);
  for (double size = 1; size > 1e-8;) {
    for (Index i = 1; i + 1 < sweep_nodes; ++i) {
      const double source = scale * std::exp(u[i]);
      ratio[i] = 1 / (2 - source - ratio[i - 1]);
      step[i] = ((u[i - 1] - u[i]) + (u[i + 1] - u[i]) + source + step[i - 1]) * ratio[i];
    }
    size = 0;
    for (Index i = sweep_nodes - 2; i > 0; --i) {
      step[i] += ratio[i] * step[i + 1];
      u[i] += step[i];
      size = std::max(size, std::abs(step[i]));
    }
  }
  return u[128];
}

template <class Space>
double time_sweep(const Bratu& bratu, const std::vector<double>& expected, int runs) {
  const Kokkos::View<double**, typename Space::memory_space> u("u", bratu.count, sweep_nodes);
  const Kokkos::View<bvp::Outcome*, typename Space::memory_space> outcomes("outcomes", bratu.count);
  const bvp::Ends ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(0)};
  const double seconds = seconds_of(runs, [&] {
    Kokkos::deep_copy(u, 0.0);
    const tercet::Status status = bvp::sweep(Space(), bvp::Nonlinear{bratu}, ends, u, outcomes);
    require(static_cast<bool>(status), to_string(status));
  });
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u);
  for (Index which = 0; which < bratu.count; ++which)
    require(std::abs(host(which, 128) - expected[which]) < 1e-11,
            "problem " + std::to_string(which) + " of the sweep");
  return seconds;
}

void time_sweeps(Index count) {
  const Bratu bratu{count};
  std::vector<double> expected(count);
  const double by_hand = seconds_of(1, [&] {
    for (Index which = 0; which < count; ++which) expected[which] = bratu_by_hand(bratu.lambda(which));
  });
  const double all = time_sweep<Exec>(bratu, expected, 3);
  std::printf("%lld Bratu problems of 256 nodes: %.1f ms\n", static_cast<long long>(count), all * 1e3);
#ifdef KOKKOS_ENABLE_SERIAL
  const double one = time_sweep<Kokkos::Serial>(bratu, expected, 1);
  std::printf("  on one core       %10.1f ms, %.1f times as long\n", one * 1e3, one / all);
#endif
  std::printf("  by hand, one core %10.1f ms, %.1f times as long\n", by_hand * 1e3, by_hand / all);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc < 2 || argc > 4)
    throw std::invalid_argument("expected PROBLEMS.tsv [LOG2_INTERVALS [PROBLEMS_IN_SWEEP]]");
  const int exponent = argc > 2 ? std::stoi(argv[2]) : 26;
  const Index count = argc > 3 ? std::stoll(argv[3]) : 100'000;
  if (exponent < 1 || exponent > 30 || count < 1)
    throw std::invalid_argument("expected an exponent from 1 to 30, and a positive count");
  std::printf("%s, %d threads\n", Exec::name(), Exec().concurrency());
  time_test_set(argv[1]);
  time_grids(Index{1} << exponent);
  time_sweeps(count);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "tercet_bvp_bench: %s\n", error.what()));
  return 1;
}
