// A C program that knows nothing of Kokkos. Kokkos starts once in a process, so the argument picks one story.
#include "check.h"

#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

static tercet_code solve_one(void) {
  float complex x[] = {8};
  const tercet_code code =
      tercet_solve(tercet_host(), tercet_toeplitz(1, 4 * I, 1), TERCET_ARRAY(x, 1), TERCET_ARRAY(x, 1), 0, 0);
  CHECK(cabsf(x[0] - (code == TERCET_OK ? -2 * I : 8)) < 1e-6F);
  return code;
}

static void solve_for_ones(int rows, int columns) {
  const int values = rows * columns;
  double* const d = calloc((2 * rows) + values, sizeof *d);
  CHECK(d != NULL);
  double* const e = d + rows;
  double* const b = e + rows;
  for (int i = 0; i < rows; ++i) d[i] = 4, e[i] = 1;
  for (int k = 0; k < values; ++k) b[k] = k % rows == 0 || k % rows == rows - 1 ? 5 : 6;
  int info = -1;
  tercet_dptsv(&rows, &columns, d, e, b, &rows, &info);
  CHECK(info == 0);
  for (int k = 0; k < values; ++k) CHECK(fabs(b[k] - 1) < 1e-15);
  free(d);
}

// Where threads can be had, they share the rows of the first through a plan, and the columns of the second.
static void solve_by_lapack_name(void) {
  solve_for_ones(120000, 2);
  solve_for_ones(600, 400);
}

static tercet_plan* kept;

static void keep_a_plan(void) {
  CHECK(tercet_plan_create(tercet_device(), tercet_toeplitz(-1, 2, -1),
                           TERCET_ARRAY((double*)NULL, 100000, 3), 0, 0, &kept) == TERCET_OK);
}

static void use_and_destroy_too_late(void) {
  CHECK(tercet_plan_wait(kept) == TERCET_RUNTIME_ERROR);
  CHECK(strstr(tercet_last_status()->message, "Kokkos has been finalised") != NULL);
  tercet_plan_destroy(kept);
  solve_by_lapack_name();
}

static void* solve_on_a_thread(void* unused) {
  CHECK(solve_one() == TERCET_OK);
  return unused;
}

static void in_a_parallel_region(void) {
  int refusals = 0;
#pragma omp parallel num_threads(3) reduction(+ : refusals)
  {
    solve_by_lapack_name();
    refusals += tercet_initialize() == TERCET_RUNTIME_ERROR;
  }
  CHECK(refusals == 3);
#pragma omp parallel num_threads(1)
  {
    solve_by_lapack_name();
    CHECK(tercet_initialize() == TERCET_RUNTIME_ERROR);
  }
  CHECK(solve_one() == TERCET_OK);
#pragma omp parallel num_threads(3)
  solve_by_lapack_name();
}

static void with_fewer_threads_than_at_the_start(void) {
  CHECK(tercet_initialize() == TERCET_OK);
#ifdef _OPENMP
  omp_set_dynamic(1);
  solve_by_lapack_name();
  omp_set_dynamic(0);
  omp_set_max_active_levels(0);
#endif
  solve_by_lapack_name();
}

static void after_a_fork(void) {
  solve_by_lapack_name();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    solve_by_lapack_name();
    _Exit(0);
  }
  int outcome = -1;
  CHECK(waitpid(child, &outcome, 0) == child && outcome == 0);
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  if (strcmp(argv[1], "starts_and_ends_by_itself") == 0) {
    CHECK(tercet_finalize() == TERCET_OK);
    CHECK(solve_one() == TERCET_OK);
    CHECK(tercet_initialize() == TERCET_OK);
    solve_by_lapack_name();
    keep_a_plan();
  } else if (strcmp(argv[1], "is_refused_after_the_end") == 0) {
    keep_a_plan();
    CHECK(tercet_finalize() == TERCET_OK);
    CHECK(tercet_finalize() == TERCET_OK);
    CHECK(solve_one() == TERCET_RUNTIME_ERROR);
    use_and_destroy_too_late();
  } else if (strcmp(argv[1], "cleans_up_at_exit") == 0) {
    CHECK(atexit(use_and_destroy_too_late) == 0);
    keep_a_plan();
  } else if (strcmp(argv[1], "starts_on_another_thread") == 0) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, solve_on_a_thread, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    solve_by_lapack_name();
    CHECK(tercet_finalize() == TERCET_RUNTIME_ERROR);
  } else if (strcmp(argv[1], "solves_with_fewer_threads") == 0) {
    with_fewer_threads_than_at_the_start();
  } else if (strcmp(argv[1], "solves_after_a_fork") == 0) {
    after_a_fork();
  } else {
    CHECK(strcmp(argv[1], "waits_for_the_end_of_a_parallel_region") == 0);
    in_a_parallel_region();
  }
  return 0;
}
