# Leaves in Kokkos_DIR where CMake finds Kokkos on this machine, if anywhere.
cmake_minimum_required(VERSION 3.21)
project(KokkosProbe LANGUAGES CXX)
find_package(Kokkos CONFIG QUIET)
