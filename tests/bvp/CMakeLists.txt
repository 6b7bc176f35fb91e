add_executable(tercet_bvp_tests
  ../support/main.cpp
  adaptive_test.cpp
  failure_test.cpp
  formulas_test.cpp
  functors_test.cpp
  grid_test.cpp
  sweep_test.cpp
  typed.cpp)
tercet_target_settings(tercet_bvp_tests)
# Optimising these fully costs more than it saves.
target_compile_options(tercet_bvp_tests PRIVATE -O1)
target_include_directories(tercet_bvp_tests PRIVATE ..)
target_link_libraries(tercet_bvp_tests PRIVATE Tercet::tercet GTest::gtest)

# The tests read problems.tsv from the folder in which they run.
gtest_discover_tests(tercet_bvp_tests ${discovery} TEST_FILTER -Large* WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                     PROPERTIES LABELS bvp)
gtest_discover_tests(tercet_bvp_tests ${discovery} TEST_FILTER Large* PROPERTIES LABELS large RESOURCE_LOCK memory)
