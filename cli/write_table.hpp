#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>

#include "table.hpp"

namespace cli {

/// The fewest digits that read back as `value` in `precision`.
std::string digits_of(double value, Precision precision = Precision::float64);

/// Writes a row per line, with those digits. A complex number is written as (1+2j).
void write_text(const Table& table, char separator, std::ostream& out);

/// The same with commas. If each line could be one number, as "1,5" can, the first starts "1.0," instead.
void write_csv(const Table& table, std::ostream& out);

/// `text` as a cell of a CSV file. If a spreadsheet would take it for a formula, an apostrophe comes first.
std::string text_cell(std::string_view text);

/// The start of a .npy file, which `write_binary` continues.
void write_npy_header(std::size_t rows, std::size_t columns, Precision precision, std::ostream& out,
                      bool is_complex = false);

/// The bytes of the values, in the precision of `table`.
void write_binary(const Table& table, std::ostream& out);

void write_npy(const Table& table, std::ostream& out);

/// Throws BadInput unless `path` ends in .csv or .npy.
void check_output_path(const std::string& path);

bool is_csv(const std::string& path);

}  // namespace cli
