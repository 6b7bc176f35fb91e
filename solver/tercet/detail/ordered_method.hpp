#pragma once

#include <tercet/detail/guard.hpp>
#include <tercet/detail/method.hpp>
#include <tercet/detail/wide.hpp>

#include <cstddef>

namespace tercet::detail {

/// Runs a recurrence row by row on one thread. A recurrence that grows magnifies the rounding that any
/// regrouping adds: x[i] = 2 x[i-1] - 1 stays at 1 only if it is evaluated as written.
template <class Exec, class Scalar>
class OrderedMethod final : public Method<Scalar> {
 public:
  OrderedMethod(const Exec& exec, const System& recurrence, Index n)
      : exec_(exec), recurrence_(recurrence), n_(n), guard_(exec) {}

  void solve(Line<const Scalar> b, Line<Scalar> x) override {
    const Row& row = recurrence_.interior;
    const Sweep sweep{b,
                      x,
                      n_,
                      -(row.lower + row.upper),
                      recurrence_.first_offset + recurrence_.last_offset,
                      row.upper != 0,
                      guard_.flag()};
    for_each("tercet::ordered_sweep", exec_, 1, 1, sweep);
    guard_.spoil_if_raised(exec_, x, n_);
  }

  Status status() const override { return guard_.status(exec_); }
  [[nodiscard]] std::size_t workspace_bytes() const override { return guard_.bytes(); }

  struct Sweep {
    Line<const Scalar> b;
    Line<Scalar> x;
    Index n;
    double ratio;
    double offset;
    bool backward;
    int* not_finite;

    KOKKOS_FUNCTION void operator()(Index /*worker*/) const {
      double inherited = offset;
      bool finite = true;
      for (Index step = 0; step < n && finite; ++step) {
        const Index row = backward ? n - 1 - step : step;
        const double value = b[row] + inherited;
        const auto rounded = static_cast<Scalar>(value);
        x[row] = rounded;
        finite = is_finite(rounded);
        inherited = ratio * value;
      }
      *not_finite = finite ? 0 : 1;
    }
  };

 private:
  Exec exec_;
  System recurrence_;
  Index n_;
  FiniteGuard<Exec, Scalar> guard_;
};

}  // namespace tercet::detail
