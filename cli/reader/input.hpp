/// \file
/// The bytes of a file, with what the user said about them, and the limits on their size.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "table.hpp"

namespace cli {

constexpr std::size_t max_columns = std::size_t{1} << 24U;

struct ReadOptions {
  std::optional<char> separator;  ///< ',', ';', '\t', or ' ' for any run of blanks. Else found in the file.
  std::optional<char> decimal;    ///< '.' or ','. Else found in the file.
  Precision precision = Precision::float64;
  std::size_t max_bytes = std::size_t{4} << 30U;  ///< For the file, and for its cells as doubles.
};

struct Input {
  std::string name;  ///< What messages call it.
  std::string bytes;
  ReadOptions options;
};

/// What the user should know of how a file was read, although it did not stop the reading.
using Notes = std::vector<std::string>;

/// Reads a file, or standard input if `path` is "-". Throws BadInput if it cannot, or if there is too much.
Input load(const std::string& path, const ReadOptions& options);

/// Makes text with a byte order mark UTF-8, and every line end LF. Other bytes stay as they are: numbers are
/// the same in every encoding that extends ASCII. Throws BadInput if the bytes are no text.
void decode(Input& input);

/// Throws BadInput if a table of this shape is beyond the limits.
void check_shape(const Input& input, std::size_t rows, std::size_t columns);

}  // namespace cli
