#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "table.hpp"

namespace cli {

struct ToeplitzEntries {
  std::array<double, 3> interior{};
  std::optional<std::array<double, 2>> first;
  std::optional<std::array<double, 2>> last;
  bool periodic = false;
};

struct TridiagonalEntries {
  Table diagonals;  ///< The columns lower, diag and upper.
  bool periodic = false;
};

using MatrixEntries = std::variant<ToeplitzEntries, TridiagonalEntries>;

enum class Space : std::uint8_t { host, device, hybrid };

struct Report {
  bool solved;
  std::string status;   ///< "ok", or the name of the cause.
  std::string message;  ///< The same in words.
  std::int64_t row;     ///< The row at fault, counted from 0, or -1.
  std::string space;    ///< The name of the execution space, or those of both with a + between.
  std::string method;   ///< The name of the method.
  double seconds;       ///< For the plan and the solve, without reading and writing.
  std::size_t workspace_bytes;
  std::optional<double> device_share;  ///< The part of the values that the device solved, in a hybrid.
};

/// Replaces each column of `table` with its solution, unless one fails. Starts and stops Kokkos.
Report solve_table(const MatrixEntries& entries, Space space, Table& table);

}  // namespace cli
