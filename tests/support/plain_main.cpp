/// \file
/// For the tests that do not start Kokkos.
#include "selected_tests.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return test::run_selected_tests();
}
