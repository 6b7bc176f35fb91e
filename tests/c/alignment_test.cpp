/// \file
/// Complex arrays that are aligned only to their parts, as Flang's own are.
#include <gtest/gtest.h>
#include <tercet/tercet.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace {

constexpr std::int64_t rows = 300;
constexpr std::int64_t lines = 20;
constexpr std::size_t reals = 2 * rows * lines;

/// Double complex numbers near `level`, which start `offset` doubles after an aligned address.
struct Array {
  std::vector<double> memory;
  tercet_array array;

  Array(std::ptrdiff_t offset, double level, const std::vector<std::int64_t>& extents)
      : memory(reals + 1),
        array(tercet_array_of(TERCET_COMPLEX_DOUBLE, memory.data() + offset, static_cast<int>(extents.size()),
                              extents.data())) {
    for (std::size_t k = 0; k < reals; ++k) data()[k] = level + std::sin(static_cast<double>(k));
  }

  [[nodiscard]] double* data() const { return static_cast<double*>(array.data); }
  [[nodiscard]] std::vector<double> values() const { return {data(), data() + reals}; }
};

/// The solutions for each kind of matrix, out of place and in place. Line 3 of the last is singular.
std::vector<std::vector<double>> solutions(std::ptrdiff_t offset) {
  const Array small(offset, 0, {lines, rows});
  const Array shared(offset, 0, {rows});
  const Array shifts(offset, 9, {lines});
  const Array singular(offset, 2, {lines, rows});
  singular.data()[6 * rows] = singular.data()[(6 * rows) + 1] = 0;
  const tercet_array zero = tercet_constant(0);
  const std::array matrices{tercet_with_shift(tercet_toeplitz(1, 0, 1), shifts.array),
                            tercet_tridiagonal(shared.array, tercet_constant(9), shared.array),
                            tercet_tridiagonal(small.array, small.array, tercet_constant(1)),
                            tercet_tridiagonal(zero, singular.array, zero)};

  std::vector<std::vector<double>> all;
  for (const tercet_matrix& matrix : matrices) {
    const Array b(offset, 1, {lines, rows});
    const Array x(offset, 7, {lines, rows});
    for (const Array* to : {&x, &b}) {
      EXPECT_EQ(tercet_solve(tercet_host(), matrix, b.array, to->array, 1, 0),
                &matrix == &matrices.back() ? TERCET_SINGULAR : TERCET_OK)
          << tercet_last_status()->message;
      all.push_back(to->values());
    }
  }
  return all;
}

TEST(CAlignment, TheHostGivesTheSameBitsAsForAlignedArrays) { EXPECT_TRUE(solutions(1) == solutions(0)); }

}  // namespace
