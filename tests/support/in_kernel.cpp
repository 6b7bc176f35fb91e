#include "support/in_kernel.hpp"

#include <gtest/gtest.h>
#include <tercet/serial.hpp>
#include <tercet/team.hpp>

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <tuple>
#include <type_traits>

#include "support/transfer.hpp"

namespace test::in_kernel {
namespace {

using Policy = Kokkos::TeamPolicy<>;
template <class Data>
using Strided = Kokkos::View<Data, Kokkos::LayoutStride, Kokkos::MemoryUnmanaged>;

constexpr double sentinel = -77;

template <bool IsTeam, class Expression, class Scalar>
struct Kernel {
  Expression matrix;
  Strided<Scalar**> line;
  Strided<Scalar*> work;
  tercet::Status* statuses;
  int lanes;
  int level;

  KOKKOS_FUNCTION void operator()(const Policy::member_type& member) const {
    tercet::Status status;
    if constexpr (IsTeam) {
      status = tercet::team::solve(member, matrix, line, level);
    } else {
      status = tercet::serial::solve(matrix, line, work);
    }
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, lanes),
                         [&](int lane) { statuses[(member.team_rank() * lanes) + lane] = status; });
  }
};

tercet::Status common_status(const Kokkos::View<tercet::Status*>& statuses) {
  const auto host = Kokkos::create_mirror_view(statuses);
  Kokkos::deep_copy(host, statuses);
  const auto fields = [](const tercet::Status& s) {
    return std::tie(s.cause, s.failed_lines, s.line, s.row);
  };
  for (std::size_t k = 1; k < host.size(); ++k)
    EXPECT_TRUE(fields(host(k)) == fields(host(0))) << "lane " << k;
  return host(0);
}

/// Row i of side k has this place among sentinels.
std::size_t place(std::size_t i, std::size_t k, std::size_t sides) {
  return (i * ((2 * sides) + 1)) + (2 * k);
}

Line spread(const Lines& b, std::size_t n) {
  Line buffer(place(n + 1, 0, b.size()), sentinel);
  for (std::size_t k = 0; k < b.size(); ++k) {
    for (std::size_t i = 0; i < n; ++i) buffer[place(i, k, b.size())] = b[k][i];
  }
  return buffer;
}

Lines gathered(Line buffer, std::size_t n, std::size_t sides, const Line& work) {
  Lines x(sides, Line(n));
  for (std::size_t k = 0; k < sides; ++k) {
    for (std::size_t i = 0; i < n; ++i) x[k][i] = std::exchange(buffer[place(i, k, sides)], sentinel);
  }
  for (std::size_t k = 0; k < work.size(); ++k) {
    if (k % 2 == 1 || k >= work.size() / 2) buffer.push_back(work[k]);
  }
  EXPECT_TRUE(buffer == Line(buffer.size(), sentinel)) << "a gap has changed";
  return x;
}

template <class Scalar, bool IsTeam, class Expression>
Outcome run(const Expression& matrix, const Lines& b, std::size_t n, const Crew& crew) {
  const auto rows = static_cast<tercet::Index>(n);
  const auto work_size = static_cast<std::size_t>(tercet::serial::work_size(rows, crew.sides_with_room));
  const auto buffer = uploaded<Scalar>(spread(b, n));
  const auto work = uploaded<Scalar>(Line(4 * work_size, sentinel));
  const int lanes = std::min(crew.lanes, Policy::vector_length_max());
  Kernel<IsTeam, Expression, Scalar> kernel{
      matrix,
      Strided<Scalar**>(buffer.data(), Kokkos::LayoutStride(n, place(1, 0, b.size()), b.size(), 2)),
      Strided<Scalar*>(work.data(), Kokkos::LayoutStride(work_size, 2)),
      nullptr,
      lanes,
      crew.level};

  const auto policy = [&](int threads) {
    const std::size_t bytes = IsTeam ? tercet::team::scratch_bytes<Scalar>(rows, crew.sides_with_room) : 0;
    return Policy(1, threads, lanes).set_scratch_size(crew.level, Kokkos::PerTeam(bytes));
  };
  const int threads = std::clamp(crew.threads, 1, policy(1).team_size_max(kernel, Kokkos::ParallelForTag()));
  const Kokkos::View<tercet::Status*> statuses("statuses", static_cast<std::size_t>(threads) * lanes);
  kernel.statuses = statuses.data();
  Kokkos::parallel_for("solve", policy(threads), kernel);
  return {common_status(statuses), gathered(download(buffer), n, b.size(), download(work))};
}

template <class Scalar, class Centre>
auto tridiagonal(const Matrix& matrix, const Centre& centre) {
  auto result = tercet::Tridiagonal(uploaded<Scalar>(matrix.lower), centre, uploaded<Scalar>(matrix.upper));
  if (matrix.is_periodic) result = result.periodic();
  return matrix.is_dominant ? result.dominant() : result;
}

template <class Scalar>
Outcome solve_as(const Matrix& matrix, const Lines& b, const Crew& crew) {
  const auto shifted = tridiagonal<Scalar>(matrix, uploaded<Scalar>(matrix.centre))
                           .with_shift(to_scalar<Scalar>(matrix.shift));
  const std::size_t n = matrix.centre.size();
  return crew.threads > 0 ? run<Scalar, true>(shifted, b, n, crew) : run<Scalar, false>(shifted, b, n, crew);
}

Outcome solve_expression(const Matrix& matrix, const Lines& b) {
  const auto finish = [&](const auto& expression) {
    return run<double, false>(expression, b, matrix.centre.size(), {});
  };
  const auto centre = uploaded<double>(matrix.centre);
  const double shift = matrix.shift.real();
  if (matrix.are_sums) {
    const auto sums = tridiagonal<double>(matrix, tercet::RowSums(centre)).with_shift(shift);
    return matrix.is_transposed ? finish(tercet::transposed(sums)) : finish(sums);
  }
  const auto plain = tridiagonal<double>(matrix, centre);
  if (matrix.rows) return finish(plain.with_rows(matrix.rows->first, matrix.rows->second).with_shift(shift));
  return finish(tercet::transposed(plain.with_shift(shift)));
}

}  // namespace

Outcome solve(const Matrix& matrix, const Lines& b, Type type, const Crew& crew) {
  if (matrix.are_sums || matrix.is_transposed || matrix.rows) {
    if (type != Type::real_double || crew.threads > 0 ||
        (matrix.rows && (matrix.are_sums || matrix.is_transposed))) {
      throw std::logic_error("this combination is not compiled");
    }
    return solve_expression(matrix, b);
  }
  if (type == Type::real_float) return solve_as<float>(matrix, b, crew);
  if (type == Type::real_double) return solve_as<double>(matrix, b, crew);
  if (type == Type::complex_float) return solve_as<Kokkos::complex<float>>(matrix, b, crew);
  return solve_as<Kokkos::complex<double>>(matrix, b, crew);
}

Outcome solve(const System& system, const Lines& b) {
  using Scalar = Kokkos::complex<double>;
  tercet::Toeplitz matrix(system.interior.lower, system.interior.diagonal, system.interior.upper);
  for (const auto& [index, row] : system.replaced)
    matrix = matrix.with_row(index, row.lower, row.diagonal, row.upper);
  if (system.is_periodic) matrix = matrix.periodic();
  const auto shifted = matrix.with_shift(system.shifts.empty() ? Complex() : system.shifts.front());
  const std::size_t n = b.front().size();
  return system.is_transposed ? run<Scalar, false>(tercet::transposed(shifted), b, n, {})
                              : run<Scalar, false>(shifted, b, n, {});
}

}  // namespace test::in_kernel
