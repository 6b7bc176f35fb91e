#include "reader/table_file.hpp"

#include <utility>

#include "reader/npy_file.hpp"
#include "reader/text_file.hpp"

namespace cli {

std::vector<Pick> pick_each(const std::vector<std::size_t>& columns) {
  std::vector<Pick> picks(columns.size());
  for (std::size_t k = 0; k < columns.size(); ++k) picks[k].column = columns[k];
  return picks;
}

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
