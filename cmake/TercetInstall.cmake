include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Tercet)
if(tercet_bundled_kokkos)
  set(kokkos_hint "\${CMAKE_CURRENT_LIST_DIR}/../../tercet/kokkos/lib/cmake/Kokkos")
  # An installed Tercet needs no Kokkos Kernels.
  install(DIRECTORY ${tercet_bundled_kokkos}/include ${tercet_bundled_kokkos}/lib
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/tercet/kokkos
          REGEX "/(Kokkos(Batched|Blas|Graph|Kernels|Sparse)|libkokkoskernels|generated_spec)[^/]*$" EXCLUDE)
else()
  set(kokkos_hint ${Kokkos_DIR})
endif()
if(Kokkos_DEVICES)
  string(JOIN " " kokkos_description ${Kokkos_VERSION} ${Kokkos_DEVICES})
endif()
configure_package_config_file(cmake/TercetConfig.cmake.in TercetConfig.cmake INSTALL_DESTINATION ${package_dir})
# A program written against one release works with every later one.
write_basic_package_version_file(TercetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(EXPORT TercetTargets NAMESPACE Tercet:: DESTINATION ${package_dir})
install(FILES cmake/TercetKokkos.cmake ${PROJECT_BINARY_DIR}/TercetConfig.cmake
              ${PROJECT_BINARY_DIR}/TercetConfigVersion.cmake DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)
