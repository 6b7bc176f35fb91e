/// \file
/// Block tridiagonal systems on the host, the measure of a solution, and the way to the library.
#pragma once

#include <tercet/status.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <ostream>
#include <vector>

namespace test {

using Value = std::complex<double>;
using Values = std::vector<Value>;

struct Type {
  bool is_float = false;
  bool is_complex = false;

  [[nodiscard]] double epsilon() const { return is_float ? 0x1p-23 : 0x1p-52; }
  [[nodiscard]] Value rounded(Value value) const;
};

std::ostream& operator<<(std::ostream& out, Type type);

/// Every array is in the order of its indices. Entries that the matrix does not have start as NaN.
struct System {
  /// A matrix and a right side of zeros.
  System(Type scalar_type, int line_count, int rows, int size, bool shared = false);

  /// The entry (r, c) of the block in block row `i`; `d` is 0 for lower, 1 for diagonal and 2 for upper.
  Value& at(int d, int line, int i, int r, int c) { return blocks[d][place(line, i, r, c)]; }
  [[nodiscard]] Value at(int d, int line, int i, int r, int c) const {
    return blocks[d][place(line, i, r, c)];
  }
  [[nodiscard]] int place(int line, int i, int r) const { return (((line * n) + i) * m) + r; }
  [[nodiscard]] int place(int line, int i, int r, int c) const {
    return (place(is_shared ? 0 : line, i, r) * m) + c;
  }
  [[nodiscard]] bool has(int d, int i) const { return i + d > 0 && i + d <= n; }

  /// Calls `visit(entry, d, line, i, r, c)` for each entry that the matrix has.
  template <class Visit>
  void for_entries(Visit visit) {
    for (int d = 0; d < 3; ++d) {
      for (int k = 0; k < static_cast<int>(blocks[d].size()); ++k) {
        const int i = k / (m * m) % n;
        if (has(d, i)) visit(blocks[d][k], d, k / (m * m * n), i, k / m % m, k % m);
      }
    }
  }

  /// Makes `x` the solution, up to the rounding of the right side.
  void set_solution(const Values& x);

  Type type;
  int lines;
  int n;
  int m;
  bool is_shared;
  std::array<Values, 3> blocks;
  Values b;
};

/// Entries with parts between -1 and 1, and `boost` added to the main diagonal.
System random_system(System system, double boost = 0);

/// ‖b − Ax‖₁ / (u ‖A‖₁ ‖x‖₁) for one line, in long double.
double residual_ratio(const System& system, const Values& x, int line);

enum class Layout : std::uint8_t { right, left, with_halos };

struct Job {
  Layout of_matrix = Layout::right;
  Layout of_b = Layout::right;
  Layout of_x = Layout::right;
  bool in_place = true;
};

/// What an out-of-place solve finds in x.
inline constexpr double blank = 77;

struct Result {
  tercet::Status status;
  Values x;
};

/// Solves on the default execution space, and fails the test if anything but x was written.
Result solve(const System& system, const Job& job = {});

}  // namespace test
