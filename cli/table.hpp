#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cli {

enum class Precision : std::uint8_t { float32, float64 };

inline const char* name_of(Precision precision) {
  return precision == Precision::float32 ? "float" : "double";
}

struct Number {
  double real = 0;
  double imaginary = 0;
  bool is_complex = false;  ///< Whether it is written as such, even if its imaginary part is 0.

  [[nodiscard]] bool is_zero() const { return real == 0 && imaginary == 0; }
};

/// A rectangle of numbers, stored row by row.
struct Table {
  Precision precision = Precision::float64;  ///< What the values are computed and written in.
  std::size_t columns = 0;
  std::vector<double> values;  ///< The real parts.
  // NOLINTNEXTLINE(readability-redundant-member-init): it lets the braces of a real table leave it out.
  std::vector<double> imaginary = {};  ///< As many, or none if the table is real.

  [[nodiscard]] bool is_complex() const { return !imaginary.empty(); }
  [[nodiscard]] std::size_t rows() const { return columns == 0 ? 0 : values.size() / columns; }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values[row * columns + column];
  }
  [[nodiscard]] Number number(std::size_t row, std::size_t column) const {
    return {at(row, column), is_complex() ? imaginary[row * columns + column] : 0, is_complex()};
  }

  void push_back(Number number) {
    if (number.is_complex || is_complex()) {
      imaginary.resize(values.size());
      imaginary.push_back(number.imaginary);
    }
    values.push_back(number.real);
  }

  void add(std::size_t row, std::size_t column, Number number) {
    values[row * columns + column] += number.real;
    if (!number.is_complex) return;
    imaginary.resize(values.size());
    imaginary[row * columns + column] += number.imaginary;
  }

  /// Moves the first `count` columns to a table of their own. The rest stay in this one's memory.
  Table take_first_columns(std::size_t count) {
    const auto take = [&](std::vector<double>& parts) {
      std::vector<double> taken;
      taken.reserve(parts.size() / columns * count);
      std::size_t kept = 0;
      for (std::size_t row_start = 0; row_start < parts.size(); row_start += columns) {
        for (std::size_t k = 0; k < count; ++k) taken.push_back(parts[row_start + k]);
        for (std::size_t k = count; k < columns; ++k) parts[kept++] = parts[row_start + k];
      }
      parts.resize(kept);
      return taken;
    };
    Table first{precision, count, take(values), take(imaginary)};
    columns -= count;
    return first;
  }
};

}  // namespace cli
