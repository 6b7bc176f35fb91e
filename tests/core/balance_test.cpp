/// \file
/// The scheduler of a `Hybrid`, on sides whose time is simulated.
#include <gtest/gtest.h>
#include <tercet/detail/hybrid/balance.hpp>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace test {
namespace {

using tercet::Index;
using tercet::detail::Pace;
using tercet::detail::Trials;

constexpr int lanes = 6;

/// The seconds that a chunk takes, given the time.
using Cost = std::function<double(double)>;

Cost steady(double seconds) {
  return [seconds](double /*now*/) { return seconds; };
}

/// The device is a pipeline of two stages, the upload and the download.
class Simulation final : public tercet::detail::Sides {
 public:
  Simulation(Index count, Cost host, Cost device, double feeding = 0.01)
      : host_(std::move(host)),
        device_(std::move(device)),
        feeding_(feeding),
        visits_(count),
        returns_(count) {}

  /// Checks that each chunk is done once, and returns the time taken.
  double run(Pace& pace, std::optional<Index> first_on_device = {}) {
    share_out(*this, static_cast<Index>(visits_.size()), lanes, first_on_device, pace);
    EXPECT_EQ(visits_, std::vector<int>(visits_.size(), 1));
    return now_;
  }

  [[nodiscard]] Index sent() const { return sent_; }

  void work(Index chunk) override {
    ++visits_[chunk];
    now_ += host_(now_);
  }

  void send(Index chunk) override {
    EXPECT_LT(sent_++ - collected_, lanes);
    now_ += feeding_;
    uploaded_ = std::max(uploaded_, now_) + device_(now_);
    returns_[chunk] = downloaded_ = std::max(downloaded_, uploaded_) + device_(now_);
  }

  bool has_returned(Index chunk) override { return returns_[chunk] <= now_; }
  void await(Index chunk) override { now_ = std::max(now_, returns_[chunk]); }

  void collect(Index chunk) override {
    EXPECT_TRUE(has_returned(chunk));
    ++visits_[chunk];
    ++collected_;
  }

  double now() override { return now_; }

