#include "bvp/random_problems.hpp"

#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>

namespace bvp_test {
namespace {

std::string text_of(double value) {
  std::ostringstream text;
  text << '(' << std::setprecision(17) << value << ')';
  return text.str();
}

/// Replaces capital letters.
std::string with(const std::string& text, const std::map<char, std::string>& meanings) {
  std::string result;
  for (const char letter : text) {
    const auto found = meanings.find(letter);
    result += found == meanings.end() ? std::string(1, letter) : "(" + found->second + ")";
  }
  return result;
}

}  // namespace

Typed Dimensionless::in(const Units& units) const {
  const std::string length = text_of(units.x);
  const std::string size = text_of(units.u);
  std::map<char, std::string> meanings{{'L', length},
                                       {'T', "x/" + length},
                                       {'V', "u/" + size},
                                       {'D', "u'*" + text_of(units.x / units.u)},
                                       {'C', "u''*" + text_of(units.x * units.x / units.u)}};
  if (!conductivity.empty())
    meanings['C'] = "((" + with(conductivity, meanings) + ")*u')'*" + text_of(units.x * units.x / units.u);
  return {text_of(units.equation) + "*(" + with(residual, meanings) + ")",
          0,
          units.x,
          with(left, meanings),
          with(right, meanings),
          exact.empty() ? "nan" : size + "*(" + with(exact, meanings) + ")"};
}

/// Of T, with its first two derivatives.
struct RandomProblems::Function {
  std::string value;
  std::string slope;
  std::string curvature;

  [[nodiscard]] Function where(const std::map<char, std::string>& meanings) const {
    return {with(value, meanings), with(slope, meanings), with(curvature, meanings)};
  }

