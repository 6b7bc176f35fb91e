tercet_add_library(mpi tercet/detail/mpi/communicator.cpp tercet/detail/mpi/distributed_solver.cpp
                       tercet/detail/mpi/exchange.cpp tercet/detail/mpi/survey.cpp)
target_link_libraries(tercet_mpi PUBLIC Tercet::solver MPI::MPI_CXX)
