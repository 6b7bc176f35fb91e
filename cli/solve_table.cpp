#include "solve_table.hpp"

#include <tercet/tercet.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <variant>

namespace cli {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;
using Both = tercet::Hybrid<Host, Device>;
#ifdef KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
using Pinned = Kokkos::SharedHostPinnedSpace;
#else
using Pinned = Kokkos::HostSpace;
#endif

template <class Memory, class Scalar>
tercet::Toeplitz<double> to_matrix(const ToeplitzEntries& entries) {
  tercet::Toeplitz matrix(entries.interior[0], entries.interior[1], entries.interior[2]);
  if (entries.first) matrix = matrix.with_first_row((*entries.first)[0], (*entries.first)[1]);
  if (entries.last) matrix = matrix.with_last_row((*entries.last)[0], (*entries.last)[1]);
  return entries.periodic ? matrix.periodic() : matrix;
}

template <class Memory, class Scalar>
Kokkos::View<Scalar*, Memory> to_view(const Table& table, std::size_t column) {
  const Kokkos::View<Scalar*, Memory> view("tercet::diagonal", table.rows());
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t row = 0; row < host.size(); ++row) host(row) = static_cast<Scalar>(table.at(row, column));
  Kokkos::deep_copy(view, host);
  return view;
}

template <class Memory, class Scalar>
auto to_matrix(const TridiagonalEntries& entries) {
  const Table& diagonals = entries.diagonals;
  const tercet::Tridiagonal matrix(to_view<Memory, Scalar>(diagonals, 0),
                                   to_view<Memory, Scalar>(diagonals, 1),
                                   to_view<Memory, Scalar>(diagonals, 2));
  return entries.periodic ? matrix.periodic() : matrix;
}

/// The library's lines are the file's columns, and they all have one matrix.
std::string describe(const tercet::Status& status, std::size_t columns) {
  tercet::Status of_one = status;
  of_one.line = 0;
  of_one.failed_lines = 1;
  const bool names_column = columns > 1 && status.cause == tercet::Cause::non_finite_solution;
  return to_string(of_one) + (names_column ? " (column " + std::to_string(status.line + 1) + ")" : "");
}

template <class Exec>
void note_where(const Exec& /*exec*/, Report& report) {
  report.space = Exec::name();
}

void note_where(const Both& both, Report& report) {
  report.space = std::string(Host::name()) + "+" + Device::name();
  const tercet::HybridReport sides = both.report();
  const tercet::Index values = std::max<tercet::Index>(sides.host.values + sides.device.values, 1);
  report.device_share = static_cast<double>(sides.device.values) / static_cast<double>(values);
}

template <class Memory, class Scalar, class Exec, class Entries>
Report solve_columns(const Exec& exec, const Entries& entries, Table& table) {
  const Kokkos::View<Scalar**, Kokkos::LayoutRight, Memory> values("tercet::table", table.rows(),
                                                                   table.columns);
  const auto host = Kokkos::create_mirror_view(values);
  std::transform(table.values.begin(), table.values.end(), host.data(),
                 [](double value) { return static_cast<Scalar>(value); });
  Kokkos::deep_copy(values, host);
  const auto matrix = to_matrix<Memory, Scalar>(entries);

  const Kokkos::Timer timer;
  tercet::Plan plan(exec, matrix, values);
  plan.solve(values);
  const tercet::Status status = plan.status();
  const double seconds = timer.seconds();

  if (status) {
    Kokkos::deep_copy(host, values);
    std::copy_n(host.data(), host.size(), table.values.begin());
  }
  Report report{static_cast<bool>(status),
                to_string(status.cause),
                describe(status, table.columns),
                status.row,
                {},
                to_string(plan.method()),
                seconds,
                plan.workspace_bytes(),
                {}};
  note_where(exec, report);
  return report;
}

template <class Memory, class Exec>
Report solve_on(const Exec& exec, const MatrixEntries& matrix, Table& table) {
  return std::visit(
      [&](const auto& entries) {
        return table.precision == Precision::float32 ? solve_columns<Memory, float>(exec, entries, table)
                                                     : solve_columns<Memory, double>(exec, entries, table);
      },
      matrix);
}

}  // namespace

Report solve_table(const MatrixEntries& entries, Space space, Table& table) {
  // Some versions of Kokkos print their warnings on standard output, where the solution goes.
  std::string program = "tercet";
  std::string quiet = "--kokkos-disable-warnings";
  std::array<char*, 3> arguments{program.data(), quiet.data(), nullptr};
  int count = 2;
  const Kokkos::ScopeGuard kokkos(count, arguments.data());
  if (space == Space::host) return solve_on<Host::memory_space>(Host(), entries, table);
  if (space == Space::hybrid) return solve_on<Pinned>(Both(Host(), Device()), entries, table);
  return solve_on<Device::memory_space>(Device(), entries, table);
}

}  // namespace cli
