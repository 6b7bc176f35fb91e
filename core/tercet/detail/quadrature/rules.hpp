/// \file
/// Where the composite rules evaluate a functor, and what they make of the values.
#pragma once

#include <tercet/detail/launch.hpp>
#include <tercet/detail/lines.hpp>
#include <tercet/detail/quadrature/weights.hpp>

#include <cmath>

namespace tercet::detail::quadrature {

/// Equal panels. Positions are formed in double, as a float cannot count beyond 2^24, and from the nearer
/// end, so that both ends are met exactly.
struct EqualPanels {
  double from;
  double to;
  double count;
  double step;

  static EqualPanels between(double a, double b, Index panels) {
    const auto n = static_cast<double>(panels);
    return {a, b, n, std::isfinite(b - a) ? (b - a) / n : (b / n) - (a / n)};
  }

  /// After so many panels.
  TERCET_FUNCTION double at(double panels) const {
    return 2 * panels < count ? from_start(panels) : from_end(panels);
  }
  TERCET_FUNCTION double from_start(double panels) const { return from + (panels * step); }
  TERCET_FUNCTION double from_end(double panels) const { return to - ((count - panels) * step); }
};

/// Rules take their points four at a time, which shares the cost of compensated summation. Beyond the last
/// point, they repeat it and ignore the values.
struct EdgeRule {
  EqualPanels panels{};
  EdgeWeights weights;
  Index count = 0;

  TERCET_FUNCTION Quartet points(Index first) const {
    const auto start = static_cast<double>(first);
    Quartet x{};
    if (2 * (first + 3) < count - 1) {
      for (int k = 0; k < 4; ++k) x[k] = panels.from_start(start + k);
    } else if (2 * first >= count - 1 && first + 3 < count) {
      for (int k = 0; k < 4; ++k) x[k] = panels.from_end(start + k);
    } else {
      for (int k = 0; k < 4; ++k) x[k] = panels.at(lesser(start + k, panels.count));
    }
    return x;
  }

  TERCET_FUNCTION Term term(const Quartet& y, Index first) const {
    if (weights.is_inner(first)) return weights.of_inner(y);
    Term total{};
    for (int k = 0; k < 4; ++k) {
      if (first + k < count) total = total + weights(y[k], first + k);
    }
    return total;
  }
};

struct GaussRule {
  EqualPanels panels;
  const GaussNode* nodes;
  Index per_panel;
  Index count;

  TERCET_FUNCTION Quartet points(Index first) const {
    Quartet x{};
    for_points(first, [&](int k, Index panel, const GaussNode& node) {
      x[k] = panels.at(static_cast<double>(panel) + node.position);
    });
    for (int k = 1; k < 4; ++k) x[k] = first + k < count ? x[k] : x[k - 1];
    return x;
  }

  TERCET_FUNCTION Term term(const Quartet& y, Index first) const {
    Term total{};
    for_points(first, [&](int k, Index /*panel*/, const GaussNode& node) {
      total.value += y[k] * (panels.step * node.weight);
    });
    return total;
  }

  template <class Visit>
  TERCET_FUNCTION void for_points(Index first, const Visit& visit) const {
    Index panel = quotient(first, per_panel);
    Index j = first - (panel * per_panel);
    TERCET_UNROLL
    for (int k = 0; k < 4; ++k) {
      if (first + k < count) visit(k, panel, nodes[j]);
      if (++j == per_panel) {
        j = 0;
        ++panel;
      }
    }
  }
};

}  // namespace tercet::detail::quadrature
