#include <tercet/detail/hybrid/balance.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

namespace tercet::detail {
namespace {

/// Smooths noise, and follows a large change at once.
void blend(double& estimate, double sample) {
  estimate = sample > 4 * estimate || estimate > 4 * sample ? sample : (estimate + sample) / 2;
}

/// The same for the host's time, of which one stall says nothing. `last` is the sample before.
void blend(double& estimate, double sample, double& last) {
  blend(estimate, std::min(sample, last));
  last = sample;
}

class Scheduler {
 public:
  Scheduler(Sides& sides, Index count, int lanes, std::optional<Index> first_on_device, Pace& pace)
      : sides_(sides),
        lanes_(lanes),
        fixed_(first_on_device),
        pace_(pace),
        back_(count),
        collected_(count),
        last_work_(pace.host > 0 ? pace.host : std::numeric_limits<double>::max()),
        last_send_(pace.feeding) {}

  void run() {
    mark_ = sides_.now();
    host_rested_ = mark_ - pace_.host_idle;
    device_rested_ = mark_ - pace_.device_idle;
    while (front_ < collected_) {
      collect_returned();
      while (waiting() > 0 && in_flight() < lanes_ && device_takes()) send();
      if (waiting() > 0 && (in_flight() == 0 || host_takes())) {
        work();
      } else if (in_flight() > 0) {
        sides_.await(collected_ - 1);
        has_waited_ = true;
      }
    }
    pace_.host_idle = sides_.now() - host_rested_;
    pace_.device_idle = sides_.now() - device_rested_;
  }

 private:
  /// A side that is not worth its keep gets a chunk again after this many times what the last one cost.
  static constexpr double patience = 32;

  [[nodiscard]] Index waiting() const { return back_ - front_; }
  [[nodiscard]] Index in_flight() const { return collected_ - back_; }

  /// The device's pace, or worse if its chunks are overdue.
  double device_pace() {
    if (in_flight() == 0 || pace_.device == 0) return pace_.device;
    return std::max(pace_.device, (sides_.now() - mark_) / static_cast<double>(returns_ + 3));
  }

  bool is_due(double rested, double cost) { return sides_.now() - rested > patience * cost; }

  bool device_takes() {
    if (fixed_) return back_ > *fixed_;
    if (pace_.host == 0) return in_flight() < 3 && in_flight() < waiting();
    if (in_flight() == 0 && is_due(device_rested_, std::max({pace_.device, pace_.feeding, pace_.host})))
      return true;
    if (pace_.feeding >= pace_.host) return false;
    if (pace_.device == 0) return in_flight() < waiting();
    // It must be back before the host, by itself, would be through. Its download ends half a turn or
    // more after its upload.
    return (static_cast<double>(in_flight()) + 1.5) * device_pace() <
           static_cast<double>(waiting()) * pace_.host;
  }

  bool host_takes() {
    if (fixed_) return front_ < *fixed_;
    if (pace_.host == 0) return true;
    if (unpaced_ > 0) return false;
    if (pace_.device == 0 || is_due(host_rested_, pace_.host)) return true;
    // Nobody feeds the device while the host works, so a very slow host costs more than it adds.
    const Index device_turns = std::min<Index>(in_flight() + waiting(), lanes_ + 1);
    return pace_.host < static_cast<double>(device_turns) * device_pace();
  }

  void work() {
    const double start = sides_.now();
    sides_.work(front_++);
    host_rested_ = sides_.now();
    blend(pace_.host, host_rested_ - start, last_work_);
  }

  void send() {
    const double start = sides_.now();
    sides_.send(--back_);
    device_rested_ = sides_.now();
    blend(sending_, device_rested_ - start, last_send_);
    if (in_flight() > 1) return;
    mark_ = device_rested_;
    returns_ = 0;
  }

