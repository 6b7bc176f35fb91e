#pragma once

#include <iosfwd>
#include <string>

#include "table.hpp"

namespace cli {

/// Writes a row per line, with the fewest digits that read back as the same values.
void write_text(const Table& table, char separator, std::ostream& out);

/// Throws BadInput unless `path` ends in .csv or .npy.
void check_output_path(const std::string& path);

/// Writes the format that the ending of `path` names, whole or not at all. Throws BadInput if it cannot.
void write_file(const Table& table, const std::string& path);

}  // namespace cli
