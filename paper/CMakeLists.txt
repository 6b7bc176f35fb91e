add_library(tercet_paper_problems INTERFACE)
target_include_directories(tercet_paper_problems INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tercet_paper_problems INTERFACE Tercet::tercet)

if(TERCET_BUILD_EXAMPLES)
  add_executable(tercet_paper solve_problems.cpp)
  tercet_target_settings(tercet_paper)
  target_link_libraries(tercet_paper PRIVATE tercet_paper_problems)
endif()

if(NOT TERCET_BUILD_PAPER)
  return()
endif()

add_library(tercet_paper_algorithms STATIC algorithms/divide_and_conquer.cpp)
tercet_target_settings(tercet_paper_algorithms)
target_include_directories(tercet_paper_algorithms PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tercet_paper_algorithms PUBLIC Tercet::core)

# These do not link Kokkos, so no GPU compiler sees Eigen.
add_library(tercet_paper_host STATIC
  study/host_peers.cpp
  study/options.cpp
  study/results.cpp
  ${PROJECT_SOURCE_DIR}/cli/memory.cpp)
tercet_target_settings(tercet_paper_host)
target_include_directories(tercet_paper_host PRIVATE ${PROJECT_SOURCE_DIR}/core INTERFACE ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(tercet_paper_host PRIVATE Eigen3::Eigen LAPACK::LAPACK ${CMAKE_DL_LIBS})
tercet_keep_from_gpu_compiler(tercet_paper_host)

add_executable(tercet_paper_study study/main.cpp)
tercet_target_settings(tercet_paper_study)
target_link_libraries(tercet_paper_study PRIVATE tercet_paper_algorithms tercet_paper_host tercet_paper_problems)
target_compile_definitions(tercet_paper_study PRIVATE
  PAPER_COMPILER="${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}" PAPER_KOKKOS="${Kokkos_VERSION}")
if("CUDA" IN_LIST Kokkos_DEVICES)
  find_package(CUDAToolkit QUIET)
  if(TARGET CUDA::cusparse)
    target_link_libraries(tercet_paper_study PRIVATE CUDA::cusparse)
    target_compile_definitions(tercet_paper_study PRIVATE PAPER_WITH_CUSPARSE)
  else()
    message(STATUS "The paper's study leaves out cuSPARSE, which was not found")
  endif()
endif()
