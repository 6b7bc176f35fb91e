tercet_add_library(core tercet/status.cpp tercet/detail/arguments.cpp)
target_link_libraries(tercet_core PUBLIC Kokkos::kokkos)
