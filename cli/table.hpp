#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cli {

enum class Precision : std::uint8_t { float32, float64 };

/// A rectangle of numbers, stored row by row.
struct Table {
  Precision precision = Precision::float64;  ///< What the values are solved and written in.
  std::size_t columns = 0;
  std::vector<double> values;

  [[nodiscard]] std::size_t rows() const { return columns == 0 ? 0 : values.size() / columns; }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values[row * columns + column];
  }
};

}  // namespace cli
