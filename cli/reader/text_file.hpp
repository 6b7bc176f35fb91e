#pragma once

#include <memory>

#include "reader/table_file.hpp"

namespace cli {

/// Opens a table in text. Throws BadInput.
std::unique_ptr<TableFile> open_text(Input input, const Vocabulary& vocabulary, Notes& notes);

}  // namespace cli
