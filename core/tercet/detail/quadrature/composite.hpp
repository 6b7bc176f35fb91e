/// \file
/// A composite rule for a functor: one reduction of terms that are never stored.
#pragma once

#include <tercet/detail/quadrature/checks.hpp>
#include <tercet/detail/quadrature/venue.hpp>
#include <tercet/detail/quadrature/weights.hpp>
#include <tercet/detail/scratch.hpp>
#include <tercet/reduce.hpp>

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
    return 2 * panels < count ? from + (panels * step) : to - ((count - panels) * step);
  }
};

struct EdgeRule {
  EqualPanels panels;
  EdgeWeights weights;

  TERCET_FUNCTION double point(Index i) const { return panels.at(static_cast<double>(i)); }
  TERCET_FUNCTION Term term(double y, Index i) const { return weights(y, i); }
};

struct GaussRule {
  EqualPanels panels;
  const GaussNode* nodes;
  Index points;

  TERCET_FUNCTION double point(Index i) const {
    const Index panel = quotient(i, points);
    return panels.at(static_cast<double>(panel) + nodes[i - (panel * points)].position);
  }
  TERCET_FUNCTION Term term(double y, Index i) const {
    return {y * (panels.step * nodes[i - (quotient(i, points) * points)].weight), 0};
  }
};

template <class Real, class Scheme, class F>
struct Terms {
  Scheme rule;
  F f;

  KOKKOS_FUNCTION Term operator()(Index i) const { return rule.term(f(static_cast<Real>(rule.point(i))), i); }

  template <class G = F, class = std::enable_if_t<evaluates_blocks<G, Real>>>
  void fill(Index first, int count, Term* terms) const {
    evaluate_block<Real>(
        f, count, [&](int i) { return rule.point(first + i); },
        [&](int i, double y) { terms[i] = rule.term(y, first + i); });
  }
};

template <class Real, class Exec, class Scheme, class F>
Sums add_terms(const Exec& exec, const Scheme& rule, const F& f, Index count) {
  return tercet::reduce(exec, generated(count, Terms<Real, Scheme, F>{rule, f}), AddTerms{});
}

template <class Real, class Exec, class F>
Integral<Real> apply_rule(const Exec& exec, const F& f, double a, double b, const Rule& rule) {
  check_rule(a, b, rule);
  if (a == b) return {};
  const auto panels = EqualPanels::between(a, b, rule.panels);
  if (rule.kind != RuleKind::gauss_legendre) {
    const EdgeWeights weights(rule.kind, rule.panels, panels.step);
    const Sums sums = add_terms<Real>(exec, EdgeRule{panels, weights}, f, rule.panels + 1);
    return sums.integral<Real>(weights.factor(), weights.has_change(), rule.panels + 1);
  }
  using Readable = typename Venue<Exec>::Readable;
  const auto queue = Venue<Exec>::queue(exec);
  const std::size_t bytes = rule.points * sizeof(GaussNode);
  const Scratch<Readable> nodes(label, queue, bytes);
  copy_bytes<typename Readable::memory_space, Kokkos::HostSpace>(
      label, queue, nodes.data(), gauss_legendre_nodes(rule.points).data(), bytes);
  const Index count = rule.panels * rule.points;
  const Sums sums =
      add_terms<Real>(exec, GaussRule{panels, nodes.template data<GaussNode>(), rule.points}, f, count);
  return sums.integral<Real>(1, false, count);
}

}  // namespace tercet::detail::quadrature
