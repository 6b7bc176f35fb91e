# Each of these builds the library again, so each build tries several things at once. scripts/test-packaging runs
# them, after it has put two more Kokkos installations into deps/.
set(deps ${PROJECT_BINARY_DIR}/deps)

set(warnings -DTERCET_WARNINGS_AS_ERRORS=${TERCET_WARNINGS_AS_ERRORS})
set(unoptimised -DCMAKE_BUILD_TYPE=None ${warnings})
# With the flags of this build, a compiler cache has the objects that use no precompiled header, the vector kernels among
# them. Without one, not optimising is quicker.
if(CMAKE_CXX_COMPILER_LAUNCHER)
  set(like_this_build -DKokkos_DIR=${Kokkos_DIR} -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE} ${warnings}
                      -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
else()
  set(like_this_build -DKokkos_DIR=${Kokkos_DIR} ${unoptimised})
endif()

# add_variant(NAME [KOKKOS prefix] PARTS part... OPTIONS option...) builds those parts of Tercet with the options, and
# tests their installation.
function(add_variant name)
  cmake_parse_arguments(the "" KOKKOS "PARTS;OPTIONS" ${ARGN})
  foreach(part BLOCK C CLI EXAMPLES FORTRAN MPI PAPER TESTS)
    if(part IN_LIST the_PARTS)
      list(APPEND the_OPTIONS -DTERCET_BUILD_${part}=ON)
    else()
      list(APPEND the_OPTIONS -DTERCET_BUILD_${part}=OFF)
    endif()
  endforeach()
  add_project_test(${name}.build ${PROJECT_SOURCE_DIR} MAKES ${name}.built OPTIONS ${the_OPTIONS})
  set_tests_properties(package.${name}.build PROPERTIES RUN_SERIAL TRUE)
  add_installation_tests(${name}. ${CMAKE_CURRENT_BINARY_DIR}/${name}.build
                         NEEDS ${name}.built KOKKOS ${the_KOKKOS} PARTS ${the_PARTS})
endfunction()

# Tercet inside another project.
set(slow embedded)
set(inside -DTERCET_SOURCE=${PROJECT_SOURCE_DIR} ${like_this_build} ${without_mpi})
add_consumer_test(add_subdirectory ${cxx_program} ${inside})
set_tests_properties(package.add_subdirectory PROPERTIES RUN_SERIAL TRUE)
if(TERCET_BUILD_FORTRAN)
  add_consumer_test(add_subdirectory.fortran ${fortran_program} ${inside} -DTERCET_BUILD_FORTRAN=ON -DCOMPONENT=fortran)
  set_tests_properties(package.add_subdirectory.fortran PROPERTIES RUN_SERIAL TRUE)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    add_consumer_test(add_subdirectory.wide_integers ${here}/programs/wide_integers.f90 ${inside} -DTERCET_BUILD_FORTRAN=ON
                      -DCOMPONENT=fortran "-DCMAKE_Fortran_FLAGS=-fdefault-integer-8 -Wall -Werror")
    set_tests_properties(package.add_subdirectory.wide_integers PROPERTIES RUN_SERIAL TRUE)
  endif()
endif()

# This project also builds shared libraries, and hides their symbols.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/fetch_content)
add_package_test(fetch_content.repository MAKES repository COMMAND ${here}/scripts/make_repository ${PROJECT_SOURCE_DIR} ${folder})
add_consumer_test(fetch_content ${cxx_program} -DTERCET_REPOSITORY=file://${folder}/repository -DKokkos_DIR=${Kokkos_DIR}
                  ${unoptimised} ${without_mpi} -DBUILD_SHARED_LIBS=ON -DCMAKE_CXX_VISIBILITY_PRESET=hidden NEEDS repository)
set_tests_properties(package.fetch_content PROPERTIES RUN_SERIAL TRUE)

# Shared libraries of this build's parts. The scripts' Kokkos is static, and an application may name it first.
add_variant(shared KOKKOS ${kokkos_prefix} PARTS ${parts}
            OPTIONS ${like_this_build} -DKokkosKernels_DIR=${KokkosKernels_DIR} -DBUILD_SHARED_LIBS=ON)
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/shared.prefix)
add_consumer_test(shared.kokkos_first ${here}/programs/kernels.cpp -DCMAKE_PREFIX_PATH=${prefix} -DLINK_FIRST=Kokkos::kokkos
                  NEEDS shared.installed MAKES shared.linked)
set(programs ${CMAKE_CURRENT_BINARY_DIR}/shared.kokkos_first/consumer)
if(TERCET_BUILD_CLI)
  list(APPEND programs ${prefix}/bin/tercet)
  add_cpack_test(shared.deb ${CMAKE_CURRENT_BINARY_DIR}/shared.build DEB NEEDS shared.installed)
endif()
add_package_test(shared.one_kokkos NEEDS shared.installed shared.linked
                 COMMAND ${here}/scripts/expect_one_kokkos ${prefix} ${programs})

# Clang and Flang, with Debian's Kokkos, which is shared and has Serial alone. The libraries are static.
set(slow clang)
set(CMAKE_Fortran_COMPILER flang-new-19)
set(toolchain -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_Fortran_COMPILER=flang-new-19)
set(cxx_program ${here}/programs/kernels.cpp)
set(kokkos ${deps}/kokkos-serial/usr)
list(REMOVE_ITEM parts BLOCK MPI)
add_variant(clang_serial KOKKOS ${kokkos} PARTS ${parts}
            OPTIONS -DKokkos_DIR=${kokkos}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/Kokkos ${unoptimised})
if("FORTRAN" IN_LIST parts)
  add_consumer_test(clang_serial.fortran_arrays "${PROJECT_SOURCE_DIR}/tests/fortran/solve_test.f90" -DCOMPONENT=fortran
                    -DMORE_SOURCES=${PROJECT_SOURCE_DIR}/tests/fortran/checks.f90
                    -DCMAKE_PREFIX_PATH=${CMAKE_CURRENT_BINARY_DIR}/clang_serial.prefix NEEDS clang_serial.installed)
endif()

# Arm, under an emulator. From -O2 on GCC fuses multiplications with additions there, as it does in a release.
set(slow arm)
set(toolchain --toolchain ${PROJECT_SOURCE_DIR}/cmake/toolchains/aarch64-linux-gnu.cmake)
add_variant(arm OPTIONS -DKokkos_DIR=${deps}/kokkos-arm/lib/cmake/Kokkos -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O2 ${warnings})
