/// \file
/// The formats among which `open_table` chooses. All but .npy take decoded text.
#pragma once

#include "reader/table_file.hpp"

namespace cli {

constexpr std::string_view npy_magic = "\x93NUMPY";
bool is_matrix_market(std::string_view text);

std::unique_ptr<TableFile> open_npy(Input input, const Expectations& expectations);
std::unique_ptr<TableFile> open_matrix_market(Input input, const Expectations& expectations);
std::unique_ptr<TableFile> open_text(Input input, const Expectations& expectations, Notes& notes);

}  // namespace cli
