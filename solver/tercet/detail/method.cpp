#include <tercet/detail/factors.hpp>
#include <tercet/detail/host_tiles.hpp>
#include <tercet/detail/method.hpp>
#include <tercet/detail/ordered_method.hpp>
#include <tercet/detail/short_method.hpp>
#include <tercet/detail/team_tiles.hpp>
#include <tercet/detail/tiled_method.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <type_traits>

namespace tercet::detail {
namespace {

/// Leaves x alone, because it is empty or because the matrix cannot be solved.
template <class Scalar>
class IdleMethod final : public Method<Scalar> {
 public:
  explicit IdleMethod(Status status) : status_(status) {}
  void solve(Line<const Scalar> /*b*/, Line<Scalar> /*x*/) override {}
  Status status() const override { return status_; }
  [[nodiscard]] std::size_t workspace_bytes() const override { return 0; }

 private:
  Status status_;
};

/// Whether a recurrence magnifies an early error too much to be regrouped. A short line counts as the longest
/// tile, since kernels raise the ratio to that power whatever the length.
bool grows(double ratio, Index n) {
  constexpr double most_growth = 256;
  constexpr Index longest_tile = std::max(tuning::host_tile_bytes, tuning::team_tile_bytes) / sizeof(float);
  return std::pow(ratio, static_cast<double>(std::max(n, longest_tile))) > most_growth;
}

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<Method<Scalar>> choose_method(const Exec& exec, const System& system, Index n) {
  if (n == 0) return std::make_unique<IdleMethod<Scalar>>(Status{});

  using Limits = std::numeric_limits<Scalar>;
  if (system.is_recurrence) {
    const double ratio = std::abs(system.interior.lower + system.interior.upper);
    if (!(ratio <= Limits::max()))
      return std::make_unique<IdleMethod<Scalar>>(Status{Cause::non_finite_matrix, 1, 0, -1});
    if (grows(ratio, n)) return std::make_unique<OrderedMethod<Exec, Scalar>>(exec, system, n);
  }

  const Factors factors = factor(system, n, {Limits::epsilon(), Limits::max()});
  if (!factors.status) return std::make_unique<IdleMethod<Scalar>>(factors.status);

  if (is_blocking_host<Exec> && n >= 3 && n <= tuning::short_rows) {
    return std::make_unique<ShortMethod<Scalar>>(factors, static_cast<int>(n));
  }
  using Tiles = std::conditional_t<is_host<Exec>, HostTiles<Exec, Scalar>, TeamTiles<Exec, Scalar>>;
  return make_tiled_method<Scalar, Tiles>(exec, factors, n);
}

#define TERCET_INSTANTIATE(Exec)                                                                   \
  template std::unique_ptr<Method<float>> choose_method<float>(const Exec&, const System&, Index); \
  template std::unique_ptr<Method<double>> choose_method<double>(const Exec&, const System&, Index);
TERCET_FOR_EACH_SPACE(TERCET_INSTANTIATE)

}  // namespace tercet::detail
