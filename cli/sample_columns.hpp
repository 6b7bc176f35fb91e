/// \file
/// Which columns of a file of samples hold x and y.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reader/table_file.hpp"

namespace cli {

/// What the options say of the columns.
struct SampleColumns {
  bool has_x = true;             ///< False if an option gives the grid.
  std::optional<std::string> x;  ///< A name or a number from 1, as are those of `y`.
  std::vector<std::string> y;
};

/// Whether a column of this name holds x.
bool is_abscissa(std::string_view name);

/// What the reader is to expect of such a file. `chosen` must outlive the result.
Expectations expectations_of(const SampleColumns& chosen);

/// That of x, if there is one, and then those of y. Messages point to the options of `chosen` if the command
/// `has_options`. Notes the columns that it leaves out. Throws BadInput.
std::vector<std::size_t> choose_columns(const TableFile& file, const SampleColumns& chosen, bool has_options,
                                        Notes& notes);

/// The same for a file of x alone.
std::size_t choose_only_x(const TableFile& file);

}  // namespace cli
