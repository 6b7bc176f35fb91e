#include <benchmark/benchmark.h>
#include <Kokkos_Core.hpp>

#include <string>

#include "report.hpp"

// Each of the other files registers its own cases as the program starts.
int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("host threads",
                              std::to_string(Kokkos::DefaultHostExecutionSpace().concurrency()));
  benchmark::AddCustomContext("space", Kokkos::DefaultExecutionSpace::name());
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return bench::exit_status("tercet_primitives_bench");
}
