#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "table.hpp"

namespace cli {

using Writer = std::function<void(std::ostream&)>;

/// The fewest digits that read back as `value` in `precision`.
std::string digits_of(double value, Precision precision = Precision::float64);

/// Writes a row per line, with those digits.
void write_text(const Table& table, char separator, std::ostream& out);

void write_npy(const Table& table, std::ostream& out);

/// Throws BadInput unless `path` ends in .csv or .npy.
void check_output_path(const std::string& path);

/// Writes the format that the ending of `path` names, whole or not at all. Throws BadInput if it cannot.
void write_file(const std::string& path, const Writer& as_csv, const Writer& as_npy);

}  // namespace cli
