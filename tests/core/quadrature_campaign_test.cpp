/// \file
/// Random integrals with closed forms: a narrow feature, alone or on a background, in any units.
#include <gtest/gtest.h>
#include <tercet/formula.hpp>
#include <tercet/quadrature.hpp>

#include <array>
#include <cmath>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <type_traits>

#include "core/quadrature_known.hpp"
#include "support/vectors.hpp"

namespace test {
namespace {

using Long = long double;

constexpr Long half_root_pi = 0.886226925452758013649L;

/// A function of z, with antiderivatives of itself and of its magnitude.
struct Shape {
  const char* text = nullptr;
  Long (*integral)(Long z) = nullptr;
  Long (*magnitude)(Long z) = integral;
};

Long clamped(Long z) { return std::fmin(std::fmax(z, -1.0L), 1.0L); }
Long under_tent(Long z) { return clamped(z) * (1 - (std::abs(clamped(z)) / 2)); }

/// Of g(z + 1) - g(z - 1), where the antiderivative of g is |z| plus an `excess` that fades.
template <class Excess>
Long under_window(Long z, const Excess& excess) {
  return (2 * clamped(z)) + excess(std::abs(z + 1)) - excess(std::abs(z - 1));
}

/// The first `fast_shapes` fade fast, the next slowly, and the rest need finite limits. Too much of the last
/// two lies between neighbouring floats.
constexpr std::size_t fast_shapes = 10;
constexpr std::array<Shape, 16> shapes{{
    {"exp(-z^2)", [](Long z) { return half_root_pi * std::erf(z); }},
    {"1/cosh(z)^2", [](Long z) { return std::tanh(z); }},
    {"z*exp(-z^2)", [](Long z) { return -std::exp(-z * z) / 2; },
     [](Long z) { return std::copysign(std::expm1(-z * z) / 2, z); }},
    {"(abs(z)<1)", clamped},
    {"max(0,1-abs(z))", under_tent},
    {"(1-min(1,abs(z)))", under_tent},
    {"(sign(z+1)-sign(z-1))", [](Long z) { return 2 * clamped(z); }},
    {"(1-tanh(z)^2)", [](Long z) { return std::tanh(z); }},
    {"(tanh(z+1)-tanh(z-1))",
     [](Long z) { return under_window(z, [](Long t) { return std::log1p(std::exp(-2 * t)); }); }},
    {"(erf(z+1)-erf(z-1))",
     [](Long z) {
       return under_window(z, [](Long t) {
         return t > 30 ? 0 : (std::exp(-t * t) / (2 * half_root_pi)) - (t * std::erfc(t));
       });
     }},
    {"1/(1+z^2)", [](Long z) { return std::atan(z); }},
    {"(z>0)", [](Long z) { return std::fmax(z, 0.0L); }},
    {"1/(1+exp(-z))", [](Long z) { return std::fmax(z, 0.0L) + std::log1p(std::exp(-std::abs(z))); }},
    {"abs(z)^-0.5", [](Long z) { return std::copysign(2 * std::sqrt(std::abs(z)), z); }},
    {"log(abs(z))^2", [](Long z) { return z * (std::pow(std::log(std::abs(z)) - 1, 2) + 1); }},
    {"abs(z)^-0.875", [](Long z) { return std::copysign(8 * std::pow(std::abs(z), 0.125L), z); }},
}};

/// z in terms of x, with w dz/dx.
struct Phase {
  const char* text;
  const char* slope;
  Long (*at)(Long x, Long c, Long w);
};

constexpr std::array<Phase, 3> phases{{
    {"((x-c)/w)", "1", [](Long x, Long c, Long w) { return (x - c) / w; }},
    {"(((x/c)^2-1)*(c/w)/2)", "(x/c)",
     [](Long x, Long c, Long w) { return (x - c) * (x + c) / (2 * c * w); }},
    {"(log(x/c)*(c/w))", "(c/x)", [](Long x, Long c, Long w) { return std::log(x / c) * c / w; }},
}};

struct Problem {
  std::string text;
  tercet::Formula::Parameters parameters;
  double low;
  double high;
  Long value;
  Long magnitude;  ///< The integral of |f|, or a little more.

  [[nodiscard]] std::string description() const {
    std::ostringstream out;
    out.precision(17);
    out << text << " on " << low << ", " << high;
    for (const auto& [name, number] : parameters) out << "; " << name << " = " << number;
    return out.str();
  }
};

struct Ranges {
  double decades;    ///< Of the units of x and f, on each side of 1.
  double narrowest;  ///< Decades below the interval.
  /// Whether a feature is about as wide as it is far from zero, where probes find it. If not, it is anywhere.
  bool is_by_zero;
};

template <class Real>
class Problems {
 public:
  explicit Problems(const Ranges& ranges) : ranges_(ranges) {}

