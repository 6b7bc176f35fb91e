#include <tercet/detail/quadrature/kronrod.hpp>

#include <cmath>

namespace tercet::detail::quadrature {
namespace {

constexpr int middle = Kronrod::middle;
constexpr int last = cell_points - 1;

// Zeros of the Legendre polynomial of degree 10 and of its Stieltjes polynomial, from 60 digits.
constexpr Kronrod::Half nodes{{0, 0.0021714184870959596322, 0.013046735741414139961, 0.034921254322145886999,
                               0.067468316655507744634, 0.10959113670679155147, 0.16029521585048779688,
                               0.21862143266569765833, 0.2833023029353764046, 0.35280356864926990093,
                               0.42556283050918439456, 0.5}};
constexpr Kronrod::Half weights{{0, 0.005847319433685937139, 0.016279081153982363739, 0.027377948287175998016,
                                 0.037519837405459976384, 0.046562727291848802768, 0.05469357940114882095,
                                 0.061745988131032925539, 0.067354608655736662964, 0.071387969288530040399,
                                 0.073869552450669245687, 0.074722777001458452832}};

/// The tables meet the mean of two mirrored samples, and the middle is its own mirror.
double multiplicity(int j) { return j == middle ? 1 : 2; }

/// The coefficients of degree 17 to 20, 9 and 10 in the polynomials that are orthonormal under the rule.
void add_coefficients(Kronrod& rule) {
  Kronrod::Half previous{};
  Kronrod::Half current{};
  for (int j = 1; j <= middle; ++j) current[j] = 1;
  double norm = 0;
  for (int degree = 1; degree <= 20; ++degree) {
    double squares = 0;
    Kronrod::Half next{};
    for (int j = 1; j <= middle; ++j) {
      next[j] = ((nodes[j] - 0.5) * current[j]) - (norm * previous[j]);
      squares += rule.weight[j] * next[j] * next[j];
    }
    norm = std::sqrt(squares);
    previous = current;
    for (int j = 1; j <= middle; ++j) current[j] = next[j] / norm;
    if (degree < 17 && degree != 9 && degree != 10) continue;
    auto& table = degree % 2 == 0 ? rule.even : rule.odd;
    const int column = degree < 17 ? 2 : (degree - 17) / 2;
    for (int j = 1; j <= middle; ++j) table[j][column] = rule.weight[j] * current[j];
  }
}

/// The Lagrange polynomial of node `j`, at 0.
double lagrange_at_edge(const Kronrod& rule, int j) {
  double product = 1;
  for (int k = 1; k < last; ++k) {
    if (k != j) product *= rule.position(k) / (rule.position(k) - rule.position(j));
  }
  return product;
}

Kronrod make_rule() {
  Kronrod rule{nodes, {}, {}, {}};
  for (int j = 1; j <= middle; ++j) {
    const double near = lagrange_at_edge(rule, j);
    const double far = lagrange_at_edge(rule, last - j);
    rule.weight[j] = multiplicity(j) * weights[j];
    rule.even[j][3] = multiplicity(j) * (near + far) / 2;
    rule.odd[j][3] = near - far;
  }
  add_coefficients(rule);
  return rule;
}

}  // namespace

const Kronrod& Kronrod::rule() {
  static const Kronrod table = make_rule();
  return table;
}

}  // namespace tercet::detail::quadrature
