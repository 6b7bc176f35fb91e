/// \file
/// The list of cases for `tercet::Tridiagonal`.
#include "general_bench.hpp"

#include <benchmark/benchmark.h>
#include <Kokkos_Core.hpp>
#include <tercet/tercet.hpp>

#include <cstdint>
#include <string>

#include "batch_run.hpp"
#include "grid.hpp"

namespace bench {
namespace {

/// The ranges of a random matrix's entries.
struct Family {
  double least_coupling;
  double most_coupling;
  double least_middle;
  double most_middle;
};

constexpr Family random_rows{-1, 1, -1, 1};
constexpr Family dominant_rows{-1, 1, 2, 3};  ///< By columns too, and also if each part of an entry is such.
constexpr Family mixing_rows{-50, -1, 0.5, 1};  ///< With row sums in the middle.

template <class Exec, class Real = double>
Diagonals<Exec, Real> draw(const Family& family, Index count) {
  const Exec exec;
  return {noise<Real>(exec, count, family.least_coupling, family.most_coupling, 1),
          noise<Real>(exec, count, family.least_middle, family.most_middle, 2),
          noise<Real>(exec, count, family.least_coupling, family.most_coupling, 3)};
}

/// Calls `use` with the matrix that has `diagonals` in the shape of `grid`.
template <class Scalar, class Exec, class Real, class Use>
void with_matrix(const Grid& grid, const Diagonals<Exec, Real>& diagonals, const Use& use) {
  const auto join = [&](const auto&... views) { use(tercet::Tridiagonal(views...)); };
  with_shape<Exec, Scalar>(grid, join, diagonals.lower, diagonals.middle, diagonals.upper);
}

template <class Exec>
Rivals<Exec> rivals_for(const Diagonals<Exec>& diagonals, const Grid& grid) {
  if (!peers_are_wanted()) return {};
  return {make_peers(Exec(), diagonals, grid), [diagonals](const auto& peer, const auto& b, const auto& x) {
            with_matrix<double>(peer.layout, diagonals, [&](const auto& matrix) {
              expect_solution<double>(peer.name, Exec(), matrix, peer.layout, b, x);
            });
          }};
}

/// A matrix for each line.
struct PerLine {
  Family family;
  bool is_declared;  ///< To be dominant.
  bool has_peers;
};

template <class Exec>
void run_per_line(benchmark::State& state, const BatchCase& test, const PerLine& kind) {
  const Diagonals<Exec> diagonals = draw<Exec>(kind.family, test.grid.size());
  with_matrix<double>(test.grid, diagonals, [&](const auto& matrix) {
    run_against<Exec, double>(state, test, kind.is_declared ? matrix.dominant() : matrix,
                              kind.has_peers ? rivals_for(diagonals, test.grid) : Rivals<Exec>{});
  });
}

template <class Exec>
void run_shared(benchmark::State& state, const BatchCase& test) {
  const Diagonals<Exec> diagonals = draw<Exec>(dominant_rows, test.grid.rows());
  run_solve<Exec, double>(state, test,
                          tercet::Tridiagonal(diagonals.lower, diagonals.middle, diagonals.upper));
}

/// A matrix for each line of a cube.
template <class Exec, class Scalar>
class CubeMatrix {
 public:
  CubeMatrix(const Family& family, const Grid& grid)
      : side_(grid.rows()),
        flat_(draw<Exec, Real>(family, grid.size() * (tercet::detail::is_complex<Scalar> ? 2 : 1))) {}

  [[nodiscard]] auto by_entries() const {
    return tercet::Tridiagonal(shaped(flat_.lower), shaped(flat_.middle), shaped(flat_.upper));
  }

  [[nodiscard]] auto by_sums() const {
    return tercet::Tridiagonal(shaped(flat_.lower), tercet::RowSums(shaped(flat_.middle)),
                               shaped(flat_.upper));
  }

 private:
  using Real = tercet::detail::Real<Scalar>;

  [[nodiscard]] Shaped<Exec, Scalar***> shaped(const Flat<Exec, Real>& flat) const {
    return Shaped<Exec, Scalar***>(reinterpret_cast<Scalar*>(flat.data()), side_, side_, side_);
  }

