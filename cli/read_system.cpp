#include "read_system.hpp"

#include <cstddef>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "bad_input.hpp"
#include "column_names.hpp"
#include "phrases.hpp"
#include "reader/table_file.hpp"

namespace cli {
namespace {

constexpr std::size_t diagonal_count = 3;

SystemColumns columns_by_position(const TableFile& file, Notes& notes) {
  const Outline& outline = file.outline();
  if (outline.columns <= diagonal_count) {
    static_cast<void>(file.read({}, notes));  // If only the first row is so short, that is the fault to name.
    throw BadInput(outline.file, {outline.line, outline.line > 0 ? outline.columns + 1 : 0},
                   "expected the columns lower, diag, upper and rhs but found " +
                       count_of(outline.columns, "column") +
                       "; a file of right sides alone needs --toeplitz");
  }
  SystemColumns columns{{0, 1, 2}, std::vector<std::size_t>(outline.columns - diagonal_count)};
  std::iota(columns.right_sides.begin(), columns.right_sides.end(), diagonal_count);
  return columns;
}

/// Whether `value(0)` to `value(count - 1)` are 0, 1, 2, ... or 1, 2, 3, ...
template <class Function>
bool counts_up(std::size_t count, Function value) {
  for (std::size_t k = 1; k < count; ++k) {
    if (value(k) != value(k - 1) + 1) return false;
  }
  return count >= 3 && (value(0) == 0 || value(0) == 1);
}

/// Notes the signs that a table with no header is not laid out as lower, diag, upper, rhs.
void doubt_positions(const Outline& outline, const Table& table, Notes& notes) {
  const auto note = [&](const std::string& message) {
    notes.push_back(located(outline.file, {outline.line, 1}, message));
  };
  const std::size_t rows = table.rows();
  const std::size_t skipped = table.at(0, 1) == 0 ? 1 : 0;  // pandas leaves the cell above its index empty.
  if (counts_up(table.columns - skipped, [&](std::size_t k) { return table.at(0, k + skipped); })) {
    note("taking this row as an equation, although it seems to number the columns; if it does, remove it");
  }
  if (table.columns > 4 && counts_up(rows, [&](std::size_t k) { return table.at(k, 0); })) {
    note("taking this column as lower, although it seems to number the rows; if it does, add a header");
  }
  if (rows == 4 && table.columns > 5) {
    note("taking the 4 rows as equations; if they are lower, diag, upper and rhs, transpose the table");
  }
}

void clear_corners(Table& diagonals, const std::string& file, Notes& notes) {
  double& top = diagonals.values.front();
  double& bottom = diagonals.values.back();
  if (top != 0 || bottom != 0) {
    notes.push_back(
        located(file, {}, "the first lower and the last upper entry are unused without --periodic"));
  }
  top = bottom = 0;
}

}  // namespace

System read_system(Input input, bool periodic, Notes& notes) {
  const auto file = open_table(
      std::move(input), {is_known_name, /*in_comments=*/diagonal_count, /*refuses_totals=*/false}, notes);
  const Outline& outline = file->outline();
  const SystemColumns columns =
      outline.names.empty() ? columns_by_position(*file, notes) : match_system(outline, notes);

  const auto [lower, diag, upper] = columns.diagonals;
  std::vector<Pick> picks{{lower, !periodic, false}, {diag, false, false}, {upper, false, !periodic}};
  for (const Pick& right_side : pick_each(columns.right_sides)) picks.push_back(right_side);
  Table table = file->read(picks, notes);
  if (outline.names.empty()) doubt_positions(outline, table, notes);

  Table diagonals = table.take_first_columns(diagonal_count);
  if (!periodic) clear_corners(diagonals, outline.file, notes);
  return {std::move(diagonals), std::move(table)};
}

Table read_right_sides(Input input, Notes& notes) {
  const auto file =
      open_table(std::move(input), {is_known_name, /*in_comments=*/0, /*refuses_totals=*/false}, notes);
  const Outline& outline = file->outline();
  if (outline.names.empty()) return file->read(pick_first(outline.columns), notes);
  return file->read(pick_each(match_right_sides(outline, notes)), notes);
}

}  // namespace cli
