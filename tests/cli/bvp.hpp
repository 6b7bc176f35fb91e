/// \file
/// Problems and fixtures for the tests of `tercet bvp`.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "program.hpp"

namespace program {

constexpr double pi = 3.141592653589793;

/// `text` as one word of the shell. It holds no $, ` or ".
inline std::string word(const std::string& text) { return '"' + text + '"'; }

/// A command that lacks only further options.
inline std::string bvp(const std::string& ode, const std::string& on = "0,1",
                       const std::string& left = "u = 0", const std::string& right = "u = 0") {
  return "bvp --ode " + word(ode) + " --on " + word(on) + " --left " + word(left) + " --right " +
         word(right) + ' ';
}

/// u = x (1 - x), which every scheme gets right.
inline std::string parabola() { return bvp("-u'' = 2"); }

/// u = sin(pi x), with convection and reaction.
inline std::string wave() { return bvp("-u'' + 3*u' + 2*u = (pi^2 + 2)*sin(pi*x) + 3*pi*cos(pi*x)"); }

/// It has no solution.
inline std::string explosion() { return bvp("u'' = -4*exp(u)"); }

class CliBvp : public Cli {
 protected:
  static void expect_values(const json& array, const std::vector<double>& expected, double tolerance = 1e-8) {
    ASSERT_EQ(array.size(), expected.size()) << array;
    for (std::size_t k = 0; k < expected.size(); ++k) EXPECT_NEAR(array.at(k), expected[k], tolerance) << k;
  }

  [[nodiscard]] bool has_draft() const {
    bool found = false;
    for (const auto& entry : fs::directory_iterator(path(".")))
      found |= contains(entry.path().filename(), ".part");
    return found;
  }
};

}  // namespace program
