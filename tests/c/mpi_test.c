// Lines that are cut between three ranks, of which the middle one has a single row.
#include "check.h"

#include <tercet/tercet_mpi.h>

#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { lines = 5, rows = 40 };

static double known(int line, int row) { return row < 0 || row >= rows ? 0 : sin(line + (0.7 * row)); }

struct Piece {
  const tercet_space* ranks;
  int first;
  int count;
  void* memory;
};

static void fill(struct Piece piece) {
  double b[lines * rows];
  for (int k = 0; k < lines * piece.count; ++k) {
    const int line = k / piece.count;
    const int row = piece.first + (k % piece.count);
    b[k] = known(line, row - 1) + (4 * known(line, row)) - (2 * known(line, row + 1));
  }
  CHECK(tercet_upload(piece.ranks, piece.memory, b, sizeof(double) * lines * piece.count) == TERCET_OK);
}

static void check_solution(struct Piece piece) {
  double x[lines * rows];
  CHECK(tercet_download(piece.ranks, x, piece.memory, sizeof(double) * lines * piece.count) == TERCET_OK);
  for (int k = 0; k < lines * piece.count; ++k)
    CHECK(fabs(x[k] - known(k / piece.count, piece.first + (k % piece.count))) < 1e-14);
}

static void test(const tercet_space* local, int rank) {
  const int cuts[] = {0, 22, 23, rows};
  tercet_space* ranks = tercet_distributed(MPI_COMM_WORLD, local);
  struct Piece piece = {ranks, cuts[rank], cuts[rank + 1] - cuts[rank], NULL};
  CHECK(tercet_allocate(ranks, sizeof(double) * lines * rows, &piece.memory) == TERCET_OK);
  const tercet_array x = TERCET_ARRAY((double*)piece.memory, lines, piece.count);
  const tercet_matrix toeplitz = tercet_toeplitz(1, 4, -2);

  fill(piece);
  CHECK(tercet_solve(ranks, toeplitz, x, x, 1, 0) == TERCET_OK);
  check_solution(piece);

  // One rank's mistake is every rank's code, and leaves none waiting.
  tercet_plan* plan = NULL;
  CHECK(tercet_plan_create(ranks, toeplitz, x, rank == 2 ? 7 : 1, 0, &plan) == TERCET_INVALID_ARGUMENT);
  CHECK(rank == 2 || strstr(tercet_last_status()->message, "on rank 2, the axis") != NULL);
  CHECK(tercet_plan_create(ranks, rank == 1 ? tercet_dominant(toeplitz) : toeplitz, x, 1, 0, &plan) ==
        TERCET_INVALID_ARGUMENT);
  CHECK(tercet_plan_create(ranks, toeplitz, x, 1, 0, &plan) == TERCET_OK);
  tercet_array wrong = x;
  if (rank == 0) wrong.type = TERCET_FLOAT;
  CHECK(tercet_plan_solve(plan, x, wrong) == TERCET_INVALID_ARGUMENT);

  const tercet_array one = tercet_constant(1);
  const tercet_array minus_two = tercet_constant(-2);
  CHECK(tercet_plan_update(plan, tercet_tridiagonal(one, tercet_constant(rank == 1 ? NAN : 4), minus_two)) ==
        TERCET_OK);
  fill(piece);
  CHECK(tercet_plan_solve(plan, x, x) == TERCET_NON_FINITE_MATRIX);
  CHECK(tercet_last_status()->row == 22 && tercet_last_status()->failed_lines == lines);

  CHECK(tercet_plan_update(plan, tercet_tridiagonal(one, tercet_constant(4), minus_two)) == TERCET_OK);
  tercet_distributed_destroy(ranks);
  piece.ranks = local;
  CHECK(tercet_plan_solve(plan, x, x) == TERCET_OK);
  check_solution(piece);
  tercet_plan_destroy(plan);
  tercet_free(local, piece.memory);
}

static void is_refused_in_a_child(void) {
  tercet_space* ranks = tercet_distributed(MPI_COMM_WORLD, tercet_host());
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    double piece[] = {6, 6};
    const tercet_array x = TERCET_ARRAY(piece, 2);
    const tercet_code code = tercet_solve(ranks, tercet_toeplitz(1, 4, 1), x, x, 0, 0);
    tercet_distributed_destroy(ranks);
    _Exit(code == TERCET_RUNTIME_ERROR ? 0 : 1);
  }
  int outcome = -1;
  CHECK(waitpid(child, &outcome, 0) == child && outcome == 0);
  tercet_distributed_destroy(ranks);
}

int main(int argc, char** argv) {
  CHECK(tercet_distributed(MPI_COMM_WORLD, tercet_host()) == NULL);
  CHECK(strstr(tercet_last_status()->message, "MPI is not running") != NULL);

  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  CHECK(size == 3);
  CHECK(tercet_distributed(MPI_COMM_NULL, tercet_host()) == NULL);
  CHECK(tercet_distributed(MPI_COMM_WORLD, NULL) == NULL);
  test(tercet_host(), rank);
  test(tercet_device(), rank);
  is_refused_in_a_child();
  MPI_Finalize();
  return 0;
}
