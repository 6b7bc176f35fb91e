find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TARGET Boost::context)
  message(STATUS "Tercet: the GPU's kernels are not tested because Boost.Context was not found")
  return()
endif()

# The library's planner and drivers once more, for a GPU that the host emulates. They take the place of its own.
set(sources
  engine/drivers/centring_pass.cpp
  engine/drivers/cyclic_pass.cpp
  engine/drivers/dominant_stage.cpp
  engine/drivers/partition_pass.cpp
  engine/drivers/pivoted_stage.cpp
  engine/drivers/second_order_pass.cpp
  plan/general/factored.cpp
  plan/general/general_pass.cpp
  plan/general/schedule.cpp
  plan/local_solver.cpp
  plan/recurrences/schedule.cpp
  plan/sweeps.cpp
  plan/toeplitz/schedule.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/solver/tercet/detail/)
add_library(tercet_emulated_solver OBJECT ${sources})
tercet_target_settings(tercet_emulated_solver)
target_link_libraries(tercet_emulated_solver PRIVATE Tercet::tercet)
target_precompile_headers(tercet_emulated_solver PRIVATE as_device.hpp)
set_target_properties(tercet_emulated_solver PROPERTIES DISABLE_PRECOMPILE_HEADERS OFF EXPORT_COMPILE_COMMANDS OFF)

tercet_add_tests(tercet_emulated_gpu_tests kokkos executor.cpp gpu.cpp ../solver/special_shapes_test.cpp
                 ../support/uncut.cpp)
target_link_libraries(tercet_emulated_gpu_tests PRIVATE tercet_emulated_solver tercet_driven_tests tercet_oracles Tercet::tercet
                                                        Boost::context)

set(quick Batch.Every*:Filters.EveryMethod*:TridiagonalFailure*:TridiagonalPivots.Every*)
add_test(NAME emulated_gpu.quick COMMAND tercet_emulated_gpu_tests --gtest_filter=${quick})
add_test(NAME emulated_gpu.thorough COMMAND tercet_emulated_gpu_tests --gtest_filter=-Large*:${quick})
add_test(NAME emulated_gpu.large COMMAND tercet_emulated_gpu_tests --gtest_filter=LargeShapes*)
set_tests_properties(emulated_gpu.large PROPERTIES LABELS "emulated_gpu;large" RESOURCE_LOCK memory)
set_tests_properties(emulated_gpu.quick PROPERTIES LABELS emulated_gpu)
set_tests_properties(emulated_gpu.thorough PROPERTIES LABELS "emulated_gpu;thorough" COST 100)
