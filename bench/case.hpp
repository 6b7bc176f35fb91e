/// \file
/// What a case asks for, what it finds, and how the two are reported.
#pragma once

#include <tercet/options.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "grid.hpp"

namespace bench {

/// What a case is meant to reach; 0 sets no target.
struct Targets {
  double most_copies = 0;
  double goal_copies = 0;  ///< A second level, beyond the target.
  double most_workspace_percent = 0;
  /// By the name of a peer or of its family, or "fastest". Those of peers that did not run are not judged.
  std::map<std::string, double> least_speedups;
};

struct Case {
  explicit Case(const Grid& shape, double most_copies = 0) : grid(shape) {
    targets.most_copies = most_copies;
  }

  Grid grid;
  Targets targets;
  tercet::Options options;
  bool has_peers = false;
  bool in_place = false;
  Index offset = 0;  ///< Of Tercet's arrays from an aligned address, in scalars.
};

/// Times are medians.
struct Outcome {
  struct Peer {
    std::string name;
    std::string family;
    double seconds;
  };

  /// Of the time and the workspace for each row, at ten times the size.
  struct Growth {
    double time = 0;
    double workspace = 0;
  };

  double seconds = 0;
  double copy_seconds = 0;
  std::size_t rounds = 0;
  double backward_error = 0;
  const char* method = nullptr;  ///< Null if there is no plan, and so no workspace.
  double workspace_percent = 0;
  Growth growth;
  std::vector<Peer> peers;
  std::vector<std::string> absences;     ///< Why some peers did not run.
  std::vector<std::string> wrong_peers;  ///< These are not among `peers`.
};

/// Registers `run(test)`, which throws if Tercet's answer is wrong. It outlives Kokkos, so it must hold no
/// Views.
void add_case(const std::string& name, const Case& test, const std::function<Outcome(const Case&)>& run);

/// "1000" for one line, "cube256/axis0" for a field.
std::string name_of(const Grid& grid);

}  // namespace bench
