#pragma once

#include <gtest/gtest.h>

#include <iostream>

namespace test {

/// Runs or lists the tests that the filter selects, and returns the program's status. A filter that selects
/// none is a failure, since it would hide that tests have been renamed.
inline int run_selected_tests() {
  const int status = RUN_ALL_TESTS();
  if (testing::UnitTest::GetInstance()->test_to_run_count() > 0) return status;
  std::cerr << "no test matches " << testing::GTEST_FLAG(filter) << '\n';
  return 1;
}

}  // namespace test
