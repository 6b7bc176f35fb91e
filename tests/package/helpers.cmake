set(here ${CMAKE_CURRENT_LIST_DIR})

# add_package_test(NAME [NEEDS fixture...] [MAKES fixture] [LABELS label...] COMMAND argument...) adds package.NAME.
# Where the variable `slow` names a group, the test has that label too, and exists only for `ctest -C Slow`.
function(add_package_test name)
  cmake_parse_arguments(test "" MAKES "NEEDS;LABELS;COMMAND" ${ARGN})
  if(slow)
    set(when CONFIGURATIONS Slow)
    list(APPEND test_LABELS slow ${slow})
  endif()
  add_test(NAME package.${name} ${when} COMMAND ${test_COMMAND})
  list(APPEND test_LABELS package packaging)
  set_tests_properties(package.${name} PROPERTIES LABELS "${test_LABELS}" SKIP_RETURN_CODE 77
                                                  FIXTURES_REQUIRED "${test_NEEDS}" FIXTURES_SETUP "${test_MAKES}")
endfunction()

# add_project_test(NAME FOLDER [RUN] [OPTIONS option...] ...) configures and builds the project in FOLDER with the
# options, and those in the variable `toolchain`. RUN runs its tests. The rest is as above.
function(add_project_test name folder)
  cmake_parse_arguments(project RUN MAKES "OPTIONS;NEEDS;LABELS" ${ARGN})
  set(mode only)
  if(project_RUN)
    set(mode run)
  endif()
  add_package_test(${name} NEEDS ${project_NEEDS} MAKES ${project_MAKES} LABELS ${project_LABELS}
                   COMMAND ${here}/scripts/build_project ${folder} ${CMAKE_CURRENT_BINARY_DIR}/${name} ${mode}
                           -G ${CMAKE_GENERATOR} ${toolchain} ${project_OPTIONS})
endfunction()

# add_consumer_test(NAME SOURCE ...) builds and runs SOURCE in a project that enables only the language of SOURCE.
function(add_consumer_test name source)
  set(language_of.c C)
  set(language_of.cpp CXX)
  set(language_of.f90 Fortran)
  cmake_path(GET source EXTENSION LAST_ONLY extension)
  add_project_test(${name} ${here}/consumer RUN OPTIONS -DSOURCE=${source} -DLANGUAGE=${language_of${extension}} ${ARGN})
endfunction()

# add_installation_tests(STEM BUILD [KOKKOS prefix] [NEEDS fixture] PARTS part...) installs BUILD, moves the installation
# to STEMprefix, and uses it there in every way that its parts allow. The names of the tests begin with STEM, and
# STEMinstalled is their fixture. Only the prefix of a Kokkos that is not bundled may be named in the installation.
function(add_installation_tests stem build)
  cmake_parse_arguments(the "" "KOKKOS;NEEDS" PARTS ${ARGN})
  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/${stem}prefix)
  set(installed NEEDS ${stem}installed)
  set(find ${installed} OPTIONS -DCMAKE_PREFIX_PATH=${prefix})
  set(by_pkg_config ${installed} COMMAND ${here}/scripts/link_by_pkg_config ${prefix})

  add_package_test(${stem}install NEEDS ${the_NEEDS} MAKES ${stem}installed
                   COMMAND ${here}/scripts/install_and_move ${PROJECT_SOURCE_DIR} ${build} ${prefix} ${the_KOKKOS})
  add_consumer_test(${stem}find_package ${cxx_program} ${find} ${without_mpi})
  if("CLI" IN_LIST the_PARTS)
    add_package_test(${stem}program ${installed} COMMAND ${here}/scripts/solve_p1 ${prefix}/bin/tercet)
  endif()
  if("BLOCK" IN_LIST the_PARTS)
    add_consumer_test(${stem}block ${examples}/08_reaction_diffusion.cpp ${find} -DCOMPONENT=block ${without_mpi})
  endif()
  if("C" IN_LIST the_PARTS)
    add_consumer_test(${stem}c ${c_program} ${find} -DCOMPONENT=c ${without_mpi})
    add_package_test(${stem}pkg_config.c ${by_pkg_config} tercet ${CMAKE_C_COMPILER} ${c_program})
  endif()
  if("FORTRAN" IN_LIST the_PARTS)
    add_consumer_test(${stem}fortran ${fortran_program} ${find} -DCOMPONENT=fortran ${without_mpi})
    add_package_test(${stem}pkg_config.fortran ${by_pkg_config} tercet-fortran ${CMAKE_Fortran_COMPILER} ${fortran_program})
  endif()
  if("MPI" IN_LIST the_PARTS)
    add_consumer_test(${stem}mpi ${examples}/10_mpi.cpp ${find} -DCOMPONENT=mpi LABELS mpi)
  endif()
  if("MPI" IN_LIST the_PARTS AND "C" IN_LIST the_PARTS)
    add_consumer_test(${stem}c_mpi ${here}/programs/ranks.c ${find} -DCOMPONENT=c_mpi LABELS mpi)
    add_package_test(${stem}pkg_config.mpi LABELS mpi ${by_pkg_config} tercet-mpi ${CMAKE_C_COMPILER} ${here}/programs/ranks.c)
  endif()
endfunction()

# add_cpack_test(NAME BUILD GENERATOR ...) needs a BUILD with the tercet program.
function(add_cpack_test name build generator)
  if(TERCET_BUILD_C)
    set(link ${CMAKE_C_COMPILER} ${c_program})
  endif()
  add_package_test(${name} ${ARGN} COMMAND ${here}/scripts/pack_and_unpack ${build} ${generator} ${link})
endfunction()
