/// \file
/// The files that the study writes, and its progress on standard error.
#pragma once

#include <tercet/index.hpp>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace paper {

/// One right side on one space.
struct Case {
  std::string space;  ///< "host", "device" or "hybrid".
  std::string problem;
  std::string precision;
  int log2_rows = 0;
};

struct Method {
  std::string name;
  int words_per_row = 0;     ///< 0 if it is not known.
  tercet::Index chunks = 0;  ///< 0 if it has none.
  /// A larger error means that the method is broken. Peers have no limit.
  double tolerance = std::numeric_limits<double>::infinity();
};

struct Timing {
  double seconds = 0;  ///< The median.
  int repeats = 0;
};

class Results {
 public:
  /// Creates `folder`, and starts results.csv there. Throws std::runtime_error if a file cannot be written.
  explicit Results(std::filesystem::path folder);

  /// Writes machine.csv.
  void describe(const std::vector<std::pair<std::string, std::string>>& facts) const;

  /// Says that `what` is being measured.
  void announce(const Case& what) const;

  /// `error` is negative for a method that solves nothing.
  void add(const Case& what, const Method& method, Timing timing, double error, const std::string& note = "");

  void skip(const Case& what, const std::string& method, const std::string& reason);

  [[nodiscard]] int wrong_answers() const { return wrong_answers_; }

 private:
  void say(const Case& what, const std::string& text) const;
  void write(const Case& what, const std::string& rest);

  std::filesystem::path folder_;
  std::ofstream file_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int wrong_answers_ = 0;
};

}  // namespace paper
