#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cli {

enum class Precision : std::uint8_t { float32, float64 };

inline const char* name_of(Precision precision) {
  return precision == Precision::float32 ? "float" : "double";
}

/// A rectangle of numbers, stored row by row.
struct Table {
  Precision precision = Precision::float64;  ///< What the values are computed and written in.
  std::size_t columns = 0;
  std::vector<double> values;

  [[nodiscard]] std::size_t rows() const { return columns == 0 ? 0 : values.size() / columns; }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values[row * columns + column];
  }

  /// Moves the first `count` columns to a table of their own. The rest stay in this one's memory.
  Table take_first_columns(std::size_t count) {
    const std::size_t height = rows();
    Table first{precision, count, {}};
    first.values.reserve(height * count);
    std::size_t kept = 0;
    for (std::size_t row = 0; row < height; ++row) {
      for (std::size_t k = 0; k < count; ++k) first.values.push_back(at(row, k));
      for (std::size_t k = count; k < columns; ++k) values[kept++] = at(row, k);
    }
    values.resize(kept);
    columns -= count;
    return first;
  }
};

}  // namespace cli
