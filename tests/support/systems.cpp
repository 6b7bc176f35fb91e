#include "support/systems.hpp"

#include <algorithm>
#include <ostream>
#include <sstream>
#include <utility>

namespace test {
namespace {

Row given_row(const System& system, std::size_t i, std::size_t n) {
  const auto find = [&](int index, const Row& otherwise) {
    const auto found = system.replaced.find(index);
    return found == system.replaced.end() ? otherwise : found->second;
  };
  Row row = find(static_cast<int>(i), find(-static_cast<int>(n - i), system.interior));
  if (i == 0) row.lower = system.is_periodic ? find(0, system.interior).lower : 0;
  if (i == n - 1) row.upper = system.is_periodic ? find(-1, system.interior).upper : 0;
  return row;
}

}  // namespace

System System::with_row(int index, const Row& row) const {
  System result = *this;
  result.replaced[index] = row;
  return result;
}

System System::with_shifts(const Line& values) const {
  System result = *this;
  result.shifts = values;
  return result;
}

System System::periodic(bool value) const {
  System result = *this;
  result.is_periodic = value;
  return result;
}

System System::transposed(bool value) const {
  System result = *this;
  result.is_transposed = value;
  return result;
}

System System::scaled(Complex factor) const {
  const auto scale = [&](Row& row) { row = {factor * row.lower, factor * row.diagonal, factor * row.upper}; };
  System result = *this;
  scale(result.interior);
  for (auto& entry : result.replaced) scale(entry.second);
  for (Complex& shift : result.shifts) shift *= factor;
  return result;
}

std::ostream& operator<<(std::ostream& stream, const System& system) {
  std::ostringstream text;
  text.precision(17);
  const auto number = [&](Complex value) {
    (value.imag() == 0 ? text << value.real() : text << value) << ' ';
  };
  const auto row = [&](const Row& entries) {
    for (const Complex entry : {entries.lower, entries.diagonal, entries.upper}) number(entry);
  };
  text << system.name << ": ";
  row(system.interior);
  for (const auto& entry : system.replaced) {
    text << "| row " << entry.first << ": ";
    row(entry.second);
  }
  if (!system.shifts.empty()) text << "| shifts: ";
  for (std::size_t k = 0; k < std::min<std::size_t>(system.shifts.size(), 20); ++k) number(system.shifts[k]);
  return stream << text.str() << (system.is_periodic ? "| periodic " : "")
                << (system.is_transposed ? "| transposed " : "");
}

Band::Band(const System& system, std::size_t n, std::size_t line)
    : n_(n), shift_(system.shifts.empty() ? 0 : system.shifts.at(line)), interior_(system.interior) {
  const auto row_at = [&](std::size_t i) {
    const Row row = given_row(system, i, n);
    if (!system.is_transposed) return row;
    return Row{given_row(system, before(i), n).upper, row.diagonal, given_row(system, after(i), n).lower};
  };
  if (system.is_transposed) std::swap(interior_.lower, interior_.upper);
  for (std::size_t k = 0; k < std::min(edge, n); ++k) {
    head_[k] = row_at(k);
    tail_[k] = row_at(n - 1 - k);
  }
}

double Band::norm() const {
  const auto column = [&](std::size_t j) {
    return std::abs(row(before(j)).upper) + std::abs(row(j).diagonal + shift_) +
           std::abs(row(after(j)).lower);
  };
  double result = 0;
  for (std::size_t k = 0; k < (rows_.empty() ? std::min(edge + 2, n_) : (n_ + 1) / 2); ++k) {
    result = std::max({result, column(k), column(n_ - 1 - k)});
  }
  return result;
}

Lines right_sides(const System& system, Type type, std::size_t count, std::size_t n, std::size_t seed) {
  Random random(n + (seed << 32));
  Lines lines(count);
  for (std::size_t line = 0; line < count; ++line) {
    const std::size_t turn = line + seed;
    lines[line] = make_line(type, static_cast<Pattern>(turn % 3), n, random);
    if (turn % 2 == 0) lines[line] = rounded_to(type, times(Band(system, n, line), lines[line]));
  }
  return lines;
}

}  // namespace test
