#include "support/families.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace test {
namespace {

Complex phase(Type type, Random& random) {
  return is_complex(type) ? std::polar(1.0, pi * random.uniform()) : random.sign();
}

Row scaled(const Row& row, double factor) {
  return {factor * row.lower, factor * row.diagonal, factor * row.upper};
}

/// A diagonal matrix, rotated into a tridiagonal one with the same singular values.
class Rotated {
 public:
  Rotated(int n, double condition, Random& random) : n_(n), rows_(n) {
    for (int i = 0; i < n; ++i) at(i, i) = std::pow(condition, -i / std::max(n - 1.0, 1.0));
    for (int i = 1; i < n; ++i) {
      rotate(true, i, random.uniform(), random.uniform());
      chase_from_below(i, 0);
    }
    for (int i = 1; i < n; ++i) {
      rotate(false, i, random.uniform(), random.uniform());
      if (i < 2) continue;
      rotate(true, i - 1, at(i - 2, i), at(i - 1, i));
      chase_from_below(i - 1, 1);
    }
  }

  [[nodiscard]] Row row(std::size_t i) const {
    return {rows_[i][reach - 1], rows_[i][reach], rows_[i][reach + 1]};
  }

 private:
  static constexpr int reach = 3;

  double& at(int i, int j) { return rows_[i][j - i + reach]; }

  /// Rotates the rows or columns k - 1 and k by the angle that takes (gone, kept) to (0, something).
  void rotate(bool are_rows, int k, double gone, double kept) {
    if (gone == 0) return;
    const double cosine = kept / std::hypot(gone, kept);
    const double sine = gone / std::hypot(gone, kept);
    for (int j = std::max(k - reach, 0); j < std::min(k + reach, n_); ++j) {
      double& first = are_rows ? at(k - 1, j) : at(j, k - 1);
      double& second = are_rows ? at(k, j) : at(j, k);
      const double old = first;
      first = (cosine * old) - (sine * second);
      second = (sine * old) + (cosine * second);
    }
  }

  /// Chases the entry of `row` that lies beyond the `below` lower diagonals off the top of the matrix.
  void chase_from_below(int row, int below) {
    for (int k = row - below; k >= 1; k -= 1 + below) {
      rotate(false, k, at(k + below, k - 1), at(k + below, k));
      if (k >= 2) rotate(true, k - 1, at(k - 2, k), at(k - 1, k));
    }
  }

  int n_;
  std::vector<std::array<double, (2 * reach) + 1>> rows_;
};

/// What the formula of a row may depend on.
struct Place {
  [[nodiscard]] Complex u() const { return random->value(type); }
  [[nodiscard]] Complex u_or_zero() const { return random->one_in(2) ? u() : 0; }

