# tercet_optional_part(OPTION HELP [PACKAGE...]) declares a part that is on by default when Tercet is the
# top-level project and every PACKAGE is found. Switching it on by hand makes them required.
# The variable tercet_PACKAGE_components may name the components to look for.
macro(tercet_optional_part option help)
  set(tercet_default ${PROJECT_IS_TOP_LEVEL})
  if(tercet_default AND NOT DEFINED ${option})
    foreach(package ${ARGN})
      find_package(${package} QUIET COMPONENTS ${tercet_${package}_components})
      if(NOT ${package}_FOUND)
        message(STATUS "Tercet: ${option} is off because ${package} was not found")
        set(tercet_default OFF)
      endif()
    endforeach()
  endif()
  option(${option} "${help}" ${tercet_default})
  if(${option})
    foreach(package ${ARGN})
      find_package(${package} REQUIRED COMPONENTS ${tercet_${package}_components})
    endforeach()
  endif()
endmacro()

tercet_optional_part(TERCET_BUILD_CLI "Build the tercet program" CLI11 nlohmann_json)
tercet_optional_part(TERCET_BUILD_EXAMPLES "Build the examples")
tercet_optional_part(TERCET_BUILD_TESTS "Build the tests" GTest LAPACK Eigen3)
tercet_optional_part(TERCET_BUILD_PAPER "Build the study of the paper" LAPACK Eigen3)

# Tercet calls only MPI's C interface. Whether to have the old C++ bindings too is an enclosing project's choice.
if(PROJECT_IS_TOP_LEVEL)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out the C++ bindings of MPI 2")
endif()
set(tercet_MPI_components CXX)
tercet_optional_part(TERCET_BUILD_MPI "Build Tercet::mpi" MPI)

# Kokkos Kernels may come from the enclosing project, and is looked for beside Kokkos first.
if(NOT TARGET Kokkos::kokkoskernels AND (TERCET_BUILD_BLOCK OR (PROJECT_IS_TOP_LEVEL AND NOT DEFINED TERCET_BUILD_BLOCK)))
  find_package(KokkosKernels CONFIG QUIET HINTS ${Kokkos_DIR}/../KokkosKernels)
endif()
if(TARGET Kokkos::kokkoskernels)
  option(TERCET_BUILD_BLOCK "Build Tercet::block" ${PROJECT_IS_TOP_LEVEL})
elseif(TERCET_BUILD_BLOCK)
  message(FATAL_ERROR "TERCET_BUILD_BLOCK needs Kokkos Kernels; set KokkosKernels_ROOT to an installation")
elseif(PROJECT_IS_TOP_LEVEL AND NOT DEFINED TERCET_BUILD_BLOCK)
  message(STATUS "Tercet: TERCET_BUILD_BLOCK is off because KokkosKernels was not found; set KokkosKernels_ROOT")
endif()

option(TERCET_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TERCET_WARNINGS_AS_ERRORS "Fail the build of Tercet's own code on any warning" OFF)
