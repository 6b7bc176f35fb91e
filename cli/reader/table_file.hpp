/// \file
/// The reader that every command uses. It knows formats; what the columns mean is up to the command.
///
///     const auto file = open_table(load(path, options), vocabulary, notes);
///     const Table table = file->read(choose_from(file->outline()), notes);
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bad_input.hpp"
#include "reader/input.hpp"
#include "table.hpp"

namespace cli {

/// The names of columns that a command expects, which help to tell a header from a title.
struct Vocabulary {
  std::function<bool(std::string_view name)> knows = [](std::string_view) { return false; };
  /// So many of them make a comment a header, as numpy.savetxt writes it. With 0, no comment is one.
  std::size_t in_comments = 0;
  /// Whether a last row with a label such as "Total" is refused. If not, it is read with a note.
  bool refuses_totals = true;
  /// Whether one name in a comment will do too, with a note, if the comment has a word for each column.
  bool takes_doubtful_comment = false;
};

/// What is known of a table before its numbers are read.
struct Outline {
  std::string file;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<std::string> names;  ///< One for each column, or none if there is no header.
  std::size_t line = 0;            ///< That of the header, else of the first row. 0 in a .npy file.
  std::size_t empty_line = 0;  ///< The first that is skipped as empty between that and the last row, or 0.
};

/// A column to read. A cell that is spare may hold no finite number, and is then read as 0.
struct Pick {
  std::size_t column = 0;  ///< From 0.
  bool first_is_spare = false;
  bool last_is_spare = false;
  bool is_rounded = true;  ///< To the chosen precision, in which it must be finite either way.

  [[nodiscard]] bool is_spare(std::size_t row, std::size_t rows) const {
    return (first_is_spare && row == 0) || (last_is_spare && row + 1 == rows);
  }
};

/// Picks for `columns`, with no spare cells.
std::vector<Pick> pick_each(const std::vector<std::size_t>& columns);

/// Picks for the first `count` columns.
std::vector<Pick> pick_first(std::size_t count);

class TableFile {
 public:
  TableFile() = default;
  TableFile(const TableFile&) = delete;
  TableFile(TableFile&&) = delete;
  TableFile& operator=(const TableFile&) = delete;
  TableFile& operator=(TableFile&&) = delete;
  virtual ~TableFile() = default;

  [[nodiscard]] virtual const Outline& outline() const = 0;

  /// Checks that all rows have the same length, and returns a column for each of `picks`, of numbers that are
  /// finite in the chosen precision. The other columns may hold anything. Throws BadInput.
  [[nodiscard]] virtual Table read(const std::vector<Pick>& picks, Notes& notes) const = 0;

  /// Whether any cell of `column` is a number. Columns and rows count from 0.
  [[nodiscard]] virtual bool holds_numbers(std::size_t column) const = 0;

  /// The refusal of a cell, which names its place in the file.
  [[nodiscard]] virtual BadInput fault_at(std::size_t row, std::size_t column,
                                          const std::string& message) const = 0;
};

/// Opens .npy or text, whichever the bytes are. The table has at least one cell. Throws BadInput.
std::unique_ptr<TableFile> open_table(Input input, const Vocabulary& vocabulary, Notes& notes);

}  // namespace cli