  Function operator+(const Function& other) const {
    return {value + " + " + other.value, slope + " + " + other.slope, curvature + " + " + other.curvature};
  }
};

double RandomProblems::between(double low, double high) {
  return low + ((high - low) * static_cast<double>(random_()) / std::mt19937::max());
}

double RandomProblems::power(double low, double high) { return std::pow(10.0, between(low, high)); }

Units RandomProblems::units() {
  const auto factor = [&] { return std::pow(10.0, below(41) - 20); };
  return {factor(), factor(), factor()};
}

RandomProblems::Function RandomProblems::smooth() {
  return Function{"sin(K*T + P) + A*exp(T)", "K*cos(K*T + P) + A*exp(T)", "A*exp(T) - K^2*sin(K*T + P)"}
      .where(
          {{'K', text_of(between(0.5, 12))}, {'P', text_of(between(0, 6))}, {'A', text_of(between(-1, 1))}});
}

/// A corner that is rounded over the width W, so that its second derivative is a peak of area A.
RandomProblems::Function RandomProblems::narrow() {
  const std::vector<Function> corners{
      {"W*(Z*erf(Z) + exp(-Z^2)/sqrt(pi))/2", "erf(Z)/2", "exp(-Z^2)/(W*sqrt(pi))"},
      {"W*(abs(Z) < 1 ? (Z^2 + 1)/4 : abs(Z)/2)", "max(-1, min(Z, 1))/2", "(abs(Z) < 1)/(2*W)"},
      {"W*(Z*atan(Z) - log(1 + Z^2)/2)/pi", "atan(Z)/pi", "1/(pi*W*(1 + Z^2))"},
      {"W*(abs(Z) + log1p(exp(-2*abs(Z))))/2", "tanh(Z)/2", "1/(2*W*cosh(Z)^2)"},
      {"W*(abs(Z) + exp(-abs(Z)))/2", "sign(Z)*(1 - exp(-abs(Z)))/2", "exp(-abs(Z))/(2*W)"},
      {"W*(Z > 0 ? Z - 2 + (Z + 2)*exp(-Z) : 0)", "(Z > 0 ? 1 - (Z + 1)*exp(-Z) : 0)",
       "(Z > 0 ? Z*exp(-Z)/W : 0)"}};
  const int kind = below(static_cast<int>(corners.size()));
  const Function& corner = corners.at(kind);
  const double width = power(-9, -2);
  const double centre = below(4) == 0 ? width * between(0, 100) / (1 + (100 * width)) : between(0.01, 0.99);
  // Rounding makes Z noisy in the second. It would move the edges of a box, and so change its area.
  const std::vector<std::string> distances{"(x - P*L)/(W*L)", "(T - P)/W"};
  return Function{"A*(" + corner.value + ")", "A*(" + corner.slope + ")", "A*(" + corner.curvature + ")"}
      .where({{'Z', kind == 1 ? "(x - P*L)/(W*L)" : distances.at(below(2))}})
      .where({{'W', kind == 1 ? "((P + W)*L - P*L)/L" : "W"}})
      .where({{'W', text_of(width)},
              {'P', text_of(centre)},
              {'A', text_of((below(2) == 0 ? 1 : -1) * power(-3, 1))}});
}

/// Kind 0 gives the value, 1 the slope, and 2 mixes them.
std::string RandomProblems::condition(const std::string& exact, double end, int kind) {
  const auto at = tercet::Formula(with(exact, {{'T', "x"}, {'L', "1"}}), {"x"})
                      .kernel()(tercet::Dual<double>::variable(end));
  if (kind == 0) return "V - " + text_of(at.value);
  const double of_value = kind == 1 ? 0 : (end == 0 ? -1 : 1) * power(-1, 1);
  return "D + " + text_of(of_value) + "*V - " + text_of(at.derivatives[0] + (of_value * at.value));
}

/// An equation with a maximum principle, so that `v` is its only solution.
Dimensionless RandomProblems::manufactured(const Function& v) {
  const std::vector<std::string> terms{"0*V",    "B*D - R*V",    "B*cos(3*T)*D - R*(1 + T)*V",
                                       "-R*V^3", "-R*sinh(V/4)", "B*D - R*atan(V)"};
  const std::string lower = with(terms.at(below(static_cast<int>(terms.size()))),
                                 {{'B', text_of(between(-3, 3))}, {'R', text_of(power(-1, 2))}});
  const int left = below(3);
  return {"C + " + lower + " - (" + v.curvature + " + " + with(lower, {{'V', v.value}, {'D', v.slope}}) + ")",
          condition(v.value, 0, left), condition(v.value, 1, left == 1 ? 2 * below(2) : below(3)), v.value};
}

Dimensionless RandomProblems::solvable() {
  const int kind = below(10);
  if (kind == 0) return manufactured(smooth());
  if (kind <= 2) return manufactured(narrow());
  if (kind <= 4) return manufactured(smooth() + narrow());
  if (kind == 5) {
    const Function first = narrow();
    return manufactured(first + narrow());
  }
  const std::vector<Dimensionless> others{
      {"W*C + D", "V - 1", "V", "(exp(-T/W) - exp(-1/W))/(1 - exp(-1/W))"},
      {"W^2*C - V + 1 + T", "V", "D - 1", "1 + T - exp(-T/W)"},
      {"W^2*C - V - V^2 + exp(-2*T/W)", "V - 1", "V - exp(-1/W)", "exp(-T/W)"},
      {"V - W^2*C - T/W*exp(-T/W)", "V", "V", "(T/W + (T/W)^2)*exp(-T/W)/4"},
      {"W^2*C + 2*(x - P*L)/L*D", "V + 1", "V - 1", "erf((x - P*L)/L/W)"},
      {"C", "V", "V - 1 - W*(1/K - 1)", "T + (1/K - 1)*max(0, min(x - P*L, W*L))/L",
       "x > P*L && x - P*L < W*L ? K : 1"},
      {"C", "V", "V - 1 - sqrt(pi)*W/K", "T + sqrt(pi)*W/K*(1 + erf((x - P*L)/L/W))/2",
       "1/(1 + exp(-((x - P*L)/L/W)^2)/K)"},
      {"C + 2*D/T - (4*(T/W)^2 - 6)*exp(-(T/W)^2)/W^2", "D", "V - P", "P + exp(-(T/W)^2)"},
      {"C - 6*T^2*P", "D", "V - P", "P*T^2", "T^2"},
      {"C + 2*P^2*exp(V)/cosh(P/2)^2", "V", "V", "-2*log(cosh((T - 0.5)*P)/cosh(P/2))"}};
  const double width = power(-9, -2);
  const std::string place = text_of(between(0.2, 0.8));
  const std::map<char, std::string> meanings{
      {'W', with("((P + W)*L - P*L)/L", {{'P', place}, {'W', text_of(width)}})},
      {'P', place},
      {'K', text_of(std::min(width * power(-1, 3), 0.5))}};
  const Dimensionless& other = others.at(below(static_cast<int>(others.size())));
  return {with(other.residual, meanings), with(other.left, meanings), with(other.right, meanings),
          with(other.exact, meanings), with(other.conductivity, meanings)};
}

Dimensionless RandomProblems::unsolvable() {
  const std::vector<Dimensionless> problems{{"C + P*exp(V)", "D", "D", ""},
                                            {"C + P + V^2", "D", "D", ""},
                                            {"C + (3.6 + P)*exp(V)", "V", "V", ""},
                                            {"C + exp(-((T - P)/W)^2)", "D", "D", ""},
                                            {"C + pi^2*V - (abs(T - P) < W)", "V", "V", ""},
                                            {"C - T", "D - P", "V", "", "T"},
                                            {"C - V", "V - 1", "D + V - 3*P", "", "(1 - T)^2"},
                                            {"C + 2*D/T - sin(V)", "D - P", "V - 1", ""}};
  const Dimensionless& problem = problems.at(below(static_cast<int>(problems.size())));
  const std::map<char, std::string> meanings{{'W', text_of(power(-9, -2))},
                                             {'P', text_of(between(0.2, 0.8))}};
  return {with(problem.residual, meanings), with(problem.left, meanings), with(problem.right, meanings), "",
          problem.conductivity};
}

}  // namespace bvp_test
