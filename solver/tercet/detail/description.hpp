/// \file
/// Matrices and recurrences as the compiled solver sees them: what the caller gave, free of its types.
#pragma once

#include <tercet/detail/footprint.hpp>
#include <tercet/detail/lines.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace tercet::detail {

inline constexpr int most_replaced_rows = 4;
inline constexpr int highest_order = 8;

/// A row as it was given. The library adds parts up itself, without rounding.
struct GivenRow {
  enum class Form : std::uint8_t {
    entries,  ///< lower, diagonal, upper
    sum,      ///< lower, the sum of the row, upper
    parts,    ///< the second difference, the first difference, the zeroth order
  };
  Form form = Form::entries;
  std::array<std::complex<double>, 3> values{};
};

/// What a `Toeplitz` holds.
struct MatrixEntries {
  GivenRow interior;
  std::array<std::optional<GivenRow>, most_replaced_rows> first;  ///< Rows 0, 1, ...
  std::array<std::optional<GivenRow>, most_replaced_rows> last;   ///< Rows n-1, n-2, ...
  std::optional<std::complex<double>> top_right;                  ///< If not the interior's lower entry.
  std::optional<std::complex<double>> bottom_left;                ///< If not the interior's upper entry.
  bool periodic = false;
  bool transposed = false;
  double epsilon = 0;  ///< The relative spacing of the type that the entries came in.

  /// Replaces row `index`, which counts from the end if it is negative. Throws std::invalid_argument if that
  /// row is too far from the ends.
  void replace(const char* call, int index, const GivenRow& row);
};

/// A value for each line, by line number. Without a shape, all lines have the first, if there is one.
template <class T>
struct LineValues {
  std::optional<Shape> shape;
  std::vector<T> values;

  /// Empty if there are no values. Throws std::invalid_argument, naming `call` and `name`, unless the shape
  /// fits the batch.
  [[nodiscard]] std::vector<T> by_slot(const char* call, const char* name, const Batch& batch) const;
};

struct MatrixDescription : MatrixEntries {
  explicit MatrixDescription(const MatrixEntries& entries) : MatrixEntries(entries) {}

  LineValues<std::complex<double>> shifts;
};

/// A caller's View that solves use, and that the plan keeps alive.
struct HeldView {
  Footprint footprint;
  std::shared_ptr<const void> owner;
};

/// What a `Tridiagonal` holds.
struct TridiagonalDescription {
  struct Diagonal {
    std::optional<HeldView> view;
    std::complex<double> constant;  ///< If there is no View.
  };

  std::array<Diagonal, 3> diagonals;  ///< lower, the diagonal or the sums, upper
  bool are_sums = false;
  bool periodic = false;
  bool dominant = false;
  bool transposed = false;
  LineValues<std::complex<double>> shifts;
  LineValues<Index> begins;
  LineValues<Index> ends;
};

/// What a `Recurrence` holds.
struct RecurrenceEntries {
  std::array<std::complex<double>, highest_order> values{};
  int count = 0;
  std::complex<double> start;
  bool backward = false;

  /// Of x[i-1], x[i-2], ...; empty if they vary.
  [[nodiscard]] std::vector<std::complex<double>> coefficients() const;
  /// Throws std::invalid_argument unless there are 1 to 8.
  void set_coefficients(const std::vector<std::complex<double>>& given);
};

struct RecurrenceDescription : RecurrenceEntries {
  explicit RecurrenceDescription(const RecurrenceEntries& entries) : RecurrenceEntries(entries) {}

  std::optional<HeldView> variable;
  std::optional<HeldView> state;

  [[nodiscard]] int order() const { return variable ? 1 : count; }
};

/// The caller's Views that solves read.
inline std::vector<HeldView> coefficients_of(const MatrixDescription& /*matrix*/) { return {}; }
std::vector<HeldView> coefficients_of(const TridiagonalDescription& matrix);
std::vector<HeldView> coefficients_of(const RecurrenceDescription& recurrence);

/// Reaches the descriptions inside the public types. See `describe.hpp`.
struct Describe;

}  // namespace tercet::detail
