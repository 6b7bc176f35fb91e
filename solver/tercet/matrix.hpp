#pragma once

#include <tercet/detail/compat.hpp>
#include <tercet/detail/description.hpp>
#include <tercet/detail/scalars.hpp>

#include <cfloat>
#include <stdexcept>
#include <string>

namespace tercet {

/// The row  second (1, -2, 1) + first (-1/2, 0, 1/2) + zeroth (0, 1, 0).
///
/// On a fine grid, forming 2 + q h² or 1 ± p h/2 rounds away the terms that define the problem. Given apart,
/// they keep all their digits:
///
///     const tercet::Toeplitz A(tercet::Parts(-1.0, p * h, q * h * h));   // h² (-u'' + p u' + q u)
template <class T>
struct Parts {
  KOKKOS_FUNCTION Parts(detail::Entry<T> second_difference, detail::Entry<T> first_difference,
                        detail::Entry<T> zeroth_order)
      : second(second_difference), first(first_difference), zeroth(zeroth_order) {}

  T second;
  T first;
  T zeroth;
};

template <class Second, class First, class Zeroth>
Parts(Second, First, Zeroth) -> Parts<detail::EntryType<Second, First, Zeroth>>;

/// A matrix with a number added to the diagonal of each line. See `Toeplitz::with_shift`.
template <class Matrix, class View>
struct Shifted {
  Matrix matrix;
  View shifts;
};

/// A matrix that stands for its transpose. See `transposed`.
template <class Matrix>
struct Transposed {
  Matrix matrix;
};

/// The transpose of `matrix`, without conjugation.
template <class Matrix>
[[nodiscard]] KOKKOS_FUNCTION Transposed<Matrix> transposed(const Matrix& matrix) {
  return {matrix};
}

/// A tridiagonal matrix whose rows are all (lower, diagonal, upper), except perhaps four at each end. It
/// takes its size from the right side. It serves right sides of either precision, and if it is real, complex
/// ones.
///
///     // -u'' with u' = 0 at the left end and u = 0 at the right
///     const auto A = tercet::Toeplitz(-1.0, 2.0, -1.0).with_first_row(1.0, -1.0);
///
/// Where a short matrix makes one row of two replaced rows, the one counted from the start holds.
template <class T>
class Toeplitz {
  static_assert(detail::is_scalar<T>, "tercet::Toeplitz: expected float, double or Kokkos::complex entries");

 public:
  KOKKOS_FUNCTION Toeplitz(detail::Entry<T> lower, detail::Entry<T> diagonal, detail::Entry<T> upper)
      : Toeplitz(row(Form::entries, lower, diagonal, upper)) {}

  KOKKOS_FUNCTION explicit Toeplitz(const Parts<T>& parts)
      : Toeplitz(row(Form::parts, parts.second, parts.first, parts.zeroth)) {}

  /// This matrix, with (diagonal, upper) as its first row. A corner stays as it is.
  [[nodiscard]] KOKKOS_FUNCTION Toeplitz with_first_row(T diagonal, T upper) const {
    Toeplitz result = *this;
    result.entries_.first[0].set(row(Form::entries, T{}, diagonal, upper));
    return result;
  }

  /// This matrix, with (lower, diagonal) as its last row. A corner stays as it is.
  [[nodiscard]] KOKKOS_FUNCTION Toeplitz with_last_row(T lower, T diagonal) const {
    Toeplitz result = *this;
    result.entries_.last[0].set(row(Form::entries, lower, diagonal, T{}));
    return result;
  }

  /// This matrix, with another row `index`: 0 to 3 from the start, or -1 to -4 from the end. Any other index
  /// throws std::invalid_argument, or on a GPU aborts. The `lower` of row 0 and the `upper` of row -1 are the
  /// corners.
  [[nodiscard]] KOKKOS_FUNCTION Toeplitz with_row(int index, T lower, T diagonal, T upper) const {
    return replaced("tercet::Toeplitz::with_row", index, row(Form::entries, lower, diagonal, upper));
  }

  /// As `with_row`, with sum - lower - upper on the diagonal. Like `Parts`, this keeps the digits of a small
  /// sum.
  [[nodiscard]] KOKKOS_FUNCTION Toeplitz with_row_sum(int index, T lower, T sum, T upper) const {
    return replaced("tercet::Toeplitz::with_row_sum", index, row(Form::sum, lower, sum, upper));
  }

  /// This matrix, with x[n-1] before x[0] and x[0] after x[n-1]. Corners that have not been set are the
  /// interior's lower and upper entries. With one or two rows they add to the entries on which they fall.
  [[nodiscard]] KOKKOS_FUNCTION Toeplitz periodic() const {
    Toeplitz result = *this;
    result.entries_.periodic = true;
    return result;
  }

  /// This matrix, made periodic with the given corners. Complex corners make it complex.
  template <class TopRight, class BottomLeft>
  [[nodiscard]] KOKKOS_FUNCTION auto periodic(const TopRight& top_right,
                                              const BottomLeft& bottom_left) const {
    constexpr bool is_complex = detail::is_complex<detail::EntryType<T, TopRight, BottomLeft>>;
    Toeplitz<detail::ScalarOf<detail::Real<T>, is_complex>> result(periodic().entries_);
    result.entries_.top_right.set(detail::number_as<Number>(top_right));
    result.entries_.bottom_left.set(detail::number_as<Number>(bottom_left));
    return result;
  }

  /// This matrix, with one entry of `shifts` added to the whole diagonal of each line. `shifts` has the shape
  /// of the right side without its axis, or else rank 1. A plan reads it once, when it is made. In
  /// `serial::solve` and `team::solve` it is one number.
  template <class View>
  [[nodiscard]] KOKKOS_FUNCTION Shifted<Toeplitz, View> with_shift(const View& shifts) const {
    return {*this, shifts};
  }

 private:
  template <class>
  friend class Toeplitz;
  friend struct detail::Describe;
  friend struct detail::InKernel;
  using Form = detail::GivenRow::Form;
  using Number = detail::Complex<double>;

  KOKKOS_FUNCTION explicit Toeplitz(const detail::MatrixEntries& entries) : entries_(entries) {}

  KOKKOS_FUNCTION explicit Toeplitz(const detail::GivenRow& interior) {
    entries_.interior = interior;
    entries_.epsilon = std::is_same_v<detail::Real<T>, float> ? FLT_EPSILON : DBL_EPSILON;
  }

  KOKKOS_FUNCTION static Number number(const T& value) { return detail::number_as<Number>(value); }

  KOKKOS_FUNCTION static detail::GivenRow row(Form form, T first, T second, T third) {
    return {form, {number(first), number(second), number(third)}};
  }

  KOKKOS_FUNCTION Toeplitz replaced([[maybe_unused]] const char* call, int index,
                                    const detail::GivenRow& given) const {
    Toeplitz result = *this;
    if (-detail::most_replaced_rows <= index && index < detail::most_replaced_rows) {
      result.entries_.replace(index, given);
    } else {
      TERCET_IF_ON_HOST(
          (throw std::invalid_argument(std::string(call) + ": the row is " + std::to_string(index) +
                                       " but must be 0 to 3, or -1 to -4 from the end");))
      Kokkos::abort("tercet::Toeplitz: a replaced row must be 0 to 3, or -1 to -4 from the end");
    }
    return result;
  }

  detail::MatrixEntries entries_;
};

template <class Lower, class Diagonal, class Upper>
Toeplitz(Lower, Diagonal, Upper) -> Toeplitz<detail::EntryType<Lower, Diagonal, Upper>>;

}  // namespace tercet
