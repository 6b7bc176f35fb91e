/// \file
/// Finds the narrow features of a formula, by bisection with enclosures. For the host, and free of Kokkos.
#pragma once

#include <tercet/detail/formula/enclosure.hpp>
#include <tercet/index.hpp>

#include <vector>

namespace tercet::detail::formula {

struct Budget {
  /// A cell is not split once the area that it can hide is below `absolute`, or below `relative` times the
  /// integral of |f|.
  double absolute = 0;
  double relative = 0;
  Index splits = Index{1} << 18;
};

struct Cells {
  std::vector<double> edges;
  double doubt = 0;  ///< The area that may still be hidden because the splits ran out. It may be infinite.
};

/// Adds edges, graded toward each peak, pole and jump, until a few samples across any cell show all that the
/// formula does in it. A smooth formula needs none. `edges` rise and are finite, and are all kept. The
/// `variables` are smooth between them.
Cells isolate_features(const Code<double>& code, const std::vector<double>& edges, const Budget& budget,
                       const Variables& variables = {});

struct Breaks {
  std::vector<double> jumps;
  std::vector<double> kinks;
};

/// Where in `domain` a comparison, `abs` or the like of the first variable alone changes sides, in order and
/// to the last digit. Of many thousands it gives none.
Breaks find_breaks(const Code<double>& code, Range domain);

}  // namespace tercet::detail::formula