  void collect_returned() {
    const Index before = in_flight();
    while (in_flight() > 0 && sides_.has_returned(collected_ - 1)) {
      const double start = sides_.now();
      sides_.collect(--collected_);
      blend(collecting_, sides_.now() - start, last_collection_);
      pace_.feeding = sending_ + collecting_;
    }
    const Index returned = before - in_flight();
    const bool has_waited = has_waited_;
    has_waited_ = false;
    if (returned == 0) return;
    returns_ += returned;
    unpaced_ = std::max<Index>(unpaced_ - returned, 0);

    // Returns are seen only between the host's chunks, so one interval says little.
    if (returns_ < lanes_ && in_flight() > 0) return;
    const double now = sides_.now();
    const double interval = (now - mark_) / static_cast<double>(returns_);
    mark_ = now;
    returns_ = 0;
    if (in_flight() > 0 || has_waited) {
      blend(pace_.device, interval);
      return;
    }
    // The device ran dry unseen, so it is at least this fast. If it had all the work that it can hold, the
    // host sits out a round to learn how fast.
    pace_.device = pace_.device > 0 ? std::min(pace_.device, interval) : interval;
    if (before == lanes_ && pace_.feeding < pace_.host / lanes_) unpaced_ = lanes_;
  }

  Sides& sides_;
  int lanes_;
  std::optional<Index> fixed_;
  Pace& pace_;
  Index front_ = 0;  ///< The chunks in [front_, back_) are waiting, and those up to `collected_` in flight.
  Index back_;
  Index collected_;
  double sending_ = 0;  ///< The two parts of `Pace::feeding`.
  double collecting_ = 0;
  double last_work_;
  double last_send_;  ///< At first 0, so that a send which has kernels to load does not count.
  double last_collection_ = 0;
  double mark_ = 0;  ///< Since when `returns_` counts.
  Index returns_ = 0;
  Index unpaced_ = 0;  ///< The returns for which the host is still to sit out.
  bool has_waited_ = false;
  double host_rested_ = 0;  ///< Since when a side has taken nothing.
  double device_rested_ = 0;
};

}  // namespace

void share_out(Sides& sides, Index count, int lanes, std::optional<Index> first_on_device, Pace& pace) {
  Scheduler(sides, count, lanes, first_on_device, pace).run();
}

double Trials::Times::best(Index window) const {
  return *std::min_element(seconds.begin(), seconds.begin() + std::min(window, count));
}

int Trials::host_trial() const {
  // What takes this long to solve is too large for the caches.
  constexpr double warm_up_seconds = 0.04;
  return static_cast<int>(std::clamp<double>(warm_up_seconds / alone_.best(longest_trial), 1, longest_trial));
}

bool Trials::wants_split(double delay) const {
  if (spent_ < delay) return false;
  // The first split allocates, and the first solve of any kind finds the caches cold.
  if (split_.count < 2) return true;
  if (alone_.count < 2) return false;

  const double split = split_.best(2);
  const double alone = alone_.best(std::max(host_trial(), 2));
  const bool prefers_split = split < 0.97 * alone;
  // The slower way is tried again, so seldom that it costs 2% at most.
  const int trial = prefers_split ? host_trial() : 1;
  if (was_split_ != prefers_split) return streak_ < trial ? was_split_ : prefers_split;
  const double loss = (trial * ((std::max(split, alone) / std::min(split, alone)) - 1)) + warm_up_loss_;
  const bool is_due = static_cast<double>(streak_) >= 16 + (50 * loss);
  return prefers_split != is_due;
}

void Trials::record(bool was_split, double seconds) {
  Times& times = was_split ? split_ : alone_;
  std::copy_backward(times.seconds.begin(), times.seconds.end() - 1, times.seconds.end());
  times.seconds.front() = seconds;
  ++times.count;
  spent_ += seconds;
  streak_ = was_split == was_split_ ? streak_ + 1 : 1;
  was_split_ = was_split;
  if (was_split || streak_ > host_trial()) return;
  const double total = std::accumulate(times.seconds.begin(), times.seconds.begin() + streak_, 0.0);
  warm_up_loss_ = (total / times.best(streak_)) - static_cast<double>(streak_);
}

}  // namespace tercet::detail
