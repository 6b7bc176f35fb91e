/// \file
/// Calls `serial::solve` and `team::solve` from a kernel, for tests that are free of Kokkos.
#pragma once

#include <tercet/status.hpp>

#include <optional>
#include <utility>

#include "support/lines.hpp"
#include "support/systems.hpp"

namespace test::in_kernel {

/// Stands for a `tercet::Tridiagonal` of Views.
struct Matrix {
  Matrix(Line below, Line middle, Line above)
      : lower(std::move(below)), centre(std::move(middle)), upper(std::move(above)) {}

  Line lower;
  Line centre;
  Line upper;
  bool is_periodic = false;
  bool is_dominant = false;
  Complex shift;
  // Each of these costs compile time, so they are for one thread and doubles only.
  bool are_sums = false;
  bool is_transposed = false;
  std::optional<std::pair<int, int>> rows;
};

struct Crew {
  int threads = 0;  ///< 0 for `serial::solve`. Cut to what the machine has.
  int lanes = 1;
  int level = 0;
  int sides_with_room = 1;  ///< As given to the query for the workspace.
};

struct Outcome {
  tercet::Status status;
  Lines x;
};

/// The line and the workspace are strided, and the workspace is no longer than its query says. Expects the
/// gaps to stay as they were, and all threads to get the same status.
Outcome solve(const Matrix& matrix, const Lines& b, Type type, const Crew& crew = {});

/// One thread solves, in complex doubles, with a `tercet::Toeplitz` that the host made.
Outcome solve(const System& system, const Lines& b);

}  // namespace test::in_kernel
