# Mends Kokkos::kokkos, for Tercet's build and its installed package.
# Debian's libtrilinos-kokkos-dev names an include folder that does not exist.
get_target_property(tercet_kokkos_imported Kokkos::kokkos IMPORTED)
get_target_property(tercet_kokkos_includes Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
if(tercet_kokkos_imported AND tercet_kokkos_includes AND Kokkos_INCLUDE_DIRS)
  list(GET tercet_kokkos_includes 0 tercet_kokkos_includes)
  if(NOT EXISTS "${tercet_kokkos_includes}")
    set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
  endif()
endif()
unset(tercet_kokkos_imported)
unset(tercet_kokkos_includes)
