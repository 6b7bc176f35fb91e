#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>

#include "table.hpp"

namespace cli {

/// The fewest digits that read back as `value` in `precision`.
std::string digits_of(double value, Precision precision = Precision::float64);

/// Writes a row per line, with those digits.
void write_text(const Table& table, char separator, std::ostream& out);

/// The start of a .npy file, which `write_binary` continues.
void write_npy_header(std::size_t rows, std::size_t columns, Precision precision, std::ostream& out);

/// The bytes of the values, in the precision of `table`.
void write_binary(const Table& table, std::ostream& out);

void write_npy(const Table& table, std::ostream& out);

/// Throws BadInput unless `path` ends in .csv or .npy.
void check_output_path(const std::string& path);

bool is_csv(const std::string& path);

}  // namespace cli
