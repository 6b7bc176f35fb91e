/// \file
/// Random problems with known answers, which can be put in any units.
#pragma once

#include <random>
#include <string>

#include "bvp/typed.hpp"

namespace bvp_test {

/// The factors on x, on u and on the equation.
struct Units {
  double x = 1;
  double u = 1;
  double equation = 1;
};

/// A problem for V(T) on [0, 1], in which D stands for V' and C for V''. T is x/L. With a `conductivity`, C
/// is the derivative of that times D.
struct Dimensionless {
  std::string residual;
  std::string left;
  std::string right;
  std::string exact;              ///< Empty if there is no solution.
  std::string conductivity = {};  // NOLINT(readability-redundant-member-init): lets braces leave it out.

  [[nodiscard]] Typed in(const Units& units) const;
};

class RandomProblems {
 public:
  explicit RandomProblems(unsigned seed) : random_(seed) {}

  /// Powers of ten from 1e-20 to 1e20.
  Units units();
  /// With layers, peaks, steps and films down to 1e-9 of the interval.
  Dimensionless solvable();
  Dimensionless unsolvable();

 private:
  struct Function;

  int below(int count) { return static_cast<int>(random_() % count); }
  double between(double low, double high);
  double power(double low, double high);
  Function smooth();
  Function narrow();
  std::string condition(const std::string& exact, double end, int kind);
  Dimensionless manufactured(const Function& v);

  std::mt19937 random_;
};

}  // namespace bvp_test
