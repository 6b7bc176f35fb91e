/// \file
/// How a case is registered, and how it reports its figures.
#pragma once

#include <benchmark/benchmark.h>

#include <exception>
#include <iostream>
#include <sstream>
#include <string>

#include "unfit.hpp"

namespace bench {

/// The number of wrong answers and other errors so far. The program fails unless it stays 0.
inline int& failures() {
  static int count = 0;
  return count;
}

/// Reports the case as an error.
inline void fail(benchmark::State& state, const std::string& reason) {
  ++failures();
  state.SkipWithError(reason.c_str());
}

/// What `main` returns, after saying why if that is not 0.
inline int exit_status(const char* program) {
  if (failures() == 0) return 0;
  std::cerr << program << ": wrong answers or other errors: " << failures() << '\n';
  return 1;
}

/// Registers `run(state)`, which sets the time of each iteration itself. If it throws, the case is reported
/// as an error and the others still run. One that is `Unfit` is only skipped.
template <class Run>
void register_case(const std::string& name, int iterations, const Run& run) {
  const auto guarded = [run](benchmark::State& state) {
    try {
      run(state);
    } catch (const Unfit& reason) {
      state.SkipWithError((std::string("skipped: it ") + reason.what()).c_str());
    } catch (const std::exception& error) {
      fail(state, error.what());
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
  explicit Label(const char* method) { note(method); }

  void note(const std::string& remark) { text_ << remark << "; "; }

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
