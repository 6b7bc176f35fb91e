#include <tercet/detail/compensated.hpp>
#include <tercet/detail/formula/arithmetic.hpp>
#include <tercet/detail/formula/compiler.hpp>
#include <tercet/detail/formula/syntax.hpp>
#include <tercet/detail/formula/tokens.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace tercet::detail::formula {
namespace {

static_assert(Expression::max_size < 1093, "most_depth rests on this");

/// An instruction that still holds its constant.
struct Step {
  Operation operation = Operation::number;
  Source source = Source::none;
  int index = 0;
  bool is_swapped = false;
  double number = 0;
};

/// The code of a subtree.
struct Fragment {
  std::vector<Step> steps;
  int depth = 1;    ///< The most values that it holds at once.
  double lost = 0;  ///< By a constant that is a sum, if that has taken many digits from its smaller term.

  [[nodiscard]] bool is_leaf() const { return steps.size() == 1; }
  [[nodiscard]] bool is_constant() const { return is_leaf() && steps[0].source == Source::constant; }
  [[nodiscard]] double number() const { return steps[0].number; }

  /// Appends code that runs with `waiting` values below it.
  void append(const Fragment& other, int waiting) {
    steps.insert(steps.end(), other.steps.begin(), other.steps.end());
    depth = std::max(depth, other.depth + waiting);
  }
};

Fragment constant(double number) { return {{{Operation::number, Source::constant, 0, false, number}}}; }

Fragment folded(Operation operation, double a, double b) {
  Fragment result = constant(value_of(operation, a, b));
  if (operation != Operation::add && operation != Operation::subtract) return result;
  const double lost = Compensated<double>::of(a, operation == Operation::add ? b : -b).error;
  if (std::abs(lost) > 0x1p-40 * std::min(std::abs(a), std::abs(b))) result.lost = lost;
  return result;
}

/// A constant such as 1 - 1e-15 adds what it has lost. That changes no value, but an error analysis sees it.
void expose_loss(Fragment& a) {
  if (a.lost != 0) a.steps.push_back({Operation::add, Source::constant, 0, false, std::exchange(a.lost, 0)});
}

[[noreturn]] void refuse_name(const Node& node, const std::vector<std::string>& variables,
                              const std::map<std::string, double>& parameters) {
  if (look_up(functions, &Spelling::text, std::string_view(node.name)) != nullptr) {
    throw FormulaError(node.column, "\"(\" after " + node.name, "no arguments");
  }
  constexpr std::size_t longest = 400;
  std::string known;
  const auto list = [&](const std::string& name) {
    if (known.size() >= longest) return;
    known += name + ", ";
    if (known.size() >= longest) known += "..., ";
  };
  for (const auto& name : variables) list(name);
  for (const auto& parameter : parameters) list(parameter.first);
  throw FormulaError(node.column, "a known name (" + known + "pi, e, inf)", quoted(node.name));
}

Fragment named(const Node& node, const std::vector<std::string>& variables,
               const std::map<std::string, double>& parameters) {
  if (const auto found = std::find(variables.begin(), variables.end(), node.name); found != variables.end()) {
    return {{{Operation::name, Source::variable, static_cast<int>(found - variables.begin())}}};
  }
  if (const auto found = parameters.find(node.name); found != parameters.end())
    return constant(found->second);
  if (node.name == "pi") return constant(3.141592653589793);
  if (node.name == "e") return constant(2.718281828459045);
  refuse_name(node, variables, parameters);
}

Fragment unary(Operation operation, Fragment a) {
  if (a.is_constant()) return constant(value_of(operation, a.number(), a.number()));
  a.steps.push_back({operation});
  return a;
}

/// The deeper operand goes first, as Sethi and Ullman order them.
Fragment binary(Operation operation, Fragment a, Fragment b) {
  if (a.is_constant() && b.is_constant()) return folded(operation, a.number(), b.number());
  expose_loss(a);
  expose_loss(b);
  const bool is_swapped = !b.is_leaf() && (a.is_leaf() || b.depth > a.depth);
  if (is_swapped) std::swap(a, b);
  if (b.is_leaf()) {
    const Step& leaf = b.steps[0];
    a.steps.push_back({operation, leaf.source, leaf.index, is_swapped, leaf.number});
  } else {
    a.append(b, 1);
    a.steps.push_back({operation, Source::stack, 0, !is_swapped});
  }
  return a;
}

Fragment conditional(Fragment* operands) {
  if (operands[0].is_constant()) return std::move(operands[operands[0].number() != 0 ? 1 : 2]);
  std::array<int, 3> order{0, 1, 2};
  const auto rank = [&](int k) { return std::pair(-operands[k].depth, k); };
  std::sort(order.begin(), order.end(), [&](int i, int j) { return rank(i) < rank(j); });
  Fragment all;
  int places = 0;
  for (int place = 0; place < 3; ++place) {
    all.append(operands[order[place]], place);
    places += place << (2 * order[place]);
  }
  all.steps.push_back({Operation::conditional, Source::none, places});
  return all;
}

Program assembled(const std::vector<Step>& steps) {
  Program program;
  program.instructions.reserve(steps.size());
  for (const Step& step : steps) {
    const bool has_constant = step.source == Source::constant;
    const auto index = static_cast<std::uint16_t>(has_constant ? program.constants.size() : step.index);
    program.instructions.push_back(
        {step.operation, step.source, index, static_cast<std::uint16_t>(step.is_swapped)});
    if (has_constant) program.constants.push_back(step.number);
  }
  return program;
}

}  // namespace

Program compile(const Nodes& nodes, const std::vector<std::string>& variables,
                const std::map<std::string, double>& parameters) {
  std::vector<Fragment> stack;
  for (const Node& node : nodes) {
    const int count = operand_count(node.operation);
    if (count == 0) {
      stack.push_back(node.operation == Operation::name ? named(node, variables, parameters)
                                                        : constant(node.number));
      continue;
    }
    Fragment* operands = stack.data() + stack.size() - count;
    if (count == 1) {
      operands[0] = unary(node.operation, std::move(operands[0]));
    } else if (count == 2) {
      operands[0] = binary(node.operation, std::move(operands[0]), std::move(operands[1]));
    } else {
      operands[0] = conditional(operands);
    }
    stack.resize(stack.size() - count + 1);
  }
  return assembled(stack.back().steps);
}

}  // namespace tercet::detail::formula
