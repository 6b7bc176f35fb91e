/// \file
/// The list of cases that cover the whole range of sizes, scalar types and placements.
#include <Kokkos_Core.hpp>

#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "lists.hpp"
#include "matrices.hpp"
#include "runs.hpp"

namespace bench {
namespace {

/// A scalar type and a matrix.
struct Kind {
  std::string scalar;
  std::string matrix;
  std::function<Outcome(const Case&)> run;
  double goal_copies;  ///< For a long line.

  [[nodiscard]] std::string name() const { return scalar + "/" + matrix; }
  [[nodiscard]] bool is_double() const { return scalar == "double"; }
  [[nodiscard]] bool is_either(const char* one, const char* other) const {
    return matrix == one || matrix == other;
  }
};

template <class Exec, class Scalar>
void add_kinds(std::vector<Kind>& kinds, const char* scalar) {
  const auto constant = [](const Named& matrix, bool is_periodic) {
    return [=](const Case& test) { return run_toeplitz<Exec, Scalar>(test, matrix.entries, is_periodic); };
  };
  const auto variable = [](const Family& family) {
    return [=](const Case& test) { return run_general<Exec, Scalar>(test, family, false); };
  };
  const Goals aims = std::is_same_v<Scalar, double> ? goals<Exec> : Goals{};
  kinds.push_back({scalar, dominant.name, constant(dominant, false), aims.dominant_line});
  kinds.push_back({scalar, poisson.name, constant(poisson, false), aims.paper_line});
  kinds.push_back({scalar, "periodic", constant(dominant, true), 0});
  if constexpr (is_complex<Scalar>)
    kinds.push_back({scalar, "schrodinger", &run_schrodinger<Exec, Scalar>, 0});
  kinds.push_back({scalar, "dominant", variable(dominant_rows), 0});
  kinds.push_back({scalar, "random", variable(random_rows), 0});
}

Case against_peers(const Grid& grid) {
  Case test(grid);
  test.has_peers = true;
  test.targets.least_speedups["fastest"] = 1;
  return test;
}

std::string power_name(int power) { return "2^" + std::to_string(power); }

/// On a CPU each of the longest lines takes many seconds, so there they are only for doubles, and for floats
/// with the two main matrices.
template <class Exec>
void add_lines(const Kind& kind) {
  const bool is_main = kind.is_either(dominant.name, poisson.name);
  const bool has_longest = !is_host<Exec> || kind.is_double() || (kind.scalar == "float" && is_main);
  for (int power = 6; power <= (has_longest ? 30 : 24); power += 2) {
    Case test = against_peers(Grid::line(Index{1} << power));
    if (test.grid.size() >= many_rows<Exec>) test.targets.goal_copies = kind.goal_copies;
    add<Exec>("range/line/" + kind.name() + "/" + power_name(power) + "/out_of_place", test, kind.run);
  }
}

/// In place, of odd length and one scalar off alignment, each at three sizes.
template <class Exec>
void add_placements(const Kind& kind) {
  if (!kind.is_double() && !kind.is_either(dominant.name, "dominant")) return;
  for (const int power : {8, 16, is_host<Exec> ? 22 : 26}) {
    const Index rows = Index{1} << power;
    const std::string name = "range/line/" + kind.name() + "/" + power_name(power);
    Case in_place = against_peers(Grid::line(rows));
    Case unaligned = in_place;
    in_place.in_place = true;
    unaligned.offset = 1;
    add<Exec>(name + "/in_place", in_place, kind.run);
    add<Exec>(name + "+1/odd", against_peers(Grid::line(rows + 1)), kind.run);
    add<Exec>(name + "/unaligned", unaligned, kind.run);
  }
}

template <class Exec>
void add_cubes(const Kind& kind) {
  if (!kind.is_either(dominant.name, "dominant")) return;
  const auto sides =
      kind.is_double() ? std::vector<Index>{8, 16, 32, 64, 101, 128} : std::vector<Index>{16, 128};
  for (const Index side : sides) {
    for (const int axis : {0, 1, 2}) {
      const Case apart = against_peers(Grid::cube(side, axis));
      const std::string name = "range/batch/" + kind.name() + "/" + name_of(apart.grid);
      add<Exec>(name + "/out_of_place", apart, kind.run);
      if (!kind.is_double() || (side != 16 && side != 128)) continue;
      Case in_place = apart;
      Case unaligned = apart;
      in_place.in_place = true;
      unaligned.offset = 1;
      add<Exec>(name + "/in_place", in_place, kind.run);
      add<Exec>(name + "/unaligned", unaligned, kind.run);
    }
  }
}

template <class Exec>
void add_few_lines(const Kind& kind) {
  if (!kind.is_double() || !kind.is_either(dominant.name, "dominant")) return;
  for (const Index rows : {1000, 100000}) {
    for (const Index lines : {2, 4, 7}) {
      const std::string name =
          "range/few/" + kind.name() + "/" + std::to_string(lines) + "x" + std::to_string(rows);
      add<Exec>(name + "/contiguous", against_peers(Grid::contiguous(rows, lines)), kind.run);
      add<Exec>(name + "/strided", against_peers(Grid::interleaved(rows, lines)), kind.run);
    }
  }
}

/// The outcome at the usual size, with its growth from there to `larger`.
Outcome run_growth(const Case& test, const Grid& larger, const Kind& kind) {
  const Outcome large = kind.run(Case(larger));
  Outcome usual = kind.run(test);
  usual.growth.time = large.seconds / usual.seconds * static_cast<double>(test.grid.size()) /
                      static_cast<double>(larger.size());
  const bool has_workspace = large.workspace_percent > 0;
  usual.growth.workspace = has_workspace ? large.workspace_percent / usual.workspace_percent : 0;
  return usual;
}

template <class Exec>
void add_growth(const Kind& kind) {
  if (!kind.is_double() || kind.matrix == "periodic") return;
  const Index rows = kind.is_either("dominant", "random") ? Index{1} << 24 : many_rows<Exec>;
  std::vector<std::pair<Grid, Grid>> sizes{{Grid::line(rows), Grid::line(10 * rows)}};
  if (kind.is_either(dominant.name, "dominant")) {
    for (const int axis : {0, 2}) sizes.emplace_back(Grid::cube(256, axis), Grid::cube(552, axis));
  }
  for (const auto& [usual, larger] : sizes)
    add<Exec>("range/growth/" + kind.name() + "/" + name_of(usual), against_peers(usual), &run_growth, larger,
              kind);
}

template <class Exec>
void add_all() {
  std::vector<Kind> kinds;
  add_kinds<Exec, double>(kinds, "double");
  add_kinds<Exec, float>(kinds, "float");
  add_kinds<Exec, Kokkos::complex<double>>(kinds, "complex_double");
  add_kinds<Exec, Kokkos::complex<float>>(kinds, "complex_float");
  for (const auto add_group :
       {&add_lines<Exec>, &add_placements<Exec>, &add_cubes<Exec>, &add_few_lines<Exec>, &add_growth<Exec>}) {
    for (const Kind& kind : kinds) add_group(kind);
  }
}

}  // namespace

void register_range() {
  add_all<Host>();
#ifdef KOKKOS_ENABLE_CUDA
  add_all<Kokkos::Cuda>();
#endif
}

}  // namespace bench
