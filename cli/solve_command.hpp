#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "reader/input.hpp"

namespace cli {

/// The arguments of `tercet solve`, as typed.
struct SolveArguments {
  std::optional<std::string> toeplitz;
  std::optional<std::string> first;
  std::optional<std::string> last;
  std::string file;
  std::optional<std::string> separator;
  std::optional<std::string> decimal;
  std::size_t max_size = ReadOptions().max_bytes;
  std::optional<std::string> out;
  std::string space = "device";
  std::string precision = "double";
  bool periodic = false;
  bool json = false;
};

/// Reads, solves and prints. Returns whether the system was solved. Throws BadInput.
bool run_solve(const SolveArguments& arguments);

}  // namespace cli
