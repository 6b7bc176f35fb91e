find_package(Threads REQUIRED)

tercet_add_tests(tercet_c_tests plain alignment_test.cpp failure_test.cpp lapack_test.cpp solve_test.cpp)
target_link_libraries(tercet_c_tests PRIVATE Tercet::c LAPACK::LAPACK Threads::Threads)
gtest_discover_tests(tercet_c_tests ${discovery} TEST_FILTER -*.MemoryThatRunsOut* PROPERTIES LABELS c)
gtest_discover_tests(tercet_c_tests ${discovery} TEST_FILTER *.MemoryThatRunsOut*
                     PROPERTIES LABELS c ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)

add_executable(tercet_c_life_test life_test.c)
tercet_target_settings(tercet_c_life_test)
target_link_libraries(tercet_c_life_test PRIVATE Tercet::c Threads::Threads m)
set(stories starts_and_ends_by_itself is_refused_after_the_end cleans_up_at_exit starts_on_another_thread
            solves_after_a_fork solves_on_several_threads)
find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND AND "OPENMP" IN_LIST Kokkos_DEVICES)
  target_link_libraries(tercet_c_life_test PRIVATE OpenMP::OpenMP_C)
  list(APPEND stories solves_with_fewer_threads waits_for_the_end_of_a_parallel_region
                      keeps_the_programs_openmp_settings refuses_a_bad_count_of_threads starts_with_600_threads)
else()
  target_compile_options(tercet_c_life_test PRIVATE -Wno-unknown-pragmas)
endif()
foreach(story ${stories})
  add_test(NAME c.${story} COMMAND tercet_c_life_test ${story})
  # Tercet prints nothing, and keeps Kokkos from doing so. What outlives Kokkos is not freed.
  set_tests_properties(c.${story} PROPERTIES LABELS "c;callers" FAIL_REGULAR_EXPRESSION . TIMEOUT 120
                                             ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;OMP_NUM_THREADS=4")
endforeach()
if(TEST c.keeps_the_programs_openmp_settings)
  set_property(TEST c.keeps_the_programs_openmp_settings APPEND PROPERTY ENVIRONMENT KOKKOS_NUM_THREADS=2)
  set_property(TEST c.refuses_a_bad_count_of_threads APPEND PROPERTY ENVIRONMENT KOKKOS_NUM_THREADS=0)
endif()
# Kokkos is left running there, of which some back ends complain.
set_property(TEST c.starts_on_another_thread c.solves_after_a_fork PROPERTY FAIL_REGULAR_EXPRESSION)

add_executable(tercet_c_guest_test guest_test.cpp)
tercet_target_settings(tercet_c_guest_test)
target_link_libraries(tercet_c_guest_test PRIVATE Tercet::c Kokkos::kokkos)
add_test(NAME c.leaves_the_callers_kokkos_alone COMMAND tercet_c_guest_test)
set_tests_properties(c.leaves_the_callers_kokkos_alone PROPERTIES LABELS c)

if(TERCET_BUILD_MPI)
  add_executable(tercet_c_mpi_test mpi_test.c)
  tercet_target_settings(tercet_c_mpi_test)
  target_link_libraries(tercet_c_mpi_test PRIVATE Tercet::c_mpi m)
  add_mpi_test(c.mpi 3 tercet_c_mpi_test LABELS c)
endif()
