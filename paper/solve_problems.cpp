// Solves P1 and P2 in both precisions, and prints the error, the time and the memory of each solve.
//
//     tercet_paper [LOG2_ROWS]      2^24 rows by default
#include "problems.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;

template <class Problem, class Scalar>
void report(const Exec& exec, tercet::Index n, const char* precision) {
  const Kokkos::View<Scalar*> x("x", n);
  tercet::Plan plan(exec, paper::matrix(), x);
  plan.solve(x);  // The first launch of a kernel also loads it.
  paper::fill_right_side<Problem>(x);

  const Kokkos::Timer timer;
  plan.solve(x);
  const tercet::Status status = plan.status();
  const double seconds = timer.seconds();
  if (!status) throw std::runtime_error(to_string(status));

  const auto workspace = static_cast<double>(plan.workspace_bytes());
  std::printf("%-8s %-10s %14.2e %10.3f ms %9.0f KiB (%.2f%% of the right side)\n", Problem::name, precision,
              paper::relative_error<Problem>(exec, x), seconds * 1e3, workspace / 1024,
              100 * workspace / static_cast<double>(n * sizeof(Scalar)));
}

int log2_rows(int argc, char** argv) {
  if (argc == 1) return 24;
  char* end = nullptr;
  const long value = std::strtol(argv[1], &end, 10);
  if (argc > 2 || *end != '\0' || value < 1 || value > 40) {
    throw std::invalid_argument("expected one argument, log2 of the number of rows, from 1 to 40");
  }
  return static_cast<int>(value);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  const int exponent = log2_rows(argc, argv);
  const tercet::Index n = tercet::Index{1} << exponent;
  std::printf(
      "-u'' = f, u'(0) = 0, u(1) = 0 with 2^%d rows, in place, on the execution space %s (%d threads)\n",
      exponent, Exec::name(), exec.concurrency());
  std::printf("%-8s %-10s %14s %13s %13s\n", "problem", "precision", "relative error", "time", "workspace");
  report<paper::P1, double>(exec, n, "double");
  report<paper::P2, double>(exec, n, "double");
  report<paper::P1, float>(exec, n, "float");
  report<paper::P2, float>(exec, n, "float");
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "tercet_paper: %s\n", error.what()));
  return 1;
}
