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

static tercet_code solve_a_long_line(void) {
  enum { rows = 100000 };
  double* x = NULL;
  tercet_code code = tercet_allocate(tercet_host(), rows * sizeof *x, (void**)&x);
  if (code != TERCET_OK) return code;
  for (int i = 0; i < rows; ++i) x[i] = 6;
  const tercet_array line = TERCET_ARRAY(x, rows);
  code = tercet_solve(tercet_host(), tercet_periodic(tercet_toeplitz(1, 4, 1)), line, line, 0, 0);
  for (int i = 0; i < rows; ++i) CHECK(fabs(x[i] - 1) < 1e-15);
  tercet_free(tercet_host(), x);
  return code;
}

static void* solve_a_long_line_on_a_thread(void* unused) {
  CHECK(solve_a_long_line() == TERCET_OK);
  return unused;
}

static void on_several_threads(void) {
  CHECK(tercet_initialize() == TERCET_OK);
  pthread_t threads[3];
  for (int k = 0; k < 3; ++k)
    CHECK(pthread_create(&threads[k], NULL, solve_a_long_line_on_a_thread, NULL) == 0);
  solve_a_long_line_on_a_thread(NULL);
  for (int k = 0; k < 3; ++k) CHECK(pthread_join(threads[k], NULL) == 0);
#pragma omp parallel num_threads(3)
  solve_a_long_line_on_a_thread(NULL);
}

// The child ends by `exit`, and so runs what the parent has left for that.
static void solve_in_a_child(void) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    solve_by_lapack_name();
    CHECK(solve_a_long_line() == TERCET_OK);
    tercet_plan_destroy(kept);
    exit(0);  // NOLINT(concurrency-mt-unsafe): a child has one thread.
  }
  int outcome = -1;
  CHECK(waitpid(child, &outcome, 0) == child && outcome == 0);
}

static void after_a_fork(void) {
  solve_in_a_child();
  // OpenMP now has threads, which a child that starts Kokkos would wait for.
  int threads = 0;
#pragma omp parallel reduction(+ : threads)
  ++threads;
  CHECK(threads > 0);
  solve_in_a_child();
  solve_by_lapack_name();
  keep_a_plan();
  solve_in_a_child();
}

// `threads` is the program's own setting. The environment may give Kokkos another.
static void with_openmp_set_to(int threads) {
#ifdef _OPENMP
  omp_set_num_threads(threads);
  omp_set_dynamic(threads < 512);
  solve_by_lapack_name();
  CHECK(solve_a_long_line() == TERCET_OK);
  CHECK(omp_get_max_threads() == threads && omp_get_dynamic() == (threads < 512));
  CHECK(tercet_finalize() == TERCET_OK);
  CHECK(omp_get_max_threads() == threads && omp_get_dynamic() == (threads < 512));
#else
  (void)threads;
#endif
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
  } else if (strcmp(argv[1], "solves_on_several_threads") == 0) {
    on_several_threads();
  } else if (strcmp(argv[1], "keeps_the_programs_openmp_settings") == 0) {
    with_openmp_set_to(7);
  } else if (strcmp(argv[1], "refuses_a_bad_count_of_threads") == 0) {
    solve_by_lapack_name();
    CHECK(solve_one() == TERCET_RUNTIME_ERROR);
    CHECK(strstr(tercet_last_status()->message, "KOKKOS_NUM_THREADS") != NULL);
  } else if (strcmp(argv[1], "starts_with_600_threads") == 0) {
    with_openmp_set_to(600);
  } else {
    CHECK(strcmp(argv[1], "waits_for_the_end_of_a_parallel_region") == 0);
    in_a_parallel_region();
  }
  return 0;
}
