/// \file
/// The list of cases for batches, recurrences, forced methods and other kinds of problem.
#include "batch_bench.hpp"

#include <benchmark/benchmark.h>
#include <Kokkos_Core.hpp>
#include <tercet/tercet.hpp>

#include <cmath>
#include <string>

#include "batch_run.hpp"
#include "grid.hpp"
#include "matrices.hpp"
#include "report.hpp"

namespace bench {
namespace {

using Complex = Kokkos::complex<double>;
using tercet::Method;

template <class Exec, class Scalar = double, class Problem>
void add_solve(const std::string& name, const BatchCase& test, const Problem& problem) {
  add<Exec>(name, test, &run_solve<Exec, Scalar, Problem>, problem);
}

/// Coefficients between 0.5 and 1, which decay.
template <class Exec>
void run_variable(benchmark::State& state, const BatchCase& test) {
  const auto coefficients = noise<double>(Exec(), test.grid.size(), 0.5, 1);
  const auto run = [&](const auto& a) {
    run_solve<Exec, double>(state, test, tercet::VariableRecurrence(a));
  };
  with_shape<Exec, double>(test.grid, run, coefficients);
}

/// The lines of Poisson's equation in a cube, after sine transforms along the other two axes.
template <class Exec, class Scalar>
void run_shifted(benchmark::State& state, const BatchCase& test) {
  const Index side = test.grid.rows();
  const double step = std::acos(-1.0) / static_cast<double>(side + 1);
  const auto eigenvalue = [&](Index mode) { return 2 - 2 * std::cos(step * static_cast<double>(mode + 1)); };
  const Kokkos::View<double**, Kokkos::HostSpace> shifts("bench::shifts", side, side);
  for (Index i = 0; i < side; ++i) {
    for (Index j = 0; j < side; ++j) shifts(i, j) = eigenvalue(i) + eigenvalue(j);
  }
  run_solve<Exec, Scalar>(state, test, toeplitz(laplacian.entries).with_shift(shifts));
}

template <class Exec>
void add_fields() {
  for (const Index side : {256, 512}) {
    for (const Named& matrix : {dominant, diffusion}) {
      for (const int axis : {0, 1, 2}) {
        const BatchCase test{Grid::cube(side, axis), is_host<Exec> ? 1.5 : 1.3, {}, matrix.entries};
        const std::string name = "field/" + name_of(test.grid) + "/" + matrix.name;
        add_solve<Exec>(name + "/plain", test, toeplitz(matrix.entries));
        add_solve<Exec>(name + "/periodic", test, toeplitz(matrix.entries).periodic());
      }
    }
  }
}

template <class Exec>
void add_lengths() {
  const double most_copies = is_host<Exec> ? 2 : 1.8;
  for (const Named& matrix : {dominant, laplacian}) {
    for (const bool strided : {false, true}) {
      const std::string name =
          std::string(strided ? "length/strided/" : "length/contiguous/") + matrix.name + "/";
      for (const Index rows : {16, 17, 24, 33, 64, 100, 256, 257, 1000, 1024, 1025, 2100, 4096, 4097, 10000,
                               16384, 20000, 65535, 65536}) {
        const Index lines = many_rows<Exec> / rows;
        const Grid grid = strided ? Grid::interleaved(rows, lines) : Grid::contiguous(rows, lines);
        add_solve<Exec>(name + std::to_string(rows), {grid, most_copies}, toeplitz(matrix.entries));
      }
    }
  }
}

template <class Exec>
void add_recurrences() {
  const double most_copies = is_host<Exec> ? 1.5 : 1.2;
  const auto add_both_ways = [](const std::string& name, const BatchCase& test,
                                const tercet::Recurrence<double>& recurrence) {
    add_solve<Exec>(name + "/forward", test, recurrence);
    add_solve<Exec>(name + "/backward", test, recurrence.backward());
  };
  for (const Grid& grid :
       {Grid::line(many_rows<Exec>), Grid::cube(256, 0), Grid::cube(256, 1), Grid::cube(256, 2)}) {
    const std::string shape = name_of(grid);
    add_both_ways("recurrence/order1/" + shape, {grid, most_copies}, tercet::Recurrence(0.9));
    add_both_ways("recurrence/order2/" + shape, {grid, most_copies}, tercet::Recurrence(1.6, -0.8));
    // The sizes of the coefficients sum to less than 1, so it decays.
    add_solve<Exec>("recurrence/order8/" + shape + "/forward", {grid},
                    tercet::Recurrence(0.3, -0.2, 0.15, -0.1, 0.08, -0.06, 0.04, -0.02));
    add<Exec>("recurrence/variable/" + shape + "/forward", {grid}, &run_variable<Exec>);
  }
}

template <class Exec>
void add_methods() {
  for (const Grid& grid :
       {Grid::line(many_rows<Exec>), Grid::line(1000), Grid::cube(256, 0), Grid::cube(256, 2)}) {
    for (const Named& matrix : {dominant, laplacian}) {
      for (const Method method :
           {Method::automatic, Method::partition, Method::cyclic_reduction, Method::pivoting}) {
        BatchCase test{grid};
        test.options.method = method;
        add_solve<Exec>("method/" + name_of(grid) + "/" + matrix.name + "/" + to_string(method), test,
                        toeplitz(matrix.entries));
      }
    }
  }
}

template <class Exec>
void add_kinds() {
  const tercet::Toeplitz<double> real = toeplitz(dominant.entries);
  // A Crank-Nicolson step of Schrödinger's equation.
  const tercet::Toeplitz<Complex> complex(Complex(0, -1), Complex(1, 2), Complex(0, -1));
  for (const int axis : {0, 2}) {
    const BatchCase test{Grid::cube(256, axis)};
    BatchCase singular = test;
    singular.options.zero_mean = true;
    const std::string shape = name_of(test.grid);
    add_solve<Exec, float>("kind/float/" + shape, test, real);
    add_solve<Exec, Complex>("kind/complex_rhs/" + shape, test, real);
    add_solve<Exec, Complex>("kind/complex_matrix/" + shape, test, complex);
    add<Exec>("kind/shift/" + shape, test, &run_shifted<Exec, double>);
    add<Exec>("kind/shift_complex_rhs/" + shape, test, &run_shifted<Exec, Complex>);
    add_solve<Exec>("kind/zero_mean/" + shape, singular, toeplitz(laplacian.entries).periodic());
    add<Exec>("kind/apply/" + shape, test, &run_apply<Exec, tercet::Toeplitz<double>>, real);
  }

  const Grid line = Grid::line(many_rows<Exec>);
  const double h = 1 / static_cast<double>(line.rows());
  add_solve<Exec>("kind/periodic/" + name_of(line), {line}, real.periodic());
  // h² (-u'' + u' + u)
  add_solve<Exec>("kind/parts/" + name_of(line), {line},
                  tercet::Toeplitz<double>(tercet::Parts(-1.0, h, h * h)));
}

template <class Exec>
void add_all() {
  add_fields<Exec>();
  add_lengths<Exec>();
  add_recurrences<Exec>();
  add_methods<Exec>();
  add_kinds<Exec>();
}

}  // namespace

void register_batches() {
  add_all<Kokkos::DefaultHostExecutionSpace>();
#ifdef KOKKOS_ENABLE_CUDA
  add_all<Kokkos::Cuda>();
#endif
}

}  // namespace bench
