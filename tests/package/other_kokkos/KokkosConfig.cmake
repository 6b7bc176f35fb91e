# Passes for an installation of another Kokkos than Tercet's. Nothing can be built with it.
add_library(Kokkos::kokkos INTERFACE IMPORTED)
set(Kokkos_VERSION 9.9.9)
set(Kokkos_DEVICES SERIAL)
