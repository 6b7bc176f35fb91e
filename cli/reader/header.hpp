/// \file
/// Finds the names of the columns among the titles and comments above a table.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "reader/cells.hpp"
#include "reader/input.hpp"
#include "reader/preamble.hpp"
#include "reader/table_file.hpp"

namespace cli {

/// A line read as the names of columns.
struct Header {
  std::size_t line = 0;
  Cells names;
  std::size_t known = 0;  ///< How many of them the command expects.

  [[nodiscard]] bool is_mostly_known() const { return 2 * known > names.size(); }
};

/// The numbers of columns that the first rows allow. Their last cells may be empty or, between blanks,
/// missing.
struct Widths {
  std::size_t least = 0;
  std::size_t likeliest = 0;
  std::size_t most = 0;

  [[nodiscard]] bool allow(const Header& header) const {
    return header.names.size() >= least && header.names.size() <= most;
  }
};

/// `text`, of the line with this number, read as a header. With no `separator`, it has its own.
Header as_header(std::size_t line, std::string_view text, const Vocabulary& vocabulary,
                 std::optional<char> separator = std::nullopt);

/// The header of a table with this separator and these widths, if it has one. Throws BadInput if names that
/// the command knows do not fit the table.
std::optional<Header> find_header(const Input& input, const Preamble& preamble, const Vocabulary& vocabulary,
                                  char separator, const Widths& widths, Notes& notes);

}  // namespace cli
