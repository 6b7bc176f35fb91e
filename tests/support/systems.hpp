/// \file
/// Every matrix that `tercet::Toeplitz` can stand for, and measures of a solution, independent of the
/// library.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "support/lines.hpp"

namespace test {

struct Row {
  Complex lower;
  Complex diagonal;
  Complex upper;
};

struct System {
  System(std::string title, const Row& row) : name(std::move(title)), interior(row) {}

  /// `index` counts from the end if it is negative. Rows 0 and -1 hold the corners.
  [[nodiscard]] System with_row(int index, const Row& row) const;
  [[nodiscard]] System with_shifts(const Line& values) const;
  [[nodiscard]] System periodic(bool value = true) const;
  [[nodiscard]] System transposed(bool value = true) const;
  [[nodiscard]] System scaled(Complex factor) const;

  std::string name;
  Row interior;
  std::map<int, Row> replaced;
  Line shifts;  ///< By line number, or none.
  bool is_periodic = false;
  bool is_transposed = false;
};

/// Prints all the digits, so that a failing case can be typed in again.
std::ostream& operator<<(std::ostream& stream, const System& system);

/// The matrix of one line. The lower entry of its first row and the upper of its last wrap around.
class Band {
 public:
  Band(const System& system, std::size_t n, std::size_t line = 0);
  Band(std::vector<Row> rows, Complex shift) : n_(rows.size()), shift_(shift), rows_(std::move(rows)) {}

  /// Without the shift, which is kept apart so that it is not rounded.
  [[nodiscard]] const Row& row(std::size_t i) const {
    if (!rows_.empty()) return rows_[i];
    if (i < edge) return head_[i];
    return n_ - 1 - i < edge ? tail_[n_ - 1 - i] : interior_;
  }
  [[nodiscard]] Complex shift() const { return shift_; }
  [[nodiscard]] std::size_t size() const { return n_; }
  [[nodiscard]] std::size_t before(std::size_t i) const { return i > 0 ? i - 1 : n_ - 1; }
  [[nodiscard]] std::size_t after(std::size_t i) const { return i + 1 < n_ ? i + 1 : 0; }

  /// The 1-norm. Corners that fall on other entries count apart from them.
  [[nodiscard]] double norm() const;

 private:
  /// Four replaced rows change five rows of the transpose.
  static constexpr std::size_t edge = 5;

  std::size_t n_;
  Complex shift_;
  Row interior_;
  std::array<Row, edge> head_;
  std::array<Row, edge> tail_;
  std::vector<Row> rows_;  ///< All of them, in place of the three above, or none.
};

Line times(const Band& band, const Line& x);

/// Right sides that are by turns rough, smooth and a spike, and those whose solutions are.
Lines right_sides(const System& system, Type type, std::size_t count, std::size_t n, std::size_t seed = 0);

/// |b - Ax| / (|A|₁ |x| u), which is NaN if x is not finite.
struct Residual {
  double lapack;     ///< In the 1-norm. LAPACK passes a solver below 30.
  double worst_row;  ///< In the maximum norm, which shows one wrong row however long the line is.
};
Residual residual_of(const Band& band, const Line& b, const Line& x, Type type);

/// How far x is from the solution of a singular line, in roundings. Such a line is solved for x - x[0], so
/// |x| stands for |x|₁ + n |x[0]|.
struct ZeroMeanError {
  double residual;  ///< |b - c - Ax|₁ / ((|A|₁ |x| + |b|₁) u), where c is the mean of b - Ax.
  double mean;      ///< |mean of x| / (|x|∞ u), since errors are measured beside the largest entry.
};
ZeroMeanError zero_mean_error(const Band& band, const Line& b, const Line& x, Type type);

/// For a dominant matrix: the largest error of x, over the most that one rounding in each entry of b could
/// cause. Throws if the comparison matrix, whose inverse bounds |A⁻¹|, is singular.
double roundings_of_error(const Band& band, const Line& b, const Line& x, Type type);

/// LAPACK's estimate of the condition number in the 1-norm; infinite if it finds the matrix singular.
double lapack_condition(const Band& band);

}  // namespace test
