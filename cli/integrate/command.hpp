#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common_arguments.hpp"

namespace cli {

/// The arguments of `tercet integrate`, as typed.
struct IntegrateArguments {
  CommonArguments common;
  std::optional<std::string> on;
  std::optional<std::string> rule;
  std::vector<std::string> set;

  std::optional<std::string> formula;
  std::optional<std::string> intervals;
  std::optional<std::string> points;
  std::optional<std::string> tolerance;
  std::optional<std::string> breaks;
  std::optional<std::string> initial_points;

  std::optional<std::string> file;
  std::optional<std::string> step;
  std::optional<std::string> x;
  std::vector<std::string> y;
  bool cumulative = false;
};

/// Integrates a formula or samples, and prints. Returns whether it succeeded. Throws BadInput.
bool run(const IntegrateArguments& arguments);

}  // namespace cli
