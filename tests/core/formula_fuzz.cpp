/// \file
/// The target that scripts/fuzz builds for formulas. Any text is refused with a column inside it, or gives a
/// tree whose value survives printing, folding and compiling.
#include <tercet/formula.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/formula_oracle.hpp"

namespace {

using tercet::Expression;
using tercet::Formula;

void require(bool holds, const char* property) {
  if (holds) return;
  std::cerr << "violated: " << property << '\n';
  std::abort();
}

template <class Make>
auto unless_refused(std::string_view text, const Make& make) -> std::optional<decltype(make())> {
  try {
    return make();
  } catch (const tercet::FormulaError& error) {
    require(1 <= error.column() && error.column() <= static_cast<int>(text.size()) + 1,
            "the column is in the text");
    const std::string_view message = error.what();
    require(std::all_of(message.begin(), message.end(), [](char c) { return ' ' <= c && c <= '~'; }),
            "the message is one printable line");
    return std::nullopt;
  }
}

/// Whether the host's vectors may round differently.
bool is_approximated(const Expression& tree) {
  const std::string text = tree.text();
  const auto calls = [&](const char* function) { return text.find(function) != std::string::npos; };
  return calls("exp(") || calls("log(") || calls("sin(") || calls("cos(");
}

void check(const Expression& tree) {
  const auto names = tree.names();
  std::vector<double> point;
  point.reserve(names.size());
  Formula::Parameters parameters;
  for (const auto& name : names) point.push_back(parameters[name] = ((name.back() % 8) - 3) * 0.7);
  const double value = test::walk(tree, parameters);
  const auto require_value = [&](double other, const char* property) {
    require(test::is_same_number(other, value), property);
  };

  const Formula unfolded(tree, names);
  require_value(unfolded.value(point), "the program gives the value of the tree");
  require_value(Formula(tree, {}, parameters).value(), "folding keeps the value");

  const Expression parsed = Expression::parse(tree.text());
  require(parsed.text() == tree.text() && parsed.size() == tree.size(), "printing and parsing keep the tree");
  require_value(Formula(parsed, names).value(point), "printing and parsing keep the value");

  std::vector<const double*> variables(point.size());
  std::transform(point.begin(), point.end(), variables.begin(), [](const double& x) { return &x; });
  double in_block = 0;
  unfolded.kernel().evaluate(variables.data(), &in_block, 1);
  if (!is_approximated(tree)) require_value(in_block, "a block gives the value of the tree");

  if (names.empty()) return;
  parameters.erase(names[0]);
  const auto dual = Formula(tree, {names[0]}, parameters).kernel()(tercet::Dual<double>::variable(point[0]));
  require_value(dual.value, "a dual has the value of the tree");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): as libFuzzer spells it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (const auto tree = unless_refused(text, [&] { return Expression::parse(text); })) {
    check(*tree);
    unless_refused(text, [&] { return Formula(*tree, {"x"}); });
  }
  return 0;
}
