/// \file
/// How a case is registered, and how it reports its figures.
#pragma once

#include <benchmark/benchmark.h>

#include <exception>
#include <sstream>
#include <string>

namespace bench {

/// Registers `run(state)`, which sets the time of each iteration itself. If it throws, the case is reported
/// as an error and the others still run.
template <class Run>
void register_case(const std::string& name, int iterations, const Run& run) {
  const auto guarded = [run](benchmark::State& state) {
    try {
      run(state);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->UseManualTime()
      ->Iterations(iterations)
      ->Unit(benchmark::kMicrosecond);
}

/// The text after a case's counters: the method, if any, and each target as met or missed. A target of 0 is
/// no target.
class Label {
 public:
  Label() = default;
  explicit Label(const char* method) { text_ << method << "; "; }

  void at_most(const std::string& what, double target, double value) {
    judge(what + "<=", target, value <= target);
  }

  void at_least(const std::string& what, double target, double value) {
    judge(what + ">=", target, value >= target);
  }

  [[nodiscard]] std::string text() const { return text_.str(); }

 private:
  void judge(const std::string& what, double target, bool met) {
    if (target > 0) text_ << what << target << (met ? " met; " : " MISSED; ");
  }

  std::ostringstream text_;
};

}  // namespace bench
