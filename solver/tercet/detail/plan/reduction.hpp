/// \file
/// Factors a matrix on a tree. The nodes of a level are alike except near the ends, so this costs the
/// logarithm of the size.
#pragma once

#include <tercet/detail/plan/partition.hpp>
#include <tercet/detail/plan/rows.hpp>

#include <complex>
#include <cstdint>
#include <vector>

namespace tercet::detail {

enum class Verdict : std::uint8_t {
  regular,
  grown,     ///< The residual is safe, but |L| |U| far exceeds |A|, which costs small entries their digits.
  singular,  ///< The last pivot is zero. The table then sets x[0] = 0 and satisfies all rows but the first.
  unstable,  ///< The factors would spoil the residual, or do not fit the type.
};

/// How many entries `reduce_rows` writes for `rows` rows.
template <class AnyTree>
int table_size(Index rows);

/// Fills `table`, which has the `EliminationLayout` of `AnyTree`. Compiled for `Tree` and `BinaryTree`.
template <class AnyTree>
Verdict reduce_rows(const Rows& rows, Precision precision, std::vector<std::complex<double>>& table);

/// The same for `Tree::varied`, whose table is as long as the matrix. The corners are in the first and last
/// row.
Verdict reduce_varied_rows(const std::vector<DoubleDoubleRow>& rows, Precision precision,
                           std::vector<std::complex<double>>& table);

/// The same for a line in subdomains. `table` starts with that of the varied tree whose leaves are the
/// subdomains that have rows, and goes on with that of each class of subdomain, without a root.
Verdict reduce_subdomains(const Rows& rows, const Partition& partition, Precision precision,
                          std::vector<std::complex<double>>& table);

/// Where the table of each class of subdomain starts, and where the last one ends.
std::vector<Index> subdomain_table_starts(const Partition& partition);

}  // namespace tercet::detail
