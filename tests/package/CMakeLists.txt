# Tests of Tercet as other projects see it. Those in slow/ build the library again.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
include(helpers.cmake)

# The README's example, taken from the README.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
if(NOT readme MATCHES "```cpp\n([^`]*)```")
  message(FATAL_ERROR "README.md has no C++ example")
endif()
set(cxx_program ${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp)
file(CONFIGURE OUTPUT ${cxx_program} CONTENT "${CMAKE_MATCH_1}" @ONLY)
set(examples ${PROJECT_SOURCE_DIR}/examples)
set(c_program ${examples}/23_heat_in_c.c)
set(fortran_program ${examples}/24_heat_in_fortran.f90)

set(toolchain)
foreach(language C CXX Fortran)
  if(CMAKE_${language}_COMPILER_LOADED)
    list(APPEND toolchain -DCMAKE_${language}_COMPILER=${CMAKE_${language}_COMPILER})
  endif()
endforeach()
# A project that asks for no component with MPI must not need it.
set(without_mpi -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON)

set(parts)
foreach(part BLOCK C CLI FORTRAN MPI)
  if(TERCET_BUILD_${part})
    list(APPEND parts ${part})
  endif()
endforeach()
if(NOT tercet_bundled_kokkos)
  string(REGEX REPLACE "/lib[^/]*(/[^/]+)?/cmake/Kokkos/?$" "" kokkos_prefix "${Kokkos_DIR}")
endif()
add_installation_tests("" ${PROJECT_BINARY_DIR} KOKKOS ${kokkos_prefix} PARTS ${parts})
set_tests_properties(package.install PROPERTIES RESOURCE_LOCK build_folder)

set(find -DCMAKE_PREFIX_PATH=${CMAKE_CURRENT_BINARY_DIR}/prefix)
add_project_test(headers ${here}/headers NEEDS installed OPTIONS ${find})

# Tercet's own Kokkos comes before any other. If the project insists on another, or has none, Tercet is not found.
add_consumer_test(kokkos_is_preferred ${cxx_program} ${find} -DKokkos_ROOT=${here}/other_kokkos NEEDS installed)
add_project_test(kokkos_differs ${here}/optional NEEDS installed OPTIONS ${find} -DKokkos_DIR=${here}/other_kokkos)
add_project_test(kokkos_is_missing ${here}/optional NEEDS installed OPTIONS ${find} -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON)
set_tests_properties(package.kokkos_differs PROPERTIES PASS_REGULAR_EXPRESSION "without it: [^\n]* has Kokkos 9.9.9 SERIAL")
set_tests_properties(package.kokkos_is_missing PROPERTIES PASS_REGULAR_EXPRESSION "without it: Tercet needs the Kokkos")

if(TERCET_BUILD_MPI)
  add_consumer_test(mpi_is_missing ${examples}/10_mpi.cpp ${find} -DCOMPONENT=mpi ${without_mpi} NEEDS installed LABELS mpi)
  set_tests_properties(package.mpi_is_missing PROPERTIES PASS_REGULAR_EXPRESSION "The component mpi needs MPI")
endif()

if(TERCET_BUILD_CLI)
  add_cpack_test(archive ${PROJECT_BINARY_DIR} TGZ)
  add_cpack_test(deb ${PROJECT_BINARY_DIR} DEB)
  set_tests_properties(package.archive package.deb PROPERTIES RESOURCE_LOCK build_folder)
endif()

# Each case in SOURCE must fail to compile against LIBRARY, and say what was expected, as in ARGN.
function(add_misuse_tests source library)
  get_filename_component(stem ${source} NAME_WE)
  set(case 0)
  foreach(expected ${ARGN})
    set(name ${stem}_${case})
    add_library(tercet_${name} OBJECT EXCLUDE_FROM_ALL ${source})
    target_link_libraries(tercet_${name} PRIVATE ${library})
    target_compile_definitions(tercet_${name} PRIVATE MISUSE=${case})
    set_target_properties(tercet_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_package_test(${name} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target tercet_${name})
    set_tests_properties(package.${name} PROPERTIES RESOURCE_LOCK build_folder
                                                    PASS_REGULAR_EXPRESSION "tercet: expected ${expected}")
    math(EXPR case "${case} + 1")
  endforeach()
endfunction()

add_misuse_tests(misuse.cpp Tercet::tercet
                 "Views of the scalar type" "a View of rank 1 to 4" "a View of float or double" "a tercet::Toeplitz"
                 "a View of non-const values" "a monoid" "a complex View" "a bvp::Linear" "a coefficient"
                 "IEEE arithmetic. compile calls of bvp::sweep")
target_compile_options(tercet_misuse_9 PRIVATE -ffast-math)

if(TERCET_BUILD_BLOCK)
  add_misuse_tests(block_misuse.cpp Tercet::block
                   "a tercet::block::Tridiagonal" "blocks in a View of shape" "blocks of the scalar type" "a View of shape")
endif()

add_subdirectory(slow)
