#pragma once

#include <tercet/detail/arguments.hpp>
#include <tercet/detail/folds.hpp>
#include <tercet/monoid.hpp>

namespace tercet {
namespace detail {

template <bool Inclusive, class Exec, class In, class Out, class Monoid>
void scan(const char* call, const Exec& exec, const In& in, const Out& out, const Monoid& monoid) {
  expect_line<Exec, In>();
  expect_line<Exec, Out>();
  expect_writable<Out>();
  expect_monoid<Monoid>();
  Placement<Exec>::together(exec, call, [&] {
    require_same_shape(call, "the input", footprint(in).shape, "the output", footprint(out).shape);
    require_same_or_disjoint(call, footprint(in), footprint(out));
  });
  Folds<Exec>::template scan<Inclusive>(call, exec, in, out, monoid);
}

}  // namespace detail

/// Sets out(i) = in(0) ∘ ... ∘ in(i) under `monoid`. `out` may be `in`. Waits for `exec`.
/// Moves three words per element. Throws std::invalid_argument if the lengths differ.
template <class Exec, class In, class Out, class Monoid = Sum<typename Out::non_const_value_type>>
void inclusive_scan(const Exec& exec, const In& in, const Out& out, const Monoid& monoid = {}) {
  detail::scan<true>("tercet::inclusive_scan", exec, in, out, monoid);
}

/// Sets out(0) to the identity and out(i) = in(0) ∘ ... ∘ in(i - 1). Otherwise as `inclusive_scan`.
template <class Exec, class In, class Out, class Monoid = Sum<typename Out::non_const_value_type>>
void exclusive_scan(const Exec& exec, const In& in, const Out& out, const Monoid& monoid = {}) {
  detail::scan<false>("tercet::exclusive_scan", exec, in, out, monoid);
}

}  // namespace tercet
