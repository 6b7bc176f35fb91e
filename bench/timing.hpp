#pragma once

#include <Kokkos_Core.hpp>
#include <tercet/index.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace bench {

/// The times of one operation.
class Times {
 public:
  /// Runs `operation` `repeats` times, waits for `exec`, and records and returns the seconds for one.
  template <class Exec, class Operation>
  double measure(const Exec& exec, int repeats, const Operation& operation) {
    exec.fence();
    const Kokkos::Timer timer;
    for (int k = 0; k < repeats; ++k) operation();
    exec.fence();
    return record(timer.seconds() / repeats);
  }

  double record(double seconds) { return seconds_.emplace_back(seconds); }

  [[nodiscard]] std::size_t count() const { return seconds_.size(); }

  [[nodiscard]] double median() {
    const auto middle = seconds_.begin() + static_cast<std::ptrdiff_t>(seconds_.size() / 2);
    std::nth_element(seconds_.begin(), middle, seconds_.end());
    return *middle;
  }

 private:
  std::vector<double> seconds_;
};

}  // namespace bench
