#pragma once

#include <tercet/detail/arguments.hpp>
#include <tercet/detail/folds.hpp>
#include <tercet/monoid.hpp>

namespace tercet {

/// Returns values(0) ∘ values(1) ∘ ... under `monoid`, or its identity if there are none. Waits for `exec`.
/// Each element is first converted to the monoid's `value_type`. Reads each element once.
template <class Exec, class View, class Monoid = Sum<typename View::non_const_value_type>>
[[nodiscard]] auto reduce(const Exec& exec, const View& values, const Monoid& monoid = {}) {
  detail::expect_line<Exec, View>();
  detail::expect_monoid<Monoid>();
  return detail::Folds<Exec>::reduce(exec, values, monoid);
}

}  // namespace tercet
