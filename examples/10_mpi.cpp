// Implicit diffusion along an axis of a periodic field that is cut between ranks. Start it with mpiexec, or
// alone.
#include <mpi.h>
#include <tercet/mpi.hpp>
#include <tercet/tercet.hpp>

#include <cmath>
#include <iostream>

namespace {

// Whatever holds a communicator must be gone before MPI_Finalize.
bool diffuse(int rank, int size) {
  const Kokkos::DefaultExecutionSpace exec;
  const tercet::mpi::Distributed ranks(MPI_COMM_WORLD, exec);

  constexpr int n = 64;
  const int begin = n * rank / size;
  const int rows = (n * (rank + 1) / size) - begin;
  const double wave = 2 * std::acos(-1.0) / n;
  const Kokkos::View<double***> slab("slab", rows, n, n);
  const auto host = Kokkos::create_mirror_view(slab);
  const auto for_cells = [&](const auto& visit) {
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < n; ++j)
        for (int k = 0; k < n; ++k) visit(host(i, j, k), std::cos(wave * (begin + i + j + k)));
  };
  for_cells([](double& cell, double start) { cell = start; });
  Kokkos::deep_copy(slab, host);

  const double r = 50;                                                 // time step / cell width²
  const auto step = tercet::Toeplitz(-r, 1 + (2 * r), -r).periodic();  // the matrix of a whole line
  tercet::Plan plan(ranks, step, slab, tercet::Axis{0});
  plan.solve(slab);
  if (const tercet::Status status = plan.status(); !status) {  // the same on every rank
    if (rank == 0) std::cerr << to_string(status) << '\n';
    return false;
  }

  Kokkos::deep_copy(host, slab);
  const double damping = 1 + (4 * r * std::pow(std::sin(wave / 2), 2));
  double error = 0;
  for_cells([&](double cell, double start) { error = std::fmax(error, std::abs(cell - (start / damping))); });
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) std::cout << "the wave is off by " << error << " on " << size << " rank(s)\n";
  return error < 1e-13;
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  int size = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  Kokkos::initialize(argc, argv);
  const bool is_right = diffuse(rank, size);
  Kokkos::finalize();
  MPI_Finalize();
  return is_right ? 0 : 1;
}