  Type type;
  double i;  ///< From 1.
  double n;
  Random* random;
};

using Formula = Row (*)(const Place&);

Family by_formula(const char* name, Formula formula) {
  return [=](Type type, std::size_t count, std::size_t n) {
    Random random(n);
    return General(name, type, count, n, [&](std::size_t /*line*/, std::size_t i) {
      return formula({type, static_cast<double>(i + 1), static_cast<double>(n), &random});
    });
  };
}

Row random_row(const Place& p) { return {p.u(), p.u(), p.u()}; }

Row dominant_row(const Place& p) {
  const double size = 3.5 + (p.random->uniform() / 2);
  return {p.u(), size * phase(p.type, *p.random), p.u()};
}

Row dorr_row(const Place& p) {
  const double diffusion = 1e-4 * (p.n + 1) * (p.n + 1);
  const double convection = ((p.n + 1) / 2) - p.i;
  const double lower = -diffusion + std::min(convection, 0.0);
  const double upper = -diffusion - std::max(convection, 0.0);
  return {lower, -(lower + upper), upper};
}

Family conditioned(double power) {
  return [power](Type type, std::size_t count, std::size_t n) {
    return conditioned_matrix(type, count, n, power == 0 ? 2 : std::pow(0.1 / unit_roundoff(type), power));
  };
}

/// -u'' - k² u with k² a little off an eigenvalue of the whole line, or of a piece or a tile.
General helmholtz_matrix(Type type, std::size_t count, std::size_t n, bool is_periodic, Random& random) {
  double diagonal = 0;
  const double roughness = random.one_in(2) ? 0 : std::pow(10.0, -1.0 - static_cast<double>(random.below(8)));
  const auto rows = [&](std::size_t /*line*/, std::size_t i) -> Row {
    if (i == 0) {
      const std::size_t whole = is_periodic ? n : n + 1;
      const std::size_t span =
          random.one_in(2) ? whole : (std::size_t{8} << random.below(8)) - 1 + random.below(3);
      const std::size_t mode = (1 + random.below(random.one_in(2) ? 3 : span)) * (is_periodic ? 2 : 1);
      const double offset = random.uniform() * std::pow(10.0, -static_cast<double>(random.below(14)));
      diagonal = 2 * std::cos(pi * (static_cast<double>(mode) + offset) / static_cast<double>(span));
    }
    return {-1, diagonal + (roughness * random.value(type)), -1};
  };
  return {"Helmholtz", type, count, n, rows};
}

General arbitrary_entries(Type type, std::size_t count, std::size_t n, bool is_periodic, Random& random) {
  const Place place{type, 0, 0, &random};
  const auto by_rows = [&](const char* name, const std::function<Row()>& row) {
    return General(name, type, count, n, [&](std::size_t /*line*/, std::size_t /*row*/) { return row(); });
  };
  const Row constant = random_row(place);
  switch (random.below(9)) {
    case 0:
      return by_rows("random", [&] { return random_row(place); });
    case 1:
      return by_rows("constant", [&] { return constant; });
    case 2:
      return by_rows("dominant", [&] { return dominant_row(place); });
    case 3:
      return by_rows("mostly dominant",
                     [&] { return random.one_in(2 * n) ? random_row(place) : dominant_row(place); });
    case 4:
      return by_rows("barely dominant or not", [&] {
        Row row = random_row(place);
        row.diagonal = (std::abs(row.lower) + std::abs(row.upper)) * (1 + (random.uniform() / 200));
        return Row{-std::abs(row.lower), row.diagonal, -std::abs(row.upper)};
      });
    case 5:
      return by_rows("graded", [&] { return scaled(random_row(place), std::exp2(20 * random.uniform())); });
    case 6:
      return by_rows("real", [&] { return random_row({Type::real_double, 0, 0, &random}); });
    default:
      return helmholtz_matrix(type, count, n, is_periodic, random);
  }
}

}  // namespace

General random_matrix(Type type, std::size_t count, std::size_t n) {
  return by_formula("(U, U, U)", random_row)(type, count, n);
}

General dominant_matrix(Type type, std::size_t count, std::size_t n) {
  return by_formula("dominant", dominant_row)(type, count, n);
}

General mixing_matrix(Type type, std::size_t count, std::size_t n, double coupling, double sum) {
  Random random(n);
  std::vector<double> faces(n);
  const auto rows = [&](std::size_t /*line*/, std::size_t i) -> Row {
    if (i == 0) std::generate(faces.begin(), faces.end(), [&] { return std::pow(10.0, random.uniform()); });
    return {-coupling * faces[i], sum * std::exp2(random.uniform()), -coupling * faces[(i + 1) % n]};
  };
  return General("mixing", type, count, n, rows).as_sums();
}

