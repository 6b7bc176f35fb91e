find_package(Threads REQUIRED)

tercet_add_tests(tercet_callers_tests kokkos callers_test.cpp)
target_link_libraries(tercet_callers_tests PRIVATE Tercet::tercet Threads::Threads)
# A call that hangs must fail.
gtest_discover_tests(tercet_callers_tests ${discovery} PROPERTIES LABELS callers TIMEOUT 120 ENVIRONMENT OMP_NUM_THREADS=4)

tercet_add_tests(tercet_fast_math_tests kokkos fast_math_test.cpp)
# Clang warns of every NaN in the headers then, from version 18 on.
set_source_files_properties(fast_math_test.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS "-O3;-ffast-math;-Wno-unknown-warning-option;-Wno-nan-infinity-disabled")
target_link_libraries(tercet_fast_math_tests PRIVATE Tercet::tercet)
gtest_discover_tests(tercet_fast_math_tests ${discovery} PROPERTIES LABELS callers)
