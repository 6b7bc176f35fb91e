/// \file
/// Lines of values for all four scalar types, held as complex doubles so that one code checks them all.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <vector>

namespace test {

using Complex = std::complex<double>;
using Line = std::vector<Complex>;
using Lines = std::vector<Line>;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double pi = 3.14159265358979323846;

enum class Type : std::uint8_t { real_float, real_double, complex_float, complex_double };

inline constexpr std::array<Type, 4> all_types{Type::real_float, Type::real_double, Type::complex_float,
                                               Type::complex_double};

std::ostream& operator<<(std::ostream& stream, Type type);

constexpr bool is_complex(Type type) { return type == Type::complex_float || type == Type::complex_double; }
constexpr bool is_single(Type type) { return type == Type::real_float || type == Type::complex_float; }
constexpr double unit_roundoff(Type type) { return is_single(type) ? 0x1p-24 : 0x1p-53; }

double rounded_to_float(double value);

/// The nearest value of `type`. A real type takes the real part.
Complex rounded_to(Type type, Complex value);
Line rounded_to(Type type, Line values);

/// Random numbers that are the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::size_t below(std::size_t bound) { return next() % bound; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  double sign() { return one_in(2) ? 1 : -1; }
  /// Uniform from -1 to 1.
  double uniform() { return (static_cast<double>(next() >> 11) * 0x1p-52) - 1; }
  /// Uniform in each part that `type` has.
  Complex value(Type type) { return {uniform(), is_complex(type) ? uniform() : 0}; }

 private:
  std::uint64_t next();
  std::uint64_t state_;
};

enum class Pattern : std::uint8_t { rough, smooth, spike };

Line make_line(Type type, Pattern pattern, std::size_t n, Random& random);
Lines rough_lines(Type type, std::size_t count, std::size_t n);
Lines scaled(Lines lines, double factor);

bool is_all_nan(const Line& line);

/// Equality, under which a NaN equals a NaN.
bool same_values(const Line& first, const Line& second);

/// The largest difference in a real or an imaginary part; NaN if there is one.
double max_difference(const Line& x, const Line& y);
double max_size(const Line& x);

}  // namespace test
