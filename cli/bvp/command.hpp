#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common_arguments.hpp"

namespace cli {

/// The arguments of `tercet bvp`, as typed.
struct BvpArguments {
  CommonArguments common;
  bool is_space_given = false;
  std::string ode;
  std::optional<std::string> on;
  std::optional<std::string> left;
  std::optional<std::string> right;
  bool periodic = false;
  std::vector<std::string> set;
  std::vector<std::string> tables;
  std::optional<std::string> breaks;
  std::optional<std::string> guess;

  std::optional<std::string> tolerance;
  std::optional<std::string> max_nodes;
  std::optional<std::string> check_points;
  std::optional<std::string> intervals;
  std::optional<std::string> grid;
  std::optional<std::string> order;
  bool raw = false;

  std::optional<std::string> exact;
  std::optional<std::string> at;
  std::optional<std::string> plot;
};

/// Solves a boundary-value problem, and prints. Returns whether it succeeded. Throws BadInput.
bool run(const BvpArguments& arguments);

}  // namespace cli
