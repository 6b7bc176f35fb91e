/// \file
/// Gaussian elimination with row exchanges and extra digits, so that a singular matrix leaves a pivot well
/// below working precision.
///
/// A matrix with corners is folded first: its rows and unknowns are taken in the order 0, n-1, 1, n-2, ...,
/// which makes it a band of half-width 2. In their natural order, the last column could grow exponentially.
#include <tercet/detail/pivoting/regularity.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

namespace tercet::detail {
namespace {

using Long = long double;

Long extended(Wide value) { return Long{value.high} + value.low; }

template <class Number>
auto size_of(const Number& value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

/// The factors of a matrix whose rows are scaled alike. `Width` is 2 if it is folded, else 1.
template <bool IsReal, int Width>
class Band {
  using Number = std::conditional_t<IsReal, Long, std::complex<Long>>;
  using Stored = std::conditional_t<IsReal, double, std::complex<double>>;
  static constexpr int span = 2 * Width;

 public:
  explicit Band(const Rows& rows) : rows_(rows), n_(rows.size()) {
    for (int kind = 0; kind < rows.kinds().count(); ++kind) scales_[kind] = rows.of_kind(kind).scale();
  }

  /// The first try is random, and the second is the solution for the first, which is mostly what the matrix
  /// magnifies most.
  bool is_regular(Precision precision) {
    if (!factor()) return false;
    std::vector<Stored> x(n_);
    std::minstd_rand engine;  // NOLINT(cert-msc*,*-generator-seed): the same verdict on every run.
    for (Stored& value : x) value = static_cast<double>(engine() % 2048) - 1023.5;
    double largest = 1024;
    for (int turn = 0; turn < 2; ++turn) {
      largest = solve(0.5 / largest, x);
      if (!(largest * precision.epsilon <= 1)) return false;
    }
    return true;
  }

 private:
  /// A row, from the column of the current step on.
  using Equation = std::array<Number, span + 2>;

  struct Step {
    std::array<Stored, Width> multipliers;
    Stored inverse;                  ///< Of the pivot.
    std::array<Stored, span> upper;  ///< Divided by the pivot.
    std::uint8_t exchange;           ///< How many rows down the pivot was.
  };

  [[nodiscard]] Index step_of(Index row) const {
    if (Width == 1) return row;
    return 2 * row < n_ ? 2 * row : (2 * (n_ - 1 - row)) + 1;
  }

  [[nodiscard]] Index row_of(Index step) const {
    if (Width == 1) return step;
    return step % 2 == 0 ? step / 2 : n_ - 1 - (step / 2);
  }

  [[nodiscard]] Equation equation(Index step, Index first_column) const {
    Equation result{};
    if (step >= n_) return result;
    const Index row = row_of(step);
    const Long scale = scales_[rows_.kinds().of(row)];
    const auto add = [&](Index column, const Exact& entry) {
      if (entry.re.high == 0 && entry.im.high == 0) return;
      Number& term = result[step_of(column) - first_column];
      term += extended(entry.re) * scale;
      if constexpr (!IsReal) term += Number(0, extended(entry.im) * scale);
    };
    add(row == 0 ? n_ - 1 : row - 1, rows_[row].lower);
    add(row, rows_[row].diagonal);
    add(row == n_ - 1 ? 0 : row + 1, rows_[row].upper);
    return result;
  }

  /// Returns false if a pivot is as good as zero.
  bool factor() {
    steps_.reserve(n_);
    std::array<Equation, Width + 1> window{};
    for (int k = 0; k < Width; ++k) window[k] = equation(k, 0);
    for (Index step = 0; step < n_; ++step) {
      window[Width] = equation(step + Width, step);
      const auto pivot = std::max_element(
          window.begin(), window.end(),
          [](const Equation& a, const Equation& b) { return size_of(a[0]) < size_of(b[0]); });
      if (size_of((*pivot)[0]) < 0x1p-200) return false;
      std::swap(*pivot, window[0]);
      steps_.push_back(eliminate(window));
      steps_.back().exchange = static_cast<std::uint8_t>(pivot - window.begin());
    }
    return true;
  }

  static Step eliminate(std::array<Equation, Width + 1>& window) {
    const Equation pivot = window[0];
    const Number inverse = Long{1} / pivot[0];
    Step step{{}, static_cast<Stored>(inverse), {}, 0};
    for (int k = 0; k < span; ++k) step.upper[k] = static_cast<Stored>(pivot[k + 1] * inverse);
    for (int below = 0; below < Width; ++below) {
      const Equation& old = window[below + 1];
      const Number multiplier = old[0] * inverse;
      step.multipliers[below] = static_cast<Stored>(multiplier);
      for (int k = 0; k <= span; ++k) {
        const Number entry = old[k + 1] - (multiplier * pivot[k + 1]);
        // The coupling of the two ends of a fold can fade for ever, into slow subnormal numbers.
        window[below][k] = size_of(entry) < 0x1p-120 ? Number{} : entry;
      }
    }
    return step;
  }

  /// Overwrites `x`, which is by step, with the solution for `factor` times it. Returns its largest part, or
  /// NaN.
  double solve(double factor, std::vector<Stored>& x) const {
    const auto read = [&](Index step) { return step < n_ ? factor * x[step] : Stored{}; };
    std::array<Stored, Width + 1> pending{};
    for (int k = 0; k < Width; ++k) pending[k] = read(k);
    for (Index i = 0; i < n_; ++i) {
      const Step& step = steps_[i];
      pending[Width] = read(i + Width);
      const Stored pivot = std::exchange(pending[step.exchange], pending[0]);
      for (int k = 0; k < Width; ++k) pending[k] = pending[k + 1] - (step.multipliers[k] * pivot);
      x[i] = step.inverse * pivot;
    }

    double largest = 0;
    for (Index i = n_ - 1; i >= 0; --i) {
      for (int k = 0; k < span && i + 1 + k < n_; ++k) x[i] -= steps_[i].upper[k] * x[i + 1 + k];
      largest =
          std::max({largest, std::abs(std::real(x[i])), std::abs(std::imag(x[i]))}) + (0 * size_of(x[i]));
    }
    return largest;
  }

  const Rows& rows_;
  Index n_;
  std::array<double, Rows::most_kinds> scales_{};
  std::vector<Step> steps_;
};

template <bool IsReal>
bool is_regular_as(const Rows& rows, Precision precision) {
  return rows.has_corners() ? Band<IsReal, 2>(rows).is_regular(precision)
                            : Band<IsReal, 1>(rows).is_regular(precision);
}

}  // namespace

bool is_regular(const Rows& rows, Precision precision) {
  return rows.is_real() ? is_regular_as<true>(rows, precision) : is_regular_as<false>(rows, precision);
}

}  // namespace tercet::detail
