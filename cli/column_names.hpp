/// \file
/// What the names in a header mean to `tercet solve`.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "reader/table_file.hpp"

namespace cli {

/// Columns of a file, from 0.
struct SystemColumns {
  std::array<std::size_t, 3> diagonals{};  ///< Lower, main and upper.
  std::vector<std::size_t> right_sides;
};

/// Whether `name` may be that of a diagonal or a right side.
bool is_known_name(std::string_view name);

/// The same, or that of an index or a position.
bool is_name_beside_right_sides(std::string_view name);

/// The columns of a system, by the header of `outline`. Notes those that it leaves out. Throws BadInput.
SystemColumns match_system(const Outline& outline, bool has_right_sides, Notes& notes);

/// The same for a file of right sides alone.
std::vector<std::size_t> match_right_sides(const Outline& outline, Notes& notes);

}  // namespace cli
