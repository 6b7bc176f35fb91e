/// \file
/// A formula at many points on one thread, beside a tree walk and muParser.
#include <tercet/formula.hpp>

#ifdef BENCH_WITH_MUPARSER
#include <muParser.h>
#include <omp.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "report.hpp"
#include "timing.hpp"

namespace bench {
namespace {

using tercet::Expression;
using tercet::Index;
using tercet::Operation;

/// The usual interpreter: a node for each operation, whose names were resolved beforehand. It knows only
/// the operations of the formulas below.
class Tree {
 public:
  // NOLINTNEXTLINE(misc-no-recursion): that is what is compared.
  explicit Tree(const Expression& expression)
      : operation_(expression.operation()),
        variable_(expression.name() == "y" ? 1 : 0),
        number_(expression.number()) {
    const auto operands = expression.operands();
    if (!operands.empty()) left_.reset(new Tree(operands[0]));     // NOLINT(modernize-make-unique)
    if (operands.size() > 1) right_.reset(new Tree(operands[1]));  // NOLINT(modernize-make-unique)
  }

  /// A leaf costs no call, and the commonest operations no indirect jump.
  // NOLINTNEXTLINE(misc-no-recursion)
  double at(const double* point) const {
    if (left_ == nullptr) return operation_ == Operation::name ? point[variable_] : number_;
    return branch_at(point);
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion)
  double branch_at(const double* point) const {
    const double a = left_->at(point);
    if (right_ != nullptr) {
      const double b = right_->at(point);
      if (operation_ == Operation::multiply) return a * b;
      if (operation_ == Operation::add) return a + b;
      return operation_ == Operation::subtract ? a - b : a / b;
    }
    // clang-format off
    switch (operation_) {
      case Operation::sqrt: return std::sqrt(a);
      case Operation::exp: return std::exp(a);
      case Operation::log: return std::log(a);
      case Operation::sin: return std::sin(a);
      case Operation::cos: return std::cos(a);
      default: return -a;
    }
    // clang-format on
  }

  Operation operation_;
  int variable_;
  double number_;
  std::unique_ptr<Tree> left_;
  std::unique_ptr<Tree> right_;
};

void require_close(const char* who, const std::vector<double>& got, const std::vector<double>& wanted,
                   double tolerance) {
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (got[i] == wanted[i] || std::abs(got[i] - wanted[i]) <= tolerance * (1 + std::abs(wanted[i])))
      continue;
    throw std::runtime_error(std::string(who) + " differs at " + std::to_string(i));
  }
}

std::vector<double> uniform(std::size_t count, std::mt19937& random) {
  std::vector<double> values(count);
  std::generate(values.begin(), values.end(),
                [&] { return std::uniform_real_distribution(0.5, 2.0)(random); });
  return values;
}

#ifdef BENCH_WITH_MUPARSER
/// Times both of its modes, a point a call and in bulk, and returns the faster.
template <class Time>
double time_muparser(const char* text, std::vector<double>& x, std::vector<double>& y,
                     std::vector<double>& out, const Time& time) {
  std::array<double, 2> point{};
  mu::Parser parser;
  parser.DefineVar("x", point.data());
  parser.DefineVar("y", point.data() + 1);
  parser.SetExpr(text);
  const double singly = time("muParser", [&] {
    for (std::size_t i = 0; i < out.size(); ++i) {
      point = {x[i], y[i]};
      out[i] = parser.Eval();
    }
  });
  parser.DefineVar("x", x.data());
  parser.DefineVar("y", y.data());
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const double in_bulk =
      time("muParser in bulk", [&] { parser.Eval(out.data(), static_cast<int>(out.size())); });
  omp_set_num_threads(threads);
  return std::min(singly, in_bulk);
}
#endif

void formula_points(benchmark::State& state, const char* text) {
  constexpr std::size_t count = 10'000'000;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp, bugprone-random-generator-seed)
  auto x = uniform(count, random);
  auto y = uniform(count, random);
  std::vector<double> ours(count);
  std::vector<double> theirs(count);

  const tercet::Formula formula(text, {"x", "y"});
  const auto kernel = formula.kernel<double>();
  const std::array<const double*, 2> variables{x.data(), y.data()};
  const Kokkos::DefaultHostExecutionSpace host;
  Times times;
  for ([[maybe_unused]] auto iteration : state) {
    state.SetIterationTime(
        times.measure(host, 1, [&] { kernel.evaluate(variables.data(), ours.data(), count); }));
  }

  // The best of two for a peer, against our median.
  const auto time = [&](const char* who, const std::function<void()>& peer) {
    std::fill(theirs.begin(), theirs.end(), NAN);
    const double seconds = std::min(Times().measure(host, 1, peer), Times().measure(host, 1, peer));
    require_close(who, theirs, ours, 1e-13);
    return seconds;
  };
  const auto speedup = [&](const char* name, double seconds) {
    return state.counters[name] = seconds / times.median();
  };
  const Tree tree(formula.expression());
  const auto walk = [&] {
    for (std::size_t i = 0; i < count; ++i) theirs[i] = tree.at(std::array{x[i], y[i]}.data());
  };
  const auto loop = [&] {
    for (std::size_t i = 0; i < count; ++i) theirs[i] = kernel(x[i], y[i]);
  };

  int operations = 0;
  for (int node = 0; node < formula.expression().size(); ++node) {
    if (formula.expression().subtree(node).size() > 1) ++operations;
  }
  state.counters["operations"] = operations;
  state.counters["ns/point"] = times.median() * 1e9 / count;
  speedup("x_pointwise", time("the kernel", loop));
  Label label;
  label.at_least("x_tree", 8, speedup("x_tree", time("the tree", walk)));
#ifdef BENCH_WITH_MUPARSER
  label.at_least("x_muparser", 3, speedup("x_muparser", time_muparser(text, x, y, theirs, time)));
#endif
  state.SetLabel(label.text());
}

constexpr const char* arithmetic =
    "((x + 1.5)*(y - 0.25) + x*y*3)/(x*x + y*y + 1) - (x - y)*(x + 2*y)*(0.5 - x)"
    " + (x*(y + 4) - 7)/(y*(x + 3) + 2) + (x - 0.75)*(y + 1.25)";
constexpr const char* transcendental =
    "exp(-(x*x + y*y)/2)*sin(3*x + y) + log(1 + x*y)*cos(x - 2*y) - sqrt(x + y)/(x*y + 4) + (x - 0.75)*(y + "
    "1.25)*x*y";

// NOLINTNEXTLINE(cert-err58-cpp, bugprone-throwing-static-initialization)
[[maybe_unused]] const bool registered = [] {
  register_case("formula_points/arithmetic", 7,
                [](benchmark::State& state) { formula_points(state, arithmetic); });
  register_case("formula_points/transcendental", 7,
                [](benchmark::State& state) { formula_points(state, transcendental); });
  return true;
}();

}  // namespace
}  // namespace bench
