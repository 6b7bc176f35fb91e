#include "bvp/files.hpp"

#include <algorithm>
#include <utility>

#include "bad_input.hpp"
#include "read_samples.hpp"
#include "write_table.hpp"

namespace cli {
namespace {

std::string range_of(double a, double b) { return "from " + digits_of(a) + " to " + digits_of(b); }

void add_columns(const std::string& more, std::string& columns) {
  columns += (columns.empty() ? "" : "; ") + more;
}

/// Mends ends that rounding has left just short of `interval`.
void stretch(std::vector<double>& x, Interval interval) {
  if (interval.are_alike(x.front(), interval.a)) x.front() = std::min(x.front(), interval.a);
  if (interval.are_alike(x.back(), interval.b)) x.back() = std::max(x.back(), interval.b);
}

}  // namespace

tercet::bvp::Table read_coefficient(const std::string& path, const std::string& name, Interval interval,
                                    ReadOptions options, Notes& notes, std::string& columns) {
  options.precision = Precision::float64;
  Input input = load(path, options);
  const std::string file = input.name;
  Samples samples = read_function(std::move(input), name, notes);
  add_columns("x, " + name + " = " + samples.x_label + ", " + samples.labels.front() + " of " + file,
              columns);
  tercet::bvp::Table table{std::move(samples.x.values), std::move(samples.y.values)};
  if (table.x.front() > table.x.back()) {
    std::reverse(table.x.begin(), table.x.end());
    std::reverse(table.values.begin(), table.values.end());
  }
  stretch(table.x, interval);
  if (table.x.front() <= interval.a && table.x.back() >= interval.b) return table;
  throw BadInput(file, {},
                 "the table " + name + " goes " + range_of(table.x.front(), table.x.back()) + " in " +
                     samples.x_label + ", which does not cover the interval " +
                     range_of(interval.a, interval.b));
}

std::vector<double> read_grid(const std::string& path, std::optional<Interval> interval, ReadOptions options,
                              Notes& notes, std::string& columns) {
  options.precision = Precision::float64;
  Input input = load(path, options);
  const std::string file = input.name;
  Samples samples = read_positions(std::move(input), notes);
  add_columns("grid = " + samples.x_label + " of " + file, columns);
  std::vector<double> nodes = std::move(samples.x.values);
  if (nodes.front() > nodes.back()) std::reverse(nodes.begin(), nodes.end());
  if (!interval) return nodes;
  if (!interval->are_alike(nodes.front(), interval->a) || !interval->are_alike(nodes.back(), interval->b)) {
    throw BadInput(file, {},
                   "the grid goes " + range_of(nodes.front(), nodes.back()) + ", but --on " +
                       range_of(interval->a, interval->b) + "; make them agree, or leave out --on");
  }
  nodes.front() = interval->a;
  nodes.back() = interval->b;
  return nodes;
}

}  // namespace cli
