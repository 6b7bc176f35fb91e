#pragma once

#include <tercet/detail/system.hpp>

#include <limits>

namespace tercet {

/// A tridiagonal matrix whose rows are all (lower, diagonal, upper), except perhaps the first and the last.
/// It takes its size from the right side, and serves float and double right sides alike.
///
///     // -u'' with u' = 0 at the left end and u = 0 at the right
///     const auto A = tercet::Toeplitz(-1.0, 2.0, -1.0).with_first_row(1.0, -1.0);
///
/// A matrix of one row is the replaced first row's diagonal if there is one, else the last row's.
template <class T>
class Toeplitz {
  static_assert(detail::is_scalar<T>, "tercet::Toeplitz: expected float or double entries");

 public:
  Toeplitz(detail::Entry<T> lower, detail::Entry<T> diagonal, detail::Entry<T> upper) {
    system_.interior = {lower, diagonal, upper};
    system_.first = {0, diagonal, upper};
    system_.last = {lower, diagonal, 0};
    system_.epsilon = std::numeric_limits<T>::epsilon();
  }

  /// This matrix, with (diagonal, upper) as its first row.
  [[nodiscard]] Toeplitz with_first_row(T diagonal, T upper) const {
    Toeplitz result = *this;
    result.system_.first = {0, diagonal, upper};
    result.system_.first_is_replaced = true;
    return result;
  }

  /// This matrix, with (lower, diagonal) as its last row.
  [[nodiscard]] Toeplitz with_last_row(T lower, T diagonal) const {
    Toeplitz result = *this;
    result.system_.last = {lower, diagonal, 0};
    return result;
  }

 private:
  friend struct detail::SystemOf;
  detail::System system_;
};

template <class Lower, class Diagonal, class Upper>
Toeplitz(Lower, Diagonal, Upper) -> Toeplitz<detail::EntryType<Lower, Diagonal, Upper>>;

}  // namespace tercet
