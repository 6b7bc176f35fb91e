/// \file
/// The reader that every command uses. It knows formats; what the columns mean is up to the command.
///
///     const auto file = open_table(load(path, options), vocabulary, notes);
///     const Table table = file->read(choose_from(file->outline()), notes);
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "reader/input.hpp"
#include "table.hpp"

namespace cli {

/// The names of columns that a command expects, which help to tell a header from a title.
struct Vocabulary {
  bool (*knows)(std::string_view name) = [](std::string_view) { return false; };
  bool in_comments = false;  ///< Whether a comment of such names is a header, as numpy.savetxt writes it.
};

/// What is known of a table before its numbers are read.
struct Outline {
  std::string file;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<std::string> names;  ///< One for each column, or none if there is no header.
  std::size_t line = 0;            ///< That of the header, else of the first row. 0 in a .npy file.
};

/// A column to read. A cell that is spare may hold no finite number, and is then read as 0.
struct Pick {
  std::size_t column = 0;  ///< From 0.
  bool first_is_spare = false;
  bool last_is_spare = false;

  [[nodiscard]] bool is_spare(std::size_t row, std::size_t rows) const {
    return (first_is_spare && row == 0) || (last_is_spare && row + 1 == rows);
  }
};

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
};

/// Opens .npy or text, whichever the bytes are. The table has at least one cell. Throws BadInput.
std::unique_ptr<TableFile> open_table(Input input, const Vocabulary& vocabulary, Notes& notes);

}  // namespace cli
