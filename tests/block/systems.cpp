#include "systems.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <random>

namespace test {
namespace {

using Wide = std::complex<long double>;

Wide row_times(const System& system, const Values& x, int line, int i, int r) {
  Wide sum = 0;
  for (int d = 0; d < 3; ++d) {
    for (int c = 0; system.has(d, i) && c < system.m; ++c)
      sum +=
          Wide(system.type.rounded(system.at(d, line, i, r, c))) * Wide(x[system.place(line, i + d - 1, c)]);
  }
  return sum;
}

long double column_sum(const System& system, int line, int j, int c) {
  long double sum = 0;
  for (int d = 0; d < 3; ++d) {
    const int i = j + 1 - d;
    for (int r = 0; 0 <= i && i < system.n && r < system.m; ++r) sum += std::abs(system.at(d, line, i, r, c));
  }
  return sum;
}

/// Through memory, because GCC 12 can drop a vectorised round trip to float.
double as_float(double value) {
  const volatile auto narrow = static_cast<float>(value);
  return narrow;
}

}  // namespace

Value Type::rounded(Value value) const {
  if (!is_complex) value.imag(0);
  return is_float ? Value(as_float(value.real()), as_float(value.imag())) : value;
}

std::ostream& operator<<(std::ostream& out, Type type) {
  return out << (type.is_complex ? "complex_" : "") << (type.is_float ? "float" : "double");
}

System::System(Type scalar_type, int line_count, int rows, int size, bool shared)
    : type(scalar_type), lines(line_count), n(rows), m(size), is_shared(shared), b(place(lines, 0, 0)) {
  const std::size_t entries = static_cast<std::size_t>(place(is_shared ? 1 : lines, 0, 0)) * m;
  blocks.fill(Values(entries, std::numeric_limits<double>::quiet_NaN()));
  for_entries([](Value& entry, auto...) { entry = 0; });
}

void System::set_solution(const Values& x) {
  for (int k = 0; k < static_cast<int>(b.size()); ++k)
    b[k] = Value(row_times(*this, x, k / (n * m), k / m % n, k % m));
}

System random_system(System system, double boost) {
  std::mt19937 engine((system.n * 16) + system.m);
  const auto part = [&] { return (static_cast<double>(engine()) * 0x1p-31) - 1; };
  const auto draw = [&] { return system.type.rounded(Value{part(), part()}); };
  system.for_entries([&](Value& entry, int d, int /*line*/, int /*i*/, int r, int c) {
    entry = draw() + (d == 1 && r == c ? boost : 0);
  });
  std::generate(system.b.begin(), system.b.end(), draw);
  return system;
}

double residual_ratio(const System& system, const Values& x, int line) {
  long double residual = 0;
  long double norm_of_a = 0;
  long double norm_of_x = 0;
  for (int i = 0; i < system.n; ++i) {
    for (int r = 0; r < system.m; ++r) {
      const int k = system.place(line, i, r);
      residual += std::abs(Wide(system.type.rounded(system.b[k])) - row_times(system, x, line, i, r));
      norm_of_a = std::max(norm_of_a, column_sum(system, line, i, r));
      norm_of_x += std::abs(x[k]);
    }
  }
  return residual == 0 ? 0
                       : static_cast<double>(residual / norm_of_a / norm_of_x / (system.type.epsilon() / 2));
}

}  // namespace test
