#include <gtest/gtest.h>
#include <Kokkos_Core.hpp>

#include <cstdlib>

#include "selected_tests.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (testing::GTEST_FLAG(list_tests)) return test::run_selected_tests();
  // Tests may run side by side, so their threads stay free to move. Saying so quiets a warning from Kokkos.
  setenv("OMP_PROC_BIND", "false", 0);  // NOLINT(concurrency-mt-unsafe): there is one thread so far.
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return test::run_selected_tests();
}
