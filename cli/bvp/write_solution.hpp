/// \file
/// The table x, u, u'.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <vector>

#include "bvp/profile.hpp"
#include "table.hpp"

namespace cli {

enum class Format : std::uint8_t { text, csv, npy };

/// A row for each node, made and written a few at a time. Stops when `out` fails. `report` is told the part
/// that is done, from 0 to 1. Throws BadInput at a number that is too large for a float, if that is asked
/// for.
void write_solution(const Profile& u, Format format, Precision precision, std::ostream& out,
                    const std::function<void(double done)>& report);

/// A row of text for each of `points`. Throws as `write_solution` does.
void write_points(const Profile& u, const std::vector<double>& points, Precision precision,
                  std::ostream& out);

}  // namespace cli
