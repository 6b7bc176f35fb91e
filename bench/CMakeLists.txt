find_package(benchmark REQUIRED)
find_package(LAPACK REQUIRED)

add_executable(tercet_bench main.cpp solve_bench.cpp)
tercet_target_settings(tercet_bench)
target_link_libraries(tercet_bench PRIVATE tercet_paper_problems benchmark::benchmark LAPACK::LAPACK)

if("CUDA" IN_LIST Kokkos_DEVICES)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(tercet_bench PRIVATE CUDA::cusparse)
endif()
