/// \file
/// The postfix code that a formula compiles to, and the one loop that runs it.
///
/// The top of the stack is held apart, where a compiler keeps it in registers, and an operation takes a
/// variable or a constant directly. So only a node with two operations under it touches the stack.
#pragma once

#include <tercet/detail/portable.hpp>
#include <tercet/operation.hpp>

#include <cstdint>

namespace tercet::detail::formula {

/// Where the operand beside the top comes from.
enum class Source : std::uint8_t { none, stack, variable, constant };

/// `Operation::number` and `Operation::name` push their operand. A conditional takes the top three values.
struct alignas(4) Instruction {
  Operation operation;
  Source source;
  /// Of the variable or constant. For a conditional, two bits for each operand: its place among the three.
  std::uint16_t index : 15;
  std::uint16_t is_swapped : 1;  ///< Whether the top is the right operand.
};

inline constexpr int most_variables = 1 << 15;

/// The deepest operand of each node goes first. The smallest tree that then needs 13 values at once has six
/// full levels of conditionals, which are 1093 nodes.
inline constexpr int most_depth = 12;

template <class Real>
struct Code {
  const Instruction* instructions;
  int count;
  const Real* constants;
};

/// A `Machine` has a type `Value`, and makes one with `constant`, `variable`, `apply` and `choose`. All but
/// the first are told a slot, up to `most_depth` + 1, that no live value has except their own operands.
template <class Real, class Machine>
TERCET_FUNCTION typename Machine::Value run(const Code<Real>& code, Machine& machine) {
  using Value = typename Machine::Value;
  Value stack[most_depth + 1];  // NOLINT(modernize-avoid-c-arrays): for a GPU.
  Value top{};
  int depth = 0;
  // NOLINTBEGIN(clang-analyzer-core.*): the compiler's code pushes before it pops.
  for (int k = 0; k < code.count; ++k) {
    const Instruction instruction = code.instructions[k];
    const int index = instruction.index;
    Value other = top;
    if (instruction.source == Source::variable) {
      other = machine.variable(index, depth + 1);
    } else if (instruction.source == Source::constant) {
      other = machine.constant(code.constants + index);
    } else if (instruction.source == Source::stack) {
      other = stack[--depth];
    }

    if (instruction.operation > Operation::conditional) {
      top = instruction.is_swapped != 0 ? machine.apply(instruction.operation, other, top, depth)
                                        : machine.apply(instruction.operation, top, other, depth);
    } else if (instruction.operation == Operation::conditional) {
      stack[depth] = top;
      depth -= 2;
      const Value* three = stack + depth;
      top = machine.choose(three[index % 4], three[index / 4 % 4], three[index / 16], depth);
    } else {
      stack[depth++] = top;
      top = other;
    }
  }
  // NOLINTEND(clang-analyzer-core.*)
  return top;
}

}  // namespace tercet::detail::formula
