/// \file
/// The files of --table and --grid. They are read in double whatever `options` says, and x is made to rise.
/// Each reader adds to `columns` which ones it used, for the summary.
#pragma once

#include <tercet/bvp/formulas.hpp>

#include <optional>
#include <string>
#include <vector>

#include "bvp/interval.hpp"
#include "reader/input.hpp"

namespace cli {

/// Throws BadInput, also unless the samples cover `interval`.
tercet::bvp::Table read_coefficient(const std::string& path, const std::string& name, Interval interval,
                                    ReadOptions options, Notes& notes, std::string& columns);

/// Throws BadInput, also unless the nodes begin and end with `interval`, if there is one.
std::vector<double> read_grid(const std::string& path, std::optional<Interval> interval, ReadOptions options,
                              Notes& notes, std::string& columns);

}  // namespace cli
