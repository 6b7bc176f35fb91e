#include <tercet/detail/cpu/sums.hpp>
#include <tercet/detail/cpu/widest.hpp>

namespace tercet::detail::cpu {

template <class Real>
const Sums<Real>& best_sums() {
  static const Sums<Real> sums =
      pick_widest([](auto bytes) { return sums_of_width<Real, bytes>(); }, UnknownName::is_baseline);
  return sums;
}

template const Sums<float>& best_sums();
template const Sums<double>& best_sums();

}  // namespace tercet::detail::cpu
