// Solves (1, 4, 1) x = b on however many ranks there are, where b makes x all 1.
#include <tercet/tercet_mpi.h>

#include <math.h>
#include <stdio.h>

enum { rows = 100 };

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  double x[rows];
  for (int i = 0; i < rows; ++i) x[i] = 6;
  const int64_t extent = rows;
  const tercet_array line = tercet_array_of(TERCET_DOUBLE, x, 1, &extent);

  tercet_space* ranks = tercet_distributed(MPI_COMM_WORLD, tercet_host());
  int wrong = tercet_solve(ranks, tercet_periodic(tercet_toeplitz(1, 4, 1)), line, line, 0, 0) != TERCET_OK;
  puts(tercet_last_status()->message);
  for (int i = 0; i < rows; ++i) wrong |= !(fabs(x[i] - 1) < 1e-15);

  tercet_distributed_destroy(ranks);
  MPI_Finalize();
  return wrong;
}
