#include <tercet/detail/formula/syntax.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <utility>
#include <vector>

namespace tercet::detail::formula {
namespace {

/// The text of a subtree, and how tightly its root binds.
struct Phrase {
  std::string text;
  Binding binding = Binding::atom;

  [[nodiscard]] std::string bracketed_if(bool needed) const { return needed ? '(' + text + ')' : text; }
};

/// With the fewest digits that give the same double.
Phrase number_phrase(double number) {
  std::array<char, 32> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(number)).ptr;
  const std::string text(digits.data(), end);
  return std::signbit(number) ? Phrase{'-' + text, Binding::sign} : Phrase{text};
}

/// Keeps the brackets of a + (b + c), which rounds differently from a + b + c.
Phrase infix_phrase(const Spelling& infix, const Phrase& left, const Phrase& right) {
  const Binding binding = infix.binding;
  const bool groups_left = binding != Binding::power && binding != Binding::comparison;
  const std::string gap = binding < Binding::product ? " " : "";
  return {left.bracketed_if(groups_left ? left.binding < binding : left.binding <= binding) + gap +
              std::string(infix.text) + gap + right.bracketed_if(right.binding <= binding),
          binding};
}

Phrase phrase_of(const Node& node, const Phrase* operands) {
  if (node.operation == Operation::number) return number_phrase(node.number);
  if (node.operation == Operation::name) return {node.name};
  if (node.operation == Operation::negate) {
    return {'-' + operands[0].bracketed_if(operands[0].binding <= Binding::sign), Binding::sign};
  }
  if (node.operation == Operation::conditional) {
    const auto part = [&](int k) {
      return operands[k].bracketed_if(operands[k].binding == Binding::conditional);
    };
    return {part(0) + " ? " + part(1) + " : " + operands[2].text, Binding::conditional};
  }
  if (const Spelling* infix = look_up(infix_operators, &Spelling::operation, node.operation)) {
    return infix_phrase(*infix, operands[0], operands[1]);
  }
  const std::string name(look_up(functions, &Spelling::operation, node.operation)->text);
  const std::string second = operand_count(node.operation) == 2 ? ", " + operands[1].text : "";
  return {name + '(' + operands[0].text + second + ')'};
}

}  // namespace

std::string print(const Nodes& nodes) {
  std::vector<Phrase> stack;
  for (const Node& node : nodes) {
    const std::size_t first = stack.size() - operand_count(node.operation);
    Phrase phrase = phrase_of(node, stack.data() + first);
    stack.resize(first);
    stack.push_back(std::move(phrase));
  }
  return stack.back().text;
}

}  // namespace tercet::detail::formula
