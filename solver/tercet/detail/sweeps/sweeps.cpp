#include <tercet/detail/sweeps/host_tiles.hpp>
#include <tercet/detail/sweeps/short_pass.hpp>
#include <tercet/detail/sweeps/sweeps.hpp>
#include <tercet/detail/sweeps/team_tiles.hpp>
#include <tercet/detail/sweeps/tiled_pass.hpp>

#include <algorithm>
#include <type_traits>

namespace tercet::detail {
namespace {

bool is_plain(const GivenRow& row) {
  return row.form == GivenRow::Form::entries &&
         std::all_of(row.values, row.values + 3, [](auto value) { return value.imag() == 0; });
}

RealRow real_row(const GivenRow& row) {
  return {row.values[0].real(), row.values[1].real(), row.values[2].real()};
}

}  // namespace

std::optional<System> system_for_sweeps(const MatrixDescription& matrix) {
  if (matrix.periodic || matrix.transposed || matrix.shifts.shape) return {};
  for (int k = 1; k < most_replaced_rows; ++k) {
    if (matrix.first[k].is_set || matrix.last[k].is_set) return {};
  }
  const GivenRow first = matrix.first[0].value_or(matrix.interior);
  const GivenRow last = matrix.last[0].value_or(matrix.interior);
  if (!is_plain(first) || !is_plain(matrix.interior) || !is_plain(last)) return {};

  System system{real_row(first), real_row(matrix.interior), real_row(last)};
  system.first.lower = system.last.upper = 0;
  system.epsilon = matrix.epsilon;
  system.first_is_replaced = matrix.first[0].is_set;
  return system;
}

std::optional<System> system_for_sweeps(const RecurrenceDescription& recurrence) {
  if (recurrence.count != 1 || recurrence.state) return {};
  const double a = recurrence.values[0].real();
  System system;
  system.interior = recurrence.backward ? RealRow{0, 1, -a} : RealRow{-a, 1, 0};
  system.first = {0, 1, system.interior.upper};
  system.last = {system.interior.lower, 1, 0};
  (recurrence.backward ? system.last_offset : system.first_offset) = a * recurrence.start.real();
  system.is_recurrence = true;
  return system;
}

template <class Scalar, class Exec>
std::unique_ptr<Pass<Scalar>> make_sweeps_pass(const Exec& exec, const Factors& factors, Index n) {
  if (is_host<Exec> && n >= 3 && n <= tuning::short_rows) {
    return std::make_unique<ShortPass<Scalar>>(factors, static_cast<int>(n));
  }
  using Tiles = std::conditional_t<is_host<Exec>, HostTiles<Exec, Scalar>, TeamTiles<Exec, Scalar>>;
  return make_tiled_pass<Scalar, Tiles>(exec, factors, n);
}

#define TERCET_INSTANTIATE(Exec)                                                                     \
  template std::unique_ptr<Pass<float>> make_sweeps_pass<float>(const Exec&, const Factors&, Index); \
  template std::unique_ptr<Pass<double>> make_sweeps_pass<double>(const Exec&, const Factors&, Index);
TERCET_FOR_EACH_QUEUE(TERCET_INSTANTIATE)

}  // namespace tercet::detail
