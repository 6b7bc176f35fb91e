#include "plot/axis.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>

namespace cli::plot {
namespace {

constexpr double largest = std::numeric_limits<double>::max();
constexpr int largest_exponent = 307;  // Of ten, with either sign.

/// A whole number times a power of ten. Labels are made from these, so rounding never shows in them.
struct Decimal {
  std::int64_t digits;
  int exponent;

  [[nodiscard]] double value() const {
    return std::strtod((std::to_string(digits) + 'e' + std::to_string(exponent)).c_str(), nullptr);
  }
};

std::string sign_of(std::int64_t number) { return number < 0 ? "\u2212" : ""; }

std::string signed_text(int number) { return sign_of(number) + std::to_string(std::abs(number)); }

/// As in 0.250 or 2500.
Tick plain_tick(Decimal number) {
  std::string text = std::to_string(std::abs(number.digits));
  const auto places = static_cast<std::size_t>(std::abs(number.exponent));
  if (number.exponent < 0) {
    text.insert(0, places + 1 - std::min(text.size(), places + 1), '0');
    text.insert(text.size() - places, ".");
  } else if (number.digits != 0) {
    text.append(places, '0');
  }
  return {number.value(), sign_of(number.digits) + text, ""};
}

/// As in 2.5×10⁻⁹.
Tick scientific_tick(Decimal number) {
  if (number.digits == 0) return {0, "0", ""};
  std::string text = std::to_string(std::abs(number.digits));
  const int exponent = number.exponent + static_cast<int>(text.size()) - 1;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.size() > 1) text.insert(1, ".");
  return {number.value(), sign_of(number.digits) + text + "\u00D710", signed_text(exponent)};
}

/// The least of 1, 2 and 5 times a power of ten that is `least` or more.
Decimal round_step(double least) {
  const int exponent = static_cast<int>(std::floor(std::log10(least)));
  for (const int digits : {1, 2, 5}) {
    if (Decimal{digits, exponent}.value() >= least * (1 - 1e-9)) return {digits, exponent};
  }
  return {1, exponent + 1};
}

}  // namespace

double Axis::fraction(double value) const {
  const double inside = std::clamp(value, low, high);
  if (is_logarithmic) return (std::log(inside) - std::log(low)) / (std::log(high) - std::log(low));
  if (std::isfinite(high - low)) return (inside - low) / (high - low);
  return (inside / 2 - low / 2) / (high / 2 - low / 2);
}

Axis linear_axis(double low, double high, int most) {
  const double size = std::max(std::abs(low), std::abs(high));
  const Decimal step = round_step(std::max({high / most - low / most, size * 1e-16, 1e-320}));
  const bool is_plain = size >= 1e-3 && size < 1e7;

  Axis axis{low, high, false, {}};
  const auto first = static_cast<std::int64_t>(std::floor(low / step.value()));
  for (std::int64_t k = first - 1; k <= first + most + 2; ++k) {
    const Decimal number{k * step.digits, step.exponent};
    const Tick tick = is_plain ? plain_tick(number) : scientific_tick(number);
    const bool is_new = axis.ticks.empty() || tick.value > axis.ticks.back().value;
    if (is_new && tick.value >= low && tick.value <= high) axis.ticks.push_back(tick);
  }
  return axis;
}

Axis linear_axis_around(double least, double greatest, int most) {
  const double size = std::max(std::abs(least), std::abs(greatest));
  double room = greatest / 16 - least / 16;
  if (room <= size * 1e-14) room = size / 8;
  if (room < 1e-320) room = 1;
  return linear_axis(std::max(least - room, -largest), std::min(greatest + room, largest), most);
}

Axis logarithmic_axis_around(double least, double greatest, int most) {
  constexpr double room = 0.1;  // Of a decade.
  const auto bounded = [](double exponent, int bottom, int top) {
    return static_cast<int>(std::clamp<double>(exponent, bottom, top));
  };
  const int low = bounded(std::floor(std::log10(least) - room), -largest_exponent, largest_exponent);
  const int high = bounded(std::ceil(std::log10(greatest) + room), low + 1, largest_exponent + 1);
  const int step = (high - low + most - 1) / most;

  Axis axis{Decimal{1, low}.value(), Decimal{1, high}.value(), true, {}};
  for (int exponent = low; exponent <= high; ++exponent) {
    if (exponent % step == 0)
      axis.ticks.push_back({Decimal{1, exponent}.value(), "10", signed_text(exponent)});
  }
  return axis;
}

}  // namespace cli::plot
