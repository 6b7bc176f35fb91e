#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace cli {

enum class Precision : std::uint8_t { float32, float64 };

/// Numbers by row: a row of the system in each row, and a right side or a solution in each column.
struct Table {
  Precision precision = Precision::float64;  ///< What the values are solved and written in.
  std::size_t columns = 0;
  std::vector<double> values;

  [[nodiscard]] std::size_t rows() const { return columns == 0 ? 0 : values.size() / columns; }
};

/// Reads a text file of numbers, or standard input if `path` is "-". Doubts that do not stop it go to
/// `notes`. Throws BadInput unless it finds a rectangle of numbers that are finite in `precision`.
Table read_table(const std::string& path, Precision precision, std::ostream& notes);

/// Writes a row per line, with the fewest digits that read back as the same values.
void write_text(const Table& table, char separator, std::ostream& out);

/// Throws BadInput unless `path` ends in .csv or .npy.
void check_output_path(const std::string& path);

/// Writes the format that the ending of `path` names, whole or not at all. Throws BadInput if it cannot.
void write_file(const Table& table, const std::string& path);

}  // namespace cli
