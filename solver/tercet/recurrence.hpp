#pragma once

#include <tercet/detail/system.hpp>

namespace tercet {

/// The recurrence x[i] = b[i] + a x[i-1], from x[-1] = 0. It stands wherever a matrix does.
///
///     status = tercet::solve(exec, tercet::Recurrence(1.0), x);              // running sums
///     status = tercet::solve(exec, tercet::Recurrence(0.9).backward(), x);   // discounted returns
///
/// It runs in parallel unless it grows: more than 256-fold over its length or over 8192 rows. Regrouping
/// would then turn exact answers into noise or NaN, so one thread runs it in order, which is slow on a GPU.
template <class T>
class Recurrence {
  static_assert(detail::is_scalar<T>, "tercet::Recurrence: expected a float or double coefficient");

 public:
  explicit Recurrence(detail::Entry<T> a) : a_(a) {}

  /// This recurrence run from the far end: x[i] = b[i] + a x[i+1].
  [[nodiscard]] Recurrence backward() const {
    Recurrence result = *this;
    result.backward_ = true;
    return result;
  }

  /// This recurrence with `start` as x[-1], or as x[n] if it runs backward.
  [[nodiscard]] Recurrence starting_from(T start) const {
    Recurrence result = *this;
    result.start_ = start;
    return result;
  }

 private:
  friend struct detail::SystemOf;
  T a_;
  T start_ = 0;
  bool backward_ = false;
};

template <class T>
Recurrence(T) -> Recurrence<detail::EntryType<T>>;

}  // namespace tercet
