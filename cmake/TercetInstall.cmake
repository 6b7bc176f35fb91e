include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Tercet)
configure_package_config_file(cmake/TercetConfig.cmake.in TercetConfig.cmake INSTALL_DESTINATION ${package_dir})
# A program written against one release works with every later one.
write_basic_package_version_file(TercetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(EXPORT TercetTargets NAMESPACE Tercet:: DESTINATION ${package_dir})
install(FILES cmake/TercetKokkos.cmake ${PROJECT_BINARY_DIR}/TercetConfig.cmake
              ${PROJECT_BINARY_DIR}/TercetConfigVersion.cmake DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)