 private:
  Cost host_;
  Cost device_;
  double feeding_;
  std::vector<int> visits_;
  std::vector<double> returns_;
  double now_ = 0;
  double uploaded_ = 0;
  double downloaded_ = 0;
  Index sent_ = 0;
  Index collected_ = 0;
};

TEST(Balance, AFixedShareIgnoresTheSpeeds) {
  for (const Index first : {0, 1, 7, 39, 40}) {
    for (const double device : {0.01, 100.0}) {
      Pace pace;
      Simulation sides(40, steady(1), steady(device));
      sides.run(pace, first);
      EXPECT_EQ(sides.sent(), 40 - first);
    }
  }
}

TEST(Balance, EveryChunkIsDoneOnceHoweverFew) {
  for (Index count = 0; count < 20; ++count) {
    Pace pace;
    for (const double device : {1.0, 0.02, 50.0, 1.0}) Simulation(count, steady(1), steady(device)).run(pace);
  }
}

TEST(Balance, TheRatesAddUp) {
  for (const double device : {0.04, 0.1, 0.2, 0.3, 0.5, 1.0, 1.3, 2.0, 5.0, 20.0}) {
    const double ideal = 256 / (1 + (1 / device));
    Pace pace;
    for (int solve = 0; solve < 4; ++solve) {
      const double time = Simulation(256, steady(1), steady(device), 0.002).run(pace);
      EXPECT_LT(time, (solve == 0 ? 1.35 : 1.15) * ideal) << "device " << device << ", solve " << solve;
    }
  }
}

TEST(Balance, EitherSideMaySlowDownMidway) {
  for (const double factor : {3.0, 10.0, 30.0}) {
    const Cost slowing = [factor](double now) { return now < 100 ? 1 : factor; };
    const double ideal = 100 + (312 / (1 + (1 / factor)));
    Pace pace;
    EXPECT_LT(Simulation(512, slowing, steady(1)).run(pace), 1.15 * ideal) << "the host, by " << factor;
    pace = {};
    EXPECT_LT(Simulation(512, steady(1), slowing).run(pace), 1.15 * ideal) << "the device, by " << factor;
  }
}

TEST(Balance, OneStallOfTheHostDoesNotBenchIt) {
  Pace pace;
  const Cost stalling = [](double now) { return 20 <= now && now < 21.5 ? 50 : 1; };
  EXPECT_LT(Simulation(256, stalling, steady(1)).run(pace), 1.05 * (128 + 50));
}

TEST(Balance, ASideThatRecoversIsUsedAgain) {
  for (const bool is_host : {true, false}) {
    Pace pace;
    Simulation(64, steady(is_host ? 200 : 1), steady(is_host ? 1 : 200)).run(pace);
    double time = 0;
    for (int solve = 0; solve < 200; ++solve) time = Simulation(64, steady(1), steady(1)).run(pace);
    EXPECT_LT(time, 1.15 * 32) << (is_host ? "the host" : "the device");
  }
}

TEST(Balance, ADeviceThatCostsTheHostMoreThanItSavesIsLeftIdle) {
  Pace pace;
  for (int solve = 0; solve < 3; ++solve)
    EXPECT_LT(Simulation(128, steady(1), steady(0.5), 2).run(pace), 1.06 * 128);
}

/// Returns the time of `solves` solves.
double repeat(Trials& trials, int solves, double alone, double split, double delay = 0) {
  double total = 0;
  for (int solve = 0; solve < solves; ++solve) {
    const bool is_split = trials.wants_split(delay);
    trials.record(is_split, is_split ? split : alone);
    total += is_split ? split : alone;
  }
  return total;
}

TEST(Trials, TheSlowerWayCostsLittle) {
  for (const double split : {0.1, 0.6, 0.9, 1.1, 2.0, 10.0}) {
    Trials trials;
    repeat(trials, 4, 1, split);
    EXPECT_LT(repeat(trials, 2000, 1, split), 1.025 * 2000 * std::min(1.0, split)) << split;
  }
}

TEST(Trials, TheChoiceFollowsAChange) {
  Trials trials;
  repeat(trials, 100, 1, 0.5);
  EXPECT_LT(repeat(trials, 20, 1, 3), 25);
  repeat(trials, 300, 1, 0.5);
  EXPECT_LT(repeat(trials, 100, 1, 0.5), 52);
}

/// The host solves in 1 ms once its caches are warm, which takes five solves after anything else has run.
struct CachedProblem {
  Trials trials;
  int warmth = 0;

  double repeat(int solves) {
    double total = 0;
    for (int solve = 0; solve < solves; ++solve) {
      const bool is_split = trials.wants_split(0);
      warmth = is_split ? 0 : warmth + 1;
      const double alone = warmth > 5 ? 1e-3 : 2e-3;
      trials.record(is_split, is_split ? 1.5e-3 : alone);
      total += is_split ? 1.5e-3 : alone;
    }
    return total;
  }
};

TEST(Trials, TheHostGetsTimeToWarmItsCaches) {
  CachedProblem problem;
  problem.repeat(10);
  EXPECT_LT(problem.repeat(2000), 1.025 * 2000 * 1e-3);
}

TEST(Trials, CachesThatAreColdForAMomentCauseNoSplit) {
  CachedProblem problem;
  problem.repeat(20);
  problem.warmth = 0;
  EXPECT_NEAR(problem.repeat(10), 15e-3, 1e-9);
  EXPECT_EQ(problem.warmth, 10);
}

TEST(Trials, NoSplitComesBeforeTheDelay) {
  Trials trials;
  EXPECT_EQ(repeat(trials, 10, 1, 0.5, 10), 10);
  EXPECT_TRUE(trials.wants_split(10));
}

}  // namespace
}  // namespace test
