/// \file
/// Who takes the next chunk. Free of Kokkos.
///
/// The host takes chunks from the first on, and the device from the last, until they meet. One thread does it
/// all: between its own chunks it collects those that the device has finished, and queues more. A thread of
/// the device's own would take a core from one of the host's, for which all the others would then wait.
#pragma once

#include <tercet/index.hpp>

#include <array>
#include <optional>

namespace tercet::detail {

/// The two sides, as the scheduler sees them.
class Sides {
 public:
  Sides() = default;
  Sides(const Sides&) = delete;
  Sides(Sides&&) = delete;
  Sides& operator=(const Sides&) = delete;
  Sides& operator=(Sides&&) = delete;
  virtual ~Sides() = default;

  /// Does a chunk on the host.
  virtual void work(Index chunk) = 0;
  /// Queues a chunk on the device.
  virtual void send(Index chunk) = 0;
  /// Whether the device has finished a chunk. Does not wait.
  virtual bool has_returned(Index chunk) = 0;
  /// Waits until it has.
  virtual void await(Index chunk) = 0;
  /// Does what is left for the host to do about a chunk that has returned.
  virtual void collect(Index chunk) = 0;
  /// The time in seconds.
  virtual double now() = 0;
};

/// The seconds that a chunk has lately cost, or 0 where that is not known.
struct Pace {
  double host = 0;       ///< To do on the host.
  double device = 0;     ///< From one return to the next, while the device is kept busy.
  double feeding = 0;    ///< Of the host's time, to send and collect.
  double host_idle = 0;  ///< For how long a side has taken no chunk.
  double device_idle = 0;
};

/// Has each of `count` chunks done once, with at most `lanes` on the device at a time. The device takes those
/// from `first_on_device` on, or without that, as many as end the work soonest. Updates `pace`.
void share_out(Sides& sides, Index count, int lanes, std::optional<Index> first_on_device, Pace& pace);

/// Whether a problem that is solved again and again is faster split or on the host alone. Chunks and the
/// competition for the host's memory cost something that only the time of a whole solve shows.
class Trials {
 public:
  /// No split is tried until solves have taken `delay` seconds.
  [[nodiscard]] bool wants_split(double delay) const;
  void record(bool was_split, double seconds);

 private:
  /// The host may need this many solves to get the data back into its caches.
  static constexpr int longest_trial = 8;

  /// The latest times of one way.
  struct Times {
    Index count = 0;
    std::array<double, longest_trial> seconds{};  ///< The latest first.

    /// The least of the latest `window`.
    [[nodiscard]] double best(Index window) const;
  };

  /// The solves in which the host alone shows its speed.
  [[nodiscard]] int host_trial() const;

  Times alone_;
  Times split_;
  double spent_ = 0;
  double warm_up_loss_ = 0;  ///< In solves, what cold caches cost the host after the latest split.
  Index streak_ = 0;         ///< The solves since the way last changed.
  bool was_split_ = false;
};

}  // namespace tercet::detail
