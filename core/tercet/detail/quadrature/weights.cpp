#include <tercet/detail/quadrature/weights.hpp>

#include <array>
#include <cmath>
#include <cstddef>

namespace tercet::detail::quadrature {
namespace {

/// The weight of point `i` when `rule` is repeated from `begin` to `end`.
template <std::size_t Points>
double repeated(const std::array<double, Points>& rule, Index begin, Index end, Index i) {
  if (i < begin || i > end) return 0;
  const auto place = static_cast<std::size_t>(i - begin) % (Points - 1);
  if (place > 0) return rule[place];
  return (i > begin ? rule.back() : 0) + (i < end ? rule.front() : 0);
}

/// The same over all `panels`. Those that are left over get one more copy, which ends with them.
template <std::size_t Points>
double covering(const std::array<double, Points>& rule, Index panels, Index i) {
  constexpr Index size = Points - 1;
  const Index whole = panels - (panels % size);
  return repeated(rule, 0, whole, i) + (whole < panels ? repeated(rule, panels - size, panels, i) : 0);
}

struct Legendre {
  long double value;
  long double slope;
};

Legendre legendre(int degree, long double x) {
  long double previous = 1;
  long double current = x;
  for (int k = 1; k < degree; ++k) {
    const long double next = (x * current) + ((x * current - previous) * k / (k + 1));
    previous = current;
    current = next;
  }
  return {current, degree * (previous - (x * current)) / ((1 - x) * (1 + x))};
}

}  // namespace

EdgeWeights::EdgeWeights(RuleKind kind, Index panels, double step)
    : panels_(panels), is_simpson_(kind == RuleKind::simpson && panels > 1) {
  // With the step's exponent in the weights, the sum overflows only where the integral does.
  int exponent = 0;
  const double mantissa = std::frexp(step, &exponent);
  const double scale = std::ldexp(1.0, exponent - (is_simpson_ ? 3 : 1));
  factor_ = is_simpson_ ? 8 * mantissa / 3 : 2 * mantissa;
  first_ = weight(0, scale);
  for (int i = 1; i <= 4; ++i) inner_[i % 4] = weight(i, scale);
  for (int i = 0; i <= 4; ++i) last_[i] = weight(panels - i, scale);
}

Term EdgeWeights::weight(Index i, double scale) const {
  if (!is_simpson_) {
    return {scale * repeated<2>({0.5, 0.5}, 0, panels_, i), scale * covering<3>({-0.5, 1, -0.5}, panels_, i)};
  }
  const Index paired = panels_ - (panels_ % 2);
  const double odd_panel =
      paired < panels_ ? repeated<4>({1.0 / 8, -5.0 / 8, 19.0 / 8, 9.0 / 8}, panels_ - 3, panels_, i) : 0;
  return {scale * (repeated<3>({1, 4, 1}, 0, paired, i) + odd_panel),
          scale * covering<5>({-1, 4, -6, 4, -1}, panels_, i)};
}

std::vector<GaussNode> gauss_legendre_nodes(int points) {
  const long double pi = std::acos(-1.0L);
  std::vector<GaussNode> nodes(points);
  for (int j = 0; j <= (points - 1) / 2; ++j) {
    // From this guess, Newton's method has converged after five steps for every degree.
    long double x = std::cos(pi * (j + 0.75L) / (points + 0.5L));
    for (int step = 0; step < 5; ++step) {
      const Legendre p = legendre(points, x);
      x -= p.value / p.slope;
    }
    const long double slope = legendre(points, x).slope;
    const auto weight = static_cast<double>(1 / ((1 - x) * (1 + x) * slope * slope));
    nodes[points - 1 - j] = {static_cast<double>((1 + x) / 2), weight};
    nodes[j] = {static_cast<double>((1 - x) / 2), weight};
  }
  return nodes;
}

}  // namespace tercet::detail::quadrature
