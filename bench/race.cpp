#include "race.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace bench {
namespace {

constexpr std::size_t fewest_rounds = 3;
constexpr std::size_t usual_fewest_rounds = 5;
constexpr std::size_t most_rounds = 301;
constexpr int most_repeats = 1024;
constexpr double short_seconds = 1e-3;

}  // namespace

Race::Race(Rules rules) : rules_(std::move(rules)) {}

Times& Race::enter(Contender contender) {
  Entry entry{std::move(contender)};
  Contender& one = entry.contender;
  double seconds = seconds_for(one, 1);
  if (seconds < rules_.long_seconds) seconds = seconds_for(one, 1);
  entry.is_short = seconds < short_seconds;
  if (entry.is_short) {
    const double most = one.restore ? rules_.slots : most_repeats;
    entry.repeats = static_cast<int>(std::clamp(std::round(rules_.run_seconds / seconds), 1.0, most));
  } else {
    entry.seconds_spent = one.times.record(seconds);
  }
  return entries_.emplace_back(std::move(entry)).contender.times;
}

void Race::run() {
  const Kokkos::Timer clock;
  const auto goes_on = [&](std::size_t rounds) {
    if (rounds < fewest_rounds) return true;
    if (rounds < usual_fewest_rounds) return clock.seconds() < 3 * rules_.seconds;
    return rounds < most_rounds && clock.seconds() < rules_.seconds;
  };
  while (goes_on(entries_.back().contender.times.count())) {
    for (Entry& entry : entries_) {
      if (has_retired(entry)) continue;
      if (entry.is_short) seconds_for(entry.contender, 1);
      const double seconds = seconds_for(entry.contender, entry.repeats);
      entry.contender.times.record(seconds / entry.repeats);
      entry.seconds_spent += seconds;
    }
  }
}

double Race::seconds_for(const Contender& contender, int repeats) const {
  if (contender.restore) contender.restore(repeats);
  rules_.fence();
  const Kokkos::Timer timer;
  for (int slot = 0; slot < repeats; ++slot) contender.run(slot);
  rules_.fence();
  return timer.seconds();
}

bool Race::has_retired(const Entry& entry) const {
  if (!entry.contender.may_retire || entry.is_short) return false;
  const bool has_median = entry.contender.times.count() >= fewest_rounds;
  return entry.seconds_spent > (has_median ? 0.5 : 1.5) * rules_.seconds;
}

}  // namespace bench
