#include <tercet/detail/quadrature/outcome.hpp>
#include <tercet/detail/quadrature/progress.hpp>

#include <algorithm>
#include <cmath>

namespace tercet::detail::quadrature {
namespace {

constexpr Index least_breadth = 8;

}  // namespace

Progress::Progress(Index which, double from, double to)
    : which_(which), domain_{std::min(from, to), std::max(from, to)}, is_reversed_(to < from) {}

void Progress::start(const Goal& goal) {
  cells_ = goal.initial_cells + domain_.pole_count;
  evaluations_ += cells_ * cell_points;
  breadth_ = std::min(least_breadth, cells_);
}

Index Progress::affordable_cells(const Goal& goal) const {
  return (goal.max_evaluations - evaluations_) / cell_points;
}

std::optional<Integral<double>> Progress::judge(const Tally& tally, const Goal& goal) {
  const double sum = tally.value.sum + tally.value.error;
  const double value = is_reversed_ ? 0 - sum : sum;
  const double settled = tally.settled_error();
  const double error = tally.open_error + settled;
  const auto result = [&](Cause cause) { return outcome(value, error, evaluations_, cause); };
  if (!std::isfinite(goal.precision.rounded(value))) return result(Cause::non_finite_value);
  // A tail diverges, or oscillates for ever.
  if (settled == infinity) return result(Cause::not_converged);
  // The true value may be smaller than this one by the error.
  const double allowed = (goal.absolute + (goal.relative * std::abs(value))) / (1 + goal.relative);
  if (error <= allowed) return result(Cause::ok);

  // Where the tolerance is out of reach, the caller still gets about the best that there is.
  const bool is_reachable = settled <= allowed;
  excess_ = error - (is_reachable ? allowed : 2 * settled);
  if (excess_ <= 0) return result(Cause::tolerance_too_tight);
  if (affordable_cells(goal) < children) return result(Cause::not_converged);
  return std::nullopt;
}

bool Progress::adopts_pole(const Tally& tally, const Goal& goal) {
  double* const begin = domain_.poles.data();
  double* const end = begin + domain_.pole_count;
  const bool is_new =
      domain_.low < tally.pole && tally.pole < domain_.high && std::find(begin, end, tally.pole) == end;
  // The second attempt costs about as much as the first.
  if (!is_new || domain_.pole_count == Domain::most_poles || affordable_cells(goal) <= 2 * cells_)
    return false;
  *end = tally.pole;
  std::rotate(std::upper_bound(begin, end, tally.pole), end, end + 1);
  ++domain_.pole_count;
  return true;
}

Index Progress::choose(const double* worst, const Goal& goal) {
  const Index most = std::min(breadth_, affordable_cells(goal) / children);
  // Cells far better than the worst wait: by the time that it is as good, they may be good enough.
  Index count = 1;
  double removed = worst[0];
  while (count < most && 256 * worst[count] >= worst[0] && !(removed > 1.5 * excess_))
    removed += worst[count++];
  cells_ += count * (children - 1);
  evaluations_ += count * children * cell_points;
  breadth_ = std::min(cells_, std::max(least_breadth, count * (count == breadth_ ? children : 2)));
  return count;
}

}  // namespace tercet::detail::quadrature
