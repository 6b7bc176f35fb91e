# Tests of Tercet as other projects see it.

# The README's example, taken from the README.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
if(NOT readme MATCHES "```cpp\n([^`]*)```")
  message(FATAL_ERROR "README.md has no C++ example")
endif()
set(readme_example ${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp)
file(CONFIGURE OUTPUT ${readme_example} CONTENT "${CMAKE_MATCH_1}" @ONLY)

# Builds and runs SOURCE in the project under consumer/, with the options in ARGN.
function(add_consumer_test name source)
  add_test(NAME package.${name}
           COMMAND ${CMAKE_CTEST_COMMAND}
                   --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${CMAKE_CURRENT_BINARY_DIR}/${name}
                   --build-generator ${CMAKE_GENERATOR} --build-noclean
                   --build-options -DSOURCE=${source} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} ${ARGN}
                   --test-command consumer)
  set_tests_properties(package.${name} PROPERTIES LABELS package)
endfunction()

# A project that does not ask for Tercet::mpi must not need MPI.
set(without_mpi -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON --no-warn-unused-cli)

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
add_test(NAME package.install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(package.install PROPERTIES LABELS package FIXTURES_SETUP installed)
add_consumer_test(find_package ${readme_example} -DCMAKE_PREFIX_PATH=${prefix} ${without_mpi})
set_tests_properties(package.find_package PROPERTIES FIXTURES_REQUIRED installed)

# A compiler cache has the objects already if the flags are the same. Without one, not optimising is quicker.
if(CMAKE_CXX_COMPILER_LAUNCHER)
  set(same_flags -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE} -DTERCET_WARNINGS_AS_ERRORS=${TERCET_WARNINGS_AS_ERRORS}
                 -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
add_consumer_test(add_subdirectory ${readme_example}
                  -DTERCET_SOURCE=${PROJECT_SOURCE_DIR} -DKokkos_DIR=${Kokkos_DIR} ${same_flags} ${without_mpi})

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
    add_test(NAME package.${name} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target tercet_${name})
    set_tests_properties(package.${name} PROPERTIES LABELS package RESOURCE_LOCK build_folder
                                                    PASS_REGULAR_EXPRESSION "tercet: expected ${expected}")
    math(EXPR case "${case} + 1")
  endforeach()
endfunction()

add_misuse_tests(misuse.cpp Tercet::tercet
                 "Views of the scalar type" "a View of rank 1 to 4" "a View of float or double" "a tercet::Toeplitz"
                 "a View of non-const values" "a monoid" "a complex View" "a bvp::Linear" "a coefficient")

if(TERCET_BUILD_BLOCK)
  add_consumer_test(block ${PROJECT_SOURCE_DIR}/examples/08_reaction_diffusion.cpp
                    -DCMAKE_PREFIX_PATH=${prefix} -DCOMPONENT=block)
  set_tests_properties(package.block PROPERTIES FIXTURES_REQUIRED installed)
  add_misuse_tests(block_misuse.cpp Tercet::block
                   "a tercet::block::Tridiagonal" "blocks in a View of shape" "blocks of the scalar type" "a View of shape")
endif()

if(TERCET_BUILD_MPI)
  add_consumer_test(mpi ${PROJECT_SOURCE_DIR}/examples/10_mpi.cpp -DCMAKE_PREFIX_PATH=${prefix} -DCOMPONENT=mpi)
  add_test(NAME package.mpi_is_missing
           COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/consumer -B ${CMAKE_CURRENT_BINARY_DIR}/mpi_is_missing
                   -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_PREFIX_PATH=${prefix}
                   -DCOMPONENT=mpi ${without_mpi})
  set_tests_properties(package.mpi_is_missing PROPERTIES PASS_REGULAR_EXPRESSION "The component mpi needs MPI")
  set_tests_properties(package.mpi package.mpi_is_missing PROPERTIES LABELS "package;mpi" FIXTURES_REQUIRED installed)
endif()
