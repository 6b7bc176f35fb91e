/// \file
/// The problems of problems.tsv, for tests and benchmarks.
#pragma once

#include <tercet/bvp.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace problems {

/// One problem at one value of its parameter.
struct Case {
  std::string id;
  std::string eps;
  bool is_hard;
  tercet::bvp::FormulaEquation equation;
  tercet::bvp::Ends<tercet::bvp::Robin, tercet::bvp::Robin> ends;
  std::optional<tercet::Formula> guess;
  std::optional<tercet::Formula> exact;

  [[nodiscard]] std::string name() const { return id + " at " + eps; }

  [[nodiscard]] tercet::bvp::Options options(double tolerance) const {
    tercet::bvp::Options options{tolerance};
    if (guess) options.guess = [formula = *guess](double x) { return formula.value({x}); };
    return options;
  }
};

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; text != "-" && std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

inline Case case_of(const std::vector<std::string>& cells, const std::string& eps, bool is_hard) {
  const tercet::Formula::Parameters parameters{{"eps", tercet::Formula(eps).value()}};
  const auto number = [&](int column) { return tercet::Formula(cells.at(column), {}, parameters).value(); };
  const auto function = [&](int column) -> std::optional<tercet::Formula> {
    if (cells.at(column) == "-") return std::nullopt;
    return tercet::Formula(cells.at(column), {"x"}, parameters);
  };
  return {cells.at(0),
          eps,
          is_hard,
          tercet::bvp::FormulaEquation("u'' = " + cells.at(3), parameters),
          {number(1), number(2), tercet::bvp::dirichlet(number(4)), tercet::bvp::dirichlet(number(5))},
          function(6),
          function(7)};
}

inline std::vector<Case> read(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<Case> cases;
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> cells = split(line, '\t');
    if (cells.size() < 2 || cells[0] == "id") continue;
    for (const std::string& eps : split(cells.at(8), ',')) cases.push_back(case_of(cells, eps, false));
    for (const std::string& eps : split(cells.at(9), ',')) cases.push_back(case_of(cells, eps, true));
  }
  return cases;
}

/// The largest |found(x) - exact(x)| / (scale + |exact(x)|), at the nodes of `u` and at `between` points in
/// each gap. NaN if any is.
template <class Found, class Exact>
double error_of(const tercet::bvp::Curve<Kokkos::HostSpace>& u, const Found& found, const Exact& exact,
                int between = 2, double scale = 1) {
  double most = u.size() == 0 ? NAN : 0;
  for (tercet::Index i = 0; i < u.size(); ++i) {
    for (int k = 0; k <= (i + 1 < u.size() ? between : 0); ++k) {
      const double x = k == 0 ? u.node(i) : u.node(i) + ((u.node(i + 1) - u.node(i)) * k / (between + 1));
      const double error = std::abs(found(x) - exact(x)) / (scale + std::abs(exact(x)));
      if (std::isnan(error)) return error;
      most = std::max(most, error);
    }
  }
  return most;
}

}  // namespace problems
