tercet_add_tests(tercet_bvp_tests kokkos
  adaptive_test.cpp
  campaign_test.cpp
  failure_test.cpp
  features_test.cpp
  formulas_test.cpp
  functors_test.cpp
  grid_test.cpp
  random_problems.cpp
  sweep_test.cpp
  typed.cpp)
target_link_libraries(tercet_bvp_tests PRIVATE Tercet::tercet)

# The tests read problems.tsv from the folder in which they run.
gtest_discover_tests(tercet_bvp_tests ${discovery} TEST_FILTER -Large*:Thorough* WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                     PROPERTIES LABELS bvp)
gtest_discover_tests(tercet_bvp_tests ${discovery} TEST_FILTER Large* PROPERTIES LABELS large RESOURCE_LOCK memory)
gtest_discover_tests(tercet_bvp_tests ${discovery} TEST_FILTER Thorough* PROPERTIES LABELS thorough)
