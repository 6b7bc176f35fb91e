tercet_add_library(core
  tercet/status.cpp
  tercet/detail/footprint.cpp
  tercet/detail/host_queue.cpp
  tercet/detail/lines.cpp
  tercet/detail/transfer.cpp
  tercet/detail/cpu/sums_dispatch.cpp
  tercet/detail/cpu/widest.cpp
  tercet/detail/fold/chunking.cpp
  tercet/detail/fold/shapes.cpp
  tercet/detail/hybrid/balance.cpp
  tercet/detail/hybrid/chunks.cpp
  tercet/detail/hybrid/conveyor.cpp
  tercet/detail/hybrid/sharing.cpp
  tercet/detail/hybrid/tandem.cpp)
tercet_add_cpu_kernels(core tercet/detail/cpu/sums.cpp)
target_link_libraries(tercet_core PUBLIC Kokkos::kokkos)
