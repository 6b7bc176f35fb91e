#pragma once

#include <memory>
#include <string_view>

#include "reader/table_file.hpp"

namespace cli {

bool is_npy(std::string_view bytes);

/// Opens a NumPy array of real numbers with one or two dimensions. Throws BadInput for any other.
std::unique_ptr<TableFile> open_npy(Input input);

}  // namespace cli
