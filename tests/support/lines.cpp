#include "support/lines.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <stdexcept>
#include <utility>

namespace test {

std::ostream& operator<<(std::ostream& stream, Type type) {
  return stream << (is_complex(type) ? "complex_" : "") << (is_single(type) ? "float" : "double");
}

double rounded_to_float(double value) {
  // Without `volatile`, GCC 12 vectorises a pair of these round trips and then drops them.
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

Complex rounded_to(Type type, Complex value) {
  const auto part = [type](double exact) { return is_single(type) ? rounded_to_float(exact) : exact; };
  return {part(value.real()), is_complex(type) ? part(value.imag()) : 0};
}

Line rounded_to(Type type, Line values) {
  for (Complex& value : values) value = rounded_to(type, value);
  return values;
}

std::uint64_t Random::next() {  // SplitMix64
  state_ += 0x9e3779b97f4a7c15;
  std::uint64_t bits = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

Line make_line(Type type, Pattern pattern, std::size_t n, Random& random) {
  Line line(n);
  if (n == 0) return line;
  if (pattern == Pattern::rough) {
    for (Complex& value : line) value = random.value(type);
  } else if (pattern == Pattern::smooth) {
    const Complex height = 1.5 + random.value(type);
    const double crest = random.uniform();
    for (std::size_t i = 0; i < n; ++i) {
      const double offset = (static_cast<double>(i) / static_cast<double>(n)) - crest;
      line[i] = height * (1.1 - (offset * offset));
    }
  } else {
    // Anywhere, beside a multiple of 16, or near either end.
    const std::array<std::size_t, 4> rows{random.below(n), (16 * random.below(n)) + random.below(3) + n - 1,
                                          random.below(5), (5 * n) - 1 - random.below(5)};
    const std::size_t row = rows[random.below(4)] % n;
    line[row] = 2.0 + random.value(type);
  }
  return rounded_to(type, std::move(line));
}

Lines rough_lines(Type type, std::size_t count, std::size_t n) {
  Random random(n);
  Lines lines(count);
  for (Line& line : lines) line = make_line(type, Pattern::rough, n, random);
  return lines;
}

Lines scaled(Lines lines, double factor) {
  for (Line& line : lines) {
    for (Complex& value : line) value *= factor;
  }
  return lines;
}

bool is_all_nan(const Line& line) {
  return std::all_of(line.begin(), line.end(), [](Complex value) { return std::isnan(value.real()); });
}

bool same_values(const Line& first, const Line& second) {
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return std::equal(first.begin(), first.end(), second.begin(), second.end(), [&](Complex a, Complex b) {
    return same(a.real(), b.real()) && same(a.imag(), b.imag());
  });
}

double max_difference(const Line& x, const Line& y) {
  if (x.size() != y.size()) throw std::invalid_argument("the lines differ in length");
  double result = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Complex difference = x[i] - y[i];
    if (std::isnan(difference.real()) || std::isnan(difference.imag())) return not_a_number;
    result = std::max({result, std::abs(difference.real()), std::abs(difference.imag())});
  }
  return result;
}

double max_size(const Line& x) { return max_difference(x, Line(x.size())); }

}  // namespace test