  Index side_;
  Diagonals<Exec, Real> flat_;
};

template <class Exec, class Scalar>
void run_scalar(benchmark::State& state, const BatchCase& test) {
  const CubeMatrix<Exec, Scalar> cube(dominant_rows, test.grid);
  run_solve<Exec, Scalar>(state, test, cube.by_entries());
}

/// From half of the rows to all of them.
Kokkos::View<Index*, Kokkos::HostSpace> depths_of(const Grid& grid) {
  const Kokkos::View<Index*, Kokkos::HostSpace> depths("bench::depths", grid.lines());
  for (Index line = 0; line < grid.lines(); ++line)
    depths(line) = grid.rows() - line * 37 % (grid.rows() / 2 + 1);
  return depths;
}

enum class Form : std::uint8_t { periodic, row_sums, ragged, transposed, apply };

template <class Exec>
void run_form(benchmark::State& state, const BatchCase& test, Form form) {
  const CubeMatrix<Exec, double> cube(form == Form::row_sums ? mixing_rows : dominant_rows, test.grid);
  const auto matrix = cube.by_entries();
  switch (form) {
    case Form::periodic:
      run_solve<Exec, double>(state, test, matrix.periodic());
      break;
    case Form::row_sums:
      run_solve<Exec, double>(state, test, cube.by_sums());
      break;
    case Form::ragged:
      run_solve<Exec, double>(state, test, matrix.with_rows(0, depths_of(test.grid)));
      break;
    case Form::transposed:
      run_solve<Exec, double>(state, test, tercet::transposed(matrix));
      break;
    case Form::apply:
      run_apply<Exec>(state, test, matrix);
      break;
  }
}

constexpr Index batch_rows = Index{1} << 24;

Grid batch_of(Index rows, bool strided) {
  return strided ? Grid::interleaved(rows, batch_rows / rows) : Grid::contiguous(rows, batch_rows / rows);
}

std::string batch_name(Index rows, bool strided) {
  return (strided ? "strided/" : "contiguous/") + std::to_string(rows);
}

template <class Exec>
void add_lines() {
  for (const int power : {24, 25, 26}) {
    BatchCase test{Grid::line(Index{1} << power)};
    test.most_workspace_percent = is_host<Exec> ? 0 : 100;
    BatchCase forced = test;
    forced.options.method = tercet::Method::pivoting;
    const std::string rows = name_of(test.grid);
    const std::string name = "general/line/dominant/" + rows;
    add<Exec>("general/line/random/" + rows, test, &run_per_line<Exec>, PerLine{random_rows, false, true});
    add<Exec>(name, test, &run_per_line<Exec>, PerLine{dominant_rows, false, true});
    add<Exec>(name + "/pivoting", forced, &run_per_line<Exec>, PerLine{dominant_rows, false, true});
    add<Exec>(name + "/declared", test, &run_per_line<Exec>, PerLine{dominant_rows, true, true});
  }
}

template <class Exec>
void add_batches() {
  for (const bool strided : {false, true}) {
    for (const Index rows : {64, 100, 128, 256, 300, 400, 512, 1000, 1024, 2048, 4096}) {
      BatchCase test{batch_of(rows, strided)};
      if (!is_host<Exec>) test.most_copies = rows <= 512 ? 3.2 : 5;
      add<Exec>("general/batch/" + batch_name(rows, strided), test, &run_per_line<Exec>,
                PerLine{dominant_rows, true, true});
    }
    for (const Index rows : {64, 512, 4096}) {
      const BatchCase test{batch_of(rows, strided)};
      const std::string name = "general/batch/" + batch_name(rows, strided);
      add<Exec>(name + "/undeclared", test, &run_per_line<Exec>, PerLine{dominant_rows, false, false});
      add<Exec>(name + "/random", test, &run_per_line<Exec>, PerLine{random_rows, false, false});
    }
  }
}

template <class Exec>
void add_shared() {
  const double most_copies = is_host<Exec> ? 1.6 : 1.4;
  for (const Index side : {256, 512}) {
    if (is_host<Exec> && side > 256) continue;
    for (const int axis : {0, 1, 2}) {
      const Grid grid = Grid::cube(side, axis);
      add<Exec>("general/shared/" + name_of(grid), {grid, most_copies}, &run_shared<Exec>);
    }
  }
  for (const bool strided : {false, true}) {
    for (const Index rows : {64, 256, 1024, 4096}) {
      add<Exec>("general/shared/" + batch_name(rows, strided), {batch_of(rows, strided), most_copies},
                &run_shared<Exec>);
    }
  }
}

template <class Exec>
void add_kinds() {
  for (const int axis : {0, 2}) {
    const BatchCase test{Grid::cube(256, axis)};
    const auto name = [&](const std::string& kind) {
      return "general/kind/" + kind + "/" + name_of(test.grid);
    };
    add<Exec>(name("float"), test, &run_scalar<Exec, float>);
    add<Exec>(name("complex"), test, &run_scalar<Exec, Kokkos::complex<double>>);
    add<Exec>(name("periodic"), test, &run_form<Exec>, Form::periodic);
    add<Exec>(name("row_sums"), test, &run_form<Exec>, Form::row_sums);
    add<Exec>(name("ragged"), test, &run_form<Exec>, Form::ragged);
    add<Exec>(name("transposed"), test, &run_form<Exec>, Form::transposed);
    add<Exec>(name("apply"), test, &run_form<Exec>, Form::apply);
  }
}

template <class Exec>
void add_all() {
  add_lines<Exec>();
  add_batches<Exec>();
  add_shared<Exec>();
  add_kinds<Exec>();
}

}  // namespace

void register_general() {
  add_all<Kokkos::DefaultHostExecutionSpace>();
#ifdef KOKKOS_ENABLE_CUDA
  add_all<Kokkos::Cuda>();
#endif
}

}  // namespace bench
