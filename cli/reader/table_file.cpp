#include "reader/table_file.hpp"

#include <utility>

#include "reader/npy_file.hpp"
#include "reader/text_file.hpp"

namespace cli {

std::vector<Pick> pick_first(std::size_t count) {
  std::vector<Pick> picks(count);
  for (std::size_t column = 0; column < count; ++column) picks[column].column = column;
  return picks;
}

std::unique_ptr<TableFile> open_table(Input input, const Vocabulary& vocabulary, Notes& notes) {
  if (is_npy(input.bytes)) return open_npy(std::move(input));
  return open_text(std::move(input), vocabulary, notes);
}

}  // namespace cli
