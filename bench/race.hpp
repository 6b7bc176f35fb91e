/// \file
/// Times operations in turns, so that a busy machine slows them all.
#pragma once

#include <deque>
#include <functional>

#include "timing.hpp"

namespace bench {

struct Contender {
  /// Does the operation once. In each timed run, `slot` counts up from 0.
  std::function<void(int slot)> run;

  /// If the operation destroys its inputs, this makes them anew for that many slots. It is not timed.
  std::function<void(int slots)> restore;

  /// A peer, which leaves once it has had its share of the time.
  bool may_retire = false;

  Times times;
};

/// Every contender is treated alike. One that is short is led in by an operation that is not timed, and is
/// then timed over a run of operations with a fence on each side.
class Race {
 public:
  struct Rules {
    double seconds;       ///< After which no round starts, but for the first 3 to 5.
    double run_seconds;   ///< The time that outlasts the clock and the fences.
    double long_seconds;  ///< An operation this long gains nothing from a warm-up, so its first time counts.
    int slots;
    std::function<void()> fence;
  };

  explicit Race(Rules rules);

  /// Runs the contender once or twice, which leaves its answer in slot 0. Contenders take their turns in the
  /// order of entry. Returns its times, which live as long as the race.
  Times& enter(Contender contender);

  /// Takes out the contender that was entered last.
  void withdraw() { entries_.pop_back(); }

  void run();

 private:
  struct Entry {
    Contender contender;
    int repeats = 1;
    bool is_short = false;
    double seconds_spent = 0;
  };

  double seconds_for(const Contender& contender, int repeats) const;
  bool has_retired(const Entry& entry) const;

  Rules rules_;
  std::deque<Entry> entries_;
};

}  // namespace bench
