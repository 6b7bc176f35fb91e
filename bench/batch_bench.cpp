/// \file
/// The list of cases for batches, recurrences, forced methods and other kinds of problem.
#include <Kokkos_Core.hpp>
#include <tercet/tercet.hpp>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "lists.hpp"
#include "matrices.hpp"
#include "runs.hpp"

namespace bench {
namespace {

using Complex = Kokkos::complex<double>;
using tercet::Method;

template <class Exec, class Scalar = double>
void add_toeplitz(const std::string& name, const Case& test, const Named& matrix, bool is_periodic = false) {
  add<Exec>(name, test, &run_toeplitz<Exec, Scalar>, matrix.entries, is_periodic);
}

template <class Exec>
Outcome race_filter(const Trial<Exec, double>& trial, tercet::Plan<Exec, double> plan, const Filter& filter) {
  return race_plan<Exec, double>(trial, std::move(plan), [&](const double* b, const double* x) {
    return backward_error<Exec>(filter, trial.test().grid, b, x);
  });
}

template <class Exec>
Outcome run_recurrence(const Case& test, const Filter& filter) {
  const Trial<Exec, double> trial(test);
  const tercet::Recurrence<double> forward(filter.coefficients);
  return race_filter(trial, plan_for<Exec>(trial, filter.is_backward ? forward.backward() : forward), filter);
}

/// Coefficients between 0.5 and 1, which decay.
template <class Exec>
Outcome run_variable(const Case& test) {
  const Array<double> coefficients(Exec(), test.grid.size());
  Fill<Exec, double>::noise(coefficients.data(), test.grid.size(), 0.5, 1, 1);
  const Trial<Exec, double> trial(test);
  const auto make_plan = [&](const auto& a) { return plan_for<Exec>(trial, tercet::VariableRecurrence(a)); };
  return race_filter(trial, with_shape<Exec>(test.grid, make_plan, coefficients.data()),
                     {{1}, false, coefficients.data()});
}

/// The lines of Poisson's equation in a cube, after sine transforms along the other two axes.
template <class Exec, class Scalar>
Outcome run_shifted(const Case& test) {
  const Index side = test.grid.rows();
  const double step = std::acos(-1.0) / static_cast<double>(side + 1);
  const auto eigenvalue = [&](Index mode) { return 2 - 2 * std::cos(step * static_cast<double>(mode + 1)); };
  const Kokkos::View<double**, Kokkos::HostSpace> shifts("bench::shifts", side, side);
  for (Index i = 0; i < side; ++i) {
    for (Index j = 0; j < side; ++j) shifts(i, j) = eigenvalue(i) + eigenvalue(j);
  }
  return run_form<Exec, Scalar>(test, toeplitz(laplacian.entries).with_shift(shifts), 12);
}

template <class Exec>
void add_fields() {
  for (const Index side : {256, 512}) {
    for (const Named& matrix : {dominant, diffusion}) {
      for (const int axis : {0, 1, 2}) {
        Case test(Grid::cube(side, axis), is_host<Exec> ? 1.5 : 1.3);
        test.targets.goal_copies = goals<Exec>.field;
        test.targets.least_speedups = {{"dpttrs", 2}, {"SerialPttrs", 1}, {"cusparse", 3.5}};
        test.has_peers = true;
        const std::string name = "field/" + name_of(test.grid) + "/" + matrix.name;
        add_toeplitz<Exec>(name + "/plain", test, matrix);
        add_toeplitz<Exec>(name + "/periodic", test, matrix, true);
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
        add_toeplitz<Exec>(name + std::to_string(rows), Case(grid, most_copies), matrix);
      }
    }
  }
}

template <class Exec>
void add_recurrences() {
  const double most_copies = is_host<Exec> ? 1.5 : 1.2;
  const auto add_both_ways = [](const std::string& name, const Case& test,
                                const std::vector<double>& coefficients) {
    add<Exec>(name + "/forward", test, &run_recurrence<Exec>, Filter{coefficients});
    add<Exec>(name + "/backward", test, &run_recurrence<Exec>, Filter{coefficients, true});
  };
  for (const Grid& grid :
       {Grid::line(many_rows<Exec>), Grid::cube(256, 0), Grid::cube(256, 1), Grid::cube(256, 2)}) {
    const std::string shape = name_of(grid);
    add_both_ways("recurrence/order1/" + shape, Case(grid, most_copies), {0.9});
    add_both_ways("recurrence/order2/" + shape, Case(grid, most_copies), {1.6, -0.8});
    // The sizes of the coefficients sum to less than 1, so it decays.
    add<Exec>("recurrence/order8/" + shape + "/forward", Case(grid), &run_recurrence<Exec>,
              Filter{{0.3, -0.2, 0.15, -0.1, 0.08, -0.06, 0.04, -0.02}});
    add<Exec>("recurrence/variable/" + shape + "/forward", Case(grid), &run_variable<Exec>);
  }
}

template <class Exec>
void add_methods() {
  for (const Grid& grid :
       {Grid::line(many_rows<Exec>), Grid::line(1000), Grid::cube(256, 0), Grid::cube(256, 2)}) {
    for (const Named& matrix : {dominant, laplacian}) {
      for (const Method method :
           {Method::automatic, Method::partition, Method::cyclic_reduction, Method::pivoting}) {
        Case test(grid);
        test.options.method = method;
        add_toeplitz<Exec>("method/" + name_of(grid) + "/" + matrix.name + "/" + to_string(method), test,
                           matrix);
      }
    }
  }
}

template <class Exec>
void add_kinds() {
  using Matrix = tercet::Toeplitz<double>;
  for (const int axis : {0, 2}) {
    const Case test(Grid::cube(256, axis));
    Case singular = test;
    singular.options.zero_mean = true;
    const std::string shape = name_of(test.grid);
    add_toeplitz<Exec, float>("kind/float/" + shape, test, dominant);
    add_toeplitz<Exec, Complex>("kind/complex_rhs/" + shape, test, dominant);
    add<Exec>("kind/complex_matrix/" + shape, test, &run_schrodinger<Exec, Complex>);
    add<Exec>("kind/shift/" + shape, test, &run_shifted<Exec, double>);
    add<Exec>("kind/shift_complex_rhs/" + shape, test, &run_shifted<Exec, Complex>);
    add<Exec>("kind/zero_mean/" + shape, singular, &run_form<Exec, double, Matrix>,
              toeplitz(laplacian.entries).periodic(), 4.0);
    add<Exec>("kind/apply/" + shape, test, &run_apply<Exec, Matrix>, toeplitz(dominant.entries),
              System<double>::constant(dominant.entries));
  }

  const Case line(Grid::line(many_rows<Exec>));
  const double h = 1 / static_cast<double>(line.grid.rows());
  add_toeplitz<Exec>("kind/periodic/" + name_of(line.grid), line, dominant, true);
  // h² (-u'' + u' + u)
  add<Exec>("kind/parts/" + name_of(line.grid), line, &run_form<Exec, double, Matrix>,
            Matrix(tercet::Parts(-1.0, h, h * h)), 4.0);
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
  add_all<Host>();
#ifdef KOKKOS_ENABLE_CUDA
  add_all<Kokkos::Cuda>();
#endif
}

}  // namespace bench