General conditioned_matrix(Type type, std::size_t count, std::size_t n, double condition) {
  constexpr std::size_t block = 251;
  Random random(n);
  const Rotated whole(n < block ? 0 : block, condition, random);
  const Rotated rest(static_cast<int>(n % block), condition, random);
  std::array<Complex, 3> columns{1, 1, 1};  // Phases leave the singular values as they are.
  const auto rows = [&](std::size_t /*line*/, std::size_t i) -> Row {
    const Row row = (i < n - (n % block) ? whole : rest).row(i % block);
    const Complex own = phase(type, random);
    columns = {columns[1], columns[2], phase(type, random)};
    return {own * row.lower * columns[0], own * row.diagonal * columns[1], own * row.upper * columns[2]};
  };
  return {"condition " + std::to_string(condition), type, count, n, rows};
}

std::vector<Family> regular_families() {
  // LAPACK's last three types are random matrices, scaled. Dominant ones are added, which take another path.
  return {
      by_formula("diagonal", [](const Place& p) { return Row{0, 1.5 + (p.u() / 2.0), 0}; }),
      conditioned(0),
      conditioned(0.5),
      conditioned(1),
      by_formula("huge", [](const Place& p) { return scaled(random_row(p), huge_factor(p.type)); }),
      by_formula("tiny", [](const Place& p) { return scaled(random_row(p), 1 / huge_factor(p.type)); }),
      by_formula("huge and dominant",
                 [](const Place& p) { return scaled(dominant_row(p), huge_factor(p.type)); }),
      by_formula("tiny and dominant",
                 [](const Place& p) { return scaled(dominant_row(p), 1 / huge_factor(p.type)); }),
      random_matrix,
      by_formula("(U, 1e8, U)", [](const Place& p) { return Row{p.u(), 1e8, p.u()}; }),
      by_formula("(U, 64, U)", [](const Place& p) { return Row{p.u(), 64, p.u()}; }),
      by_formula("(U, 1e-8, U)", [](const Place& p) { return Row{p.u(), 1e-8, p.u()}; }),
      // With an odd number of rows it is singular, so there the last has a 1.
      by_formula("(U, 0, U)",
                 [](const Place& p) { return Row{p.u(), p.i == p.n ? std::fmod(p.n, 2) : 0, p.u()}; }),
      by_formula("(1, 1e-8, 1)", [](const Place& /*p*/) { return Row{1, 1e-8, 1}; }),
      by_formula("(-1, 4, 1)", [](const Place& /*p*/) { return Row{-1, 4, 1}; }),
      by_formula("(-1, 4, U)", [](const Place& p) { return Row{-1, 4, p.u()}; }),
      by_formula("(1e-50 U, U, U)", [](const Place& p) { return Row{1e-50 * p.u(), p.u(), p.u()}; }),
      by_formula("half zero", [](const Place& p) { return Row{p.u_or_zero(), p.u(), p.u_or_zero()}; }),
      by_formula("lesp", [](const Place& p) { return Row{1 / p.i, -((2 * p.i) + 3), p.i + 1}; }),
      by_formula("Dorr", dorr_row),
  };
}

General arbitrary_matrix(Type type, std::size_t count, std::size_t n, Random& random) {
  const bool is_periodic = random.one_in(3);
  General matrix = arbitrary_entries(type, count, n, is_periodic, random);
  matrix.is_periodic = is_periodic;
  matrix.is_transposed = random.one_in(4);
  matrix.are_sums = random.one_in(6);
  const bool is_shared = random.one_in(4);
  for (Diagonal& diagonal : matrix.diagonals) {
    if (is_shared || random.one_in(8)) diagonal.form = random.one_in(4) ? Form::number : Form::shared;
    if (random.one_in(4)) diagonal.layout = all_layouts[random.below(all_layouts.size())];
  }
  if (random.one_in(5)) matrix.shifts = make_line(type, Pattern::rough, count, random);
  if (!is_periodic && random.one_in(4)) {
    for (std::size_t line = 0; line < count; ++line) {
      const std::size_t begin = random.one_in(2) ? 0 : random.below(n + 1);
      matrix.ranges.push_back({begin, begin + random.below(n + 1 - begin)});
    }
  }
  return matrix;
}

}  // namespace test
