/// \file
/// A matrix in the plain form that the peers and the residual read.
#pragma once

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>

#include "arrays.hpp"
#include "matrices.hpp"

namespace bench {

/// Symmetric and constant but for its first entry, or else with diagonals laid out like the right side.
template <class Scalar>
struct System {
  Scalar off_diagonal{};
  Scalar diagonal{};
  Scalar first_diagonal{};
  const Scalar* lower = nullptr;
  const Scalar* middle = nullptr;
  const Scalar* upper = nullptr;
  double norm = 0;  ///< At least the sum of the sizes of any row's entries.
  bool needs_pivoting = false;
  bool is_periodic = false;

  static System constant(Scalar off_diagonal, Scalar diagonal, Scalar first_diagonal) {
    System system{off_diagonal, diagonal, first_diagonal};
    system.norm = 2 * size_of(off_diagonal) + std::max(size_of(diagonal), size_of(first_diagonal));
    return system;
  }

  static System constant(const Symmetric& matrix) {
    const auto entry = [](double value) { return Scalar(static_cast<Real<Scalar>>(value)); };
    return constant(entry(matrix.off_diagonal), entry(matrix.diagonal), entry(matrix.first_diagonal));
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_constant() const { return middle == nullptr; }

  /// The entries of the row at index `i` of the right side.
  KOKKOS_FUNCTION Scalar lower_at(Index i) const { return is_constant() ? off_diagonal : lower[i]; }
  KOKKOS_FUNCTION Scalar upper_at(Index i) const { return is_constant() ? off_diagonal : upper[i]; }
  KOKKOS_FUNCTION Scalar middle_at(Index i, bool is_first) const {
    if (!is_constant()) return middle[i];
    return is_first ? first_diagonal : diagonal;
  }

 private:
  static double size_of(Scalar value) { return std::abs(tercet::detail::given(value)); }
};

/// The ranges of the real parts of a random matrix's entries.
struct Family {
  double least_coupling;
  double most_coupling;
  double least_middle;
  double most_middle;
  bool needs_pivoting;
};

inline constexpr Family random_rows{-1, 1, -1, 1, true};
/// By columns too, and also if each part of an entry is such.
inline constexpr Family dominant_rows{-1, 1, 2, 3, false};

/// A matrix with `count` rows in all, drawn from a family.
template <class Space, class Scalar>
class RandomMatrix {
 public:
  RandomMatrix(const Family& family, Index count, Index offset = 0) : diagonals_(Space(), count, offset) {
    using Draw = Fill<Space, Scalar>;
    Draw::noise(diagonals_.lower.data(), count, family.least_coupling, family.most_coupling, 1);
    Draw::noise(diagonals_.middle.data(), count, family.least_middle, family.most_middle, 2);
    Draw::noise(diagonals_.upper.data(), count, family.least_coupling, family.most_coupling, 3);
    system_.lower = diagonals_.lower.data();
    system_.middle = diagonals_.middle.data();
    system_.upper = diagonals_.upper.data();
    system_.norm = parts_in<Scalar> * (2 * std::abs(family.least_coupling) + family.most_middle);
    system_.needs_pivoting = family.needs_pivoting;
  }

  [[nodiscard]] const System<Scalar>& system() const { return system_; }

  /// Returns `use(lower, middle, upper)`, which are Views in the shape of `grid`.
  template <class Use>
  auto with_views(const Grid& grid, const Use& use) const {
    return with_shape<Space>(grid, use, diagonals_.lower.data(), diagonals_.middle.data(),
                             diagonals_.upper.data());
  }

 private:
  Diagonals<Scalar> diagonals_;
  System<Scalar> system_;
};

}  // namespace bench
