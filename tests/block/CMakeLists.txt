tercet_add_driven_tests(tercet_block_driven_tests solve_test.cpp systems.cpp)
tercet_add_tests(tercet_block_tests kokkos driver.cpp plan_test.cpp)
target_link_libraries(tercet_block_tests PRIVATE tercet_block_driven_tests Tercet::block)
gtest_discover_tests(tercet_block_tests ${discovery})