  Problem next() {
    const double s = rounded(decades(-ranges_.decades, ranges_.decades));
    const std::size_t limits = pick(4);
    const bool is_finite = limits < 2;
    const double low = std::array<double, 4>{0, rounded(s * between(-0.9, 1)), 0, -inf}[limits];
    const double high = is_finite ? rounded(low + s) : inf;
    const std::size_t kind =
        pick(is_finite && !ranges_.is_by_zero ? shapes.size() - (std::is_same_v<Real, float> ? 2 : 0)
                                              : fast_shapes + 1);
    const Shape& shape = shapes.at(kind);
    const Phase& phase = phases.at(low >= 0 && kind < fast_shapes ? pick(3) : 0);
    const double start = is_finite && (low >= 0 || !ranges_.is_by_zero) ? low : 0;
    double c = start + (s * between(0.05, 0.95));
    double w = s * decades(-ranges_.narrowest, -2);
    if (ranges_.is_by_zero) c = start + (w * between(1, 4));
    c = rounded(c);
    w = rounded(w);

    const Long from = phase.at(low, c, w);
    const Long to = phase.at(high, c, w);
    const Long area = w * (shape.magnitude(to) - shape.magnitude(from));
    const double b = pick(2) == 0 ? 0 : rounded(decades(-ranges_.decades, ranges_.decades));
    const double a =
        rounded(b == 0 ? decades(-ranges_.decades, ranges_.decades) : b * (s / area) * decades(-3, 1));
    Problem problem{"a*(",
                    {{"a", a}, {"c", c}, {"w", w}},
                    low,
                    high,
                    Long{a} * w * (shape.integral(to) - shape.integral(from)),
                    a * area};
    for (const char* letter = shape.text; *letter != 0; ++letter)
      problem.text += *letter == 'z' ? std::string(phase.text) : std::string(1, *letter);
    problem.text += std::string(")*") + phase.slope;
    if (b != 0) add_background(problem, b, s);
    return problem;
  }

 private:
  void add_background(Problem& problem, double b, double s) {
    const Long from = Long{problem.low} / s;
    const Long to = Long{problem.high} / s;
    const bool is_algebraic = pick(2) == 0;
    const Long area =
        Long{b} * s *
        (is_algebraic ? std::atan(to) - std::atan(from) : shapes[0].integral(to) - shapes[0].integral(from));
    problem.text += is_algebraic ? " + b/(1+(x/s)^2)" : " + b*exp(-(x/s)^2)";
    problem.parameters.insert({{"b", b}, {"s", s}});
    problem.value += area;
    problem.magnitude += area;
  }

  static double rounded(Long x) { return static_cast<Real>(x); }
  std::size_t pick(std::size_t count) { return random_() % count; }
  double between(double low, double high) {
    return low + ((high - low) * std::ldexp(static_cast<double>(random_()), -32));
  }
  double decades(double low, double high) { return std::pow(10.0, between(low, high)); }

  Ranges ranges_;
  std::mt19937 random_{23};  // NOLINT(cert-msc*,*-generator-seed): the same cases on every run.
};

/// A success meets the tolerance, or else is within an estimate that the rounding of x has raised.
template <class Real>
void run_campaign(const Ranges& ranges, int count) {
  const double tolerance = std::is_same_v<Real, float> ? 1e-5 : 1e-10;
  Problems<Real> problems(ranges);
  int refused = 0;
  int rounded = 0;
  for (int i = 0; i < count; ++i) {
    const Problem problem = problems.next();
    const auto kernel = tercet::Formula(problem.text, {"x"}, problem.parameters).kernel<Real>();
    const auto low = static_cast<Real>(problem.low);
    const auto high = static_cast<Real>(problem.high);
    const auto result = ranges.is_by_zero ? tercet::integrate(Exec{}, Opaque<Real>{kernel}, low, high)
                                          : tercet::integrate(Exec{}, kernel, low, high);
    const Long error = std::abs(result.value - problem.value);
    if (!result.status) {
      ++refused;
      std::cout << "refused: " << problem.description() << ": " << to_string(result.status.cause) << '\n';
    } else if (!(error <= tolerance * (problem.magnitude + std::abs(problem.value)))) {
      ++rounded;
      EXPECT_LE(error, result.error_estimate) << problem.description();
      EXPECT_LE(error, std::sqrt(tolerance) * problem.magnitude) << problem.description();
    }
  }
  std::cout << "of " << count << ", " << refused << " refused and " << rounded << " limited by rounding\n";
  EXPECT_LT(100 * refused, count);
}

/// u^(n - 1) / (1 + u^n)^p on a half line, whose divisor overflows while it is alive. It diverges if p is 1.
template <class Real>
void run_tails(double decades, int count) {
  std::mt19937 random(23);  // NOLINT(cert-msc*,*-generator-seed): the same cases on every run.
  for (int i = 0; i < count; ++i) {
    const auto s =
        static_cast<Real>(std::pow(10.0, decades * (std::ldexp(static_cast<double>(random()), -31) - 1)));
    const auto n = static_cast<double>(2 + (random() % 9));
    const double p = 1 + (static_cast<double>(random() % 3) / 64);
    const auto kernel =
        tercet::Formula("(x/s)^(n-1)/(1+(x/s)^n)^p", {"x"}, {{"s", s}, {"n", n}, {"p", p}}).kernel<Real>();
    const auto result = tercet::integrate(Exec{}, kernel, Real{0}, static_cast<Real>(inf));
    if (!result.status) continue;
    EXPECT_NEAR(result.value, s / (n * (p - 1)), result.error_estimate + (1e-9 * result.value))
        << s << ' ' << n << ' ' << p;
  }
}

void run_campaigns(int count) {
  run_tails<double>(20, count / 3);
  run_tails<float>(12, count / 3);
  run_campaign<double>({20, 9, false}, 4 * count);
  run_campaign<double>({20, 9, true}, count);
  run_campaign<float>({12, 3, false}, count);
  run_campaign<float>({12, 3, true}, count);
}

TEST(QuadratureCampaign, NoSuccessIsFalseAndFewAreRefused) { run_campaigns(150); }

TEST(ThoroughQuadratureCampaign, NoSuccessIsFalseAndFewAreRefused) { run_campaigns(3000); }

}  // namespace
}  // namespace test
