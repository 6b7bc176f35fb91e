#include <tercet/detail/cpu/widest.hpp>
#include <tercet/detail/formula/arithmetic.hpp>
#include <tercet/detail/formula/blocks.hpp>

namespace tercet::detail::formula {

template <class Real>
void evaluate_blocks(const Code<Real>& code, const Points<Real>& points) {
  static const auto widest = cpu::pick_widest(
      [](auto bytes) { return &evaluate_blocks_of_width<Real, bytes>; }, cpu::UnknownName::is_baseline);
  widest(code, points);
}

template <class Real>
Real scalar_value(Operation operation, Real a, Real b) {
  return value_of(operation, a, b);
}

template void evaluate_blocks(const Code<float>&, const Points<float>&);
template void evaluate_blocks(const Code<double>&, const Points<double>&);
template float scalar_value(Operation, float, float);
template double scalar_value(Operation, double, double);

}  // namespace tercet::detail::formula
