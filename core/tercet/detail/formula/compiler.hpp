/// \file
/// From a tree to postfix code.
#pragma once

#include <tercet/detail/formula/program.hpp>
#include <tercet/expression.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace tercet::detail::formula {

struct Program {
  std::vector<Instruction> instructions;
  std::vector<double> constants;

  /// It points into this.
  [[nodiscard]] Code<double> code() const {
    return {instructions.data(), static_cast<int>(instructions.size()), constants.data()};
  }
};

/// A tree has the most leaves when all its other nodes are conditionals.
inline constexpr int most_constants = ((2 * Expression::max_size) + 1) / 3;

/// A program in the precision of a kernel, which holds no pointer.
template <class Real>
class InlineProgram {
 public:
  explicit InlineProgram(const Program& program) : count_(static_cast<int>(program.instructions.size())) {
    std::copy(program.instructions.begin(), program.instructions.end(), instructions_);
    std::copy(program.constants.begin(), program.constants.end(), constants_);
  }

  [[nodiscard]] TERCET_FUNCTION Code<Real> code() const { return {instructions_, count_, constants_}; }

  [[nodiscard]] Program program() const {
    return {{instructions_, instructions_ + count_},
            {constants_, constants_ + std::min(count_, int{most_constants})}};
  }

 private:
  int count_;
  Instruction instructions_[Expression::max_size]{};  // NOLINT(modernize-avoid-c-arrays): for a GPU.
  Real constants_[most_constants]{};                  // NOLINT(modernize-avoid-c-arrays)
};

/// Folds what depends on no variable, and nothing else: x*0 and x + 0 are not 0 and x in IEEE arithmetic.
/// Throws `FormulaError` at a name that is neither a variable, a parameter, pi nor e.
Program compile(const Nodes& nodes, const std::vector<std::string>& variables,
                const std::map<std::string, double>& parameters);

}  // namespace tercet::detail::formula
