/// \file
/// The list of cases for one line of a `tercet::Toeplitz`.
#include <Kokkos_Core.hpp>

#include <string>
#include <type_traits>

#include "lists.hpp"
#include "matrices.hpp"
#include "runs.hpp"

namespace bench {
namespace {

/// What a case is meant to reach; 0 sets no target.
struct Aims {
  double most_copies = 0;
  double least_speedup = 0;
  double most_workspace_percent = 0;
  double goal_copies = 0;
};

template <class Exec, class Scalar = double>
void add_line(const std::string& space, const Named& matrix, Index rows, bool in_place, const Aims& aims) {
  constexpr bool is_double = std::is_same_v<Scalar, double>;
  Case test(Grid::line(rows));
  test.targets = {aims.most_copies,
                  aims.goal_copies,
                  aims.most_workspace_percent,
                  {{is_host<Exec> ? "dpttrs" : "gtsv2_nopivot", aims.least_speedup}}};
  test.has_peers = true;
  test.in_place = in_place;
  add_case(space + (is_double ? "/double/" : "/float/") + matrix.name + "/" + std::to_string(rows) +
               (in_place ? "/in_place" : "/out_of_place"),
           test,
           [matrix](const Case& given) { return run_toeplitz<Exec, Scalar>(given, matrix.entries, false); });
}

/// Lines far beyond the cache, with the targets for (1, 4, 1) out of place and in place, and for the paper's
/// matrix.
template <class Exec>
void add_long_lines(const char* space, Aims apart, Aims in_place, Aims paper) {
  constexpr Index rows = many_rows<Exec>;
  apart.goal_copies = in_place.goal_copies = goals<Exec>.dominant_line;
  paper.goal_copies = goals<Exec>.paper_line;
  add_line<Exec>(space, dominant, rows, false, apart);
  add_line<Exec>(space, dominant, rows, true, in_place);
  add_line<Exec>(space, poisson, rows, false, paper);
  add_line<Exec>(space, poisson, rows, true, paper);
  add_line<Exec, float>(space, dominant, rows, false, {});
  add_line<Exec, float>(space, poisson, rows, false, {});
}

}  // namespace

void register_solves() {
  add_long_lines<Host>("host", {1.25, 5, 5}, {1.25, 5, 5}, {1.9, 0, 5});
#ifdef KOKKOS_ENABLE_SERIAL
  for (const Named& matrix : {dominant, poisson}) {
    add_line<Kokkos::Serial>("serial", matrix, 1 << 14, false, {0, 4});
    add_line<Kokkos::Serial>("serial", matrix, 100, false, {0, 1});
  }
#endif
  add_line<Host>("host", dominant, 100, false, {0, 1});
#ifdef KOKKOS_ENABLE_CUDA
  add_long_lines<Kokkos::Cuda>("device", {1.1, 14, 5}, {1.2, 14, 5}, {1.7, 0, 5});
  for (const Named& matrix : {dominant, poisson})
    add_line<Kokkos::Cuda>("device", matrix, 1 << 14, false, {});
#endif
}

}  // namespace bench
