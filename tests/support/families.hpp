/// \file
/// Matrices with variable coefficients that test the stability of a solver.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "support/general.hpp"

namespace test {

/// Makes `count` matrices of `n` rows.
using Family = std::function<General(Type type, std::size_t count, std::size_t n)>;

/// A factor that takes entries close to overflow, as in LAPACK's tests. Its reciprocal does so for underflow.
constexpr double huge_factor(Type type) { return is_single(type) ? 0x1p100 : 0x1p972; }

/// (U, U, U), where U is uniform from -1 to 1 in each part. It needs pivoting.
General random_matrix(Type type, std::size_t count, std::size_t n);

/// Dominant by rows and by columns, whichever of its diagonals are shared. The signs are random.
General dominant_matrix(Type type, std::size_t count, std::size_t n);

/// Symmetric, with or without its corners, and given by its sums. These are `sum` to within a factor of 2,
/// and the couplings are -`coupling` to within a factor of 10.
General mixing_matrix(Type type, std::size_t count, std::size_t n, double coupling, double sum);

/// Blocks of up to 251 rows, made as LAPACK's dlatms makes them, whose singular values fall geometrically
/// from 1 to 1 / `condition`.
General conditioned_matrix(Type type, std::size_t count, std::size_t n, double condition);

/// The types of LAPACK's tests that are not singular, and twelve families from the literature on pivoting.
std::vector<Family> regular_families();

/// Dominant or not, near resonance or not, and of any form.
General arbitrary_matrix(Type type, std::size_t count, std::size_t n, Random& random);

}  // namespace test
