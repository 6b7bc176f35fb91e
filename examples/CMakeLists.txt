foreach(example 01_heat_steps 02_recurrences 03_monoid_scan 04_field_lines 05_poisson_modes 06_stretched_grid
                07_ocean_columns 09_hybrid 11_reductions 12_top_k 13_quadrature 14_formulas
                15_symbolic_regression 16_boundary_layer 17_bratu_sweep)
  add_executable(example_${example} ${example}.cpp)
  tercet_target_settings(example_${example})
  target_link_libraries(example_${example} PRIVATE Tercet::tercet)
endforeach()

if(TERCET_BUILD_BLOCK)
  add_executable(example_08_reaction_diffusion 08_reaction_diffusion.cpp)
  tercet_target_settings(example_08_reaction_diffusion)
  target_link_libraries(example_08_reaction_diffusion PRIVATE Tercet::block)
endif()

if(TERCET_BUILD_MPI)
  add_executable(example_10_mpi 10_mpi.cpp)
  tercet_target_settings(example_10_mpi)
  target_link_libraries(example_10_mpi PRIVATE Tercet::mpi)
endif()
