#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <sstream>
#include <vector>

#include "copy.hpp"
#include "peers.hpp"
#include "race.hpp"
#include "settings.hpp"
#include "unfit.hpp"

namespace bench {
namespace {

template <class Space>
int slots_for(Index size) {
  return static_cast<int>(std::clamp<Index>((Index{1} << (is_host<Space> ? 16 : 25)) / size, 1, 64));
}

template <class Space>
Race::Rules rules_for(int slots) {
  const auto fence = [space = Space()] { space.fence(); };
  const double seconds = setting("TERCET_BENCH_SECONDS", is_host<Space> ? 0.1 : 0.05);
  // A device's first launch of a kernel also loads it.
  return is_host<Space> ? Race::Rules{seconds, 10e-6, 0.01, slots, fence}
                        : Race::Rules{seconds, 300e-6, 10, slots, fence};
}

/// Enters each way to copy `count` numbers. The fastest of them is the limit of a solve.
template <class Space, class Part>
std::vector<Times*> enter_copies(Race& race, Part* from, Part* to, Index count) {
  using View = Shaped<Space, Part*>;
  using Ways = Copy<Space, View>;
  const Space space;
  const View source(from, count);
  const View target(to, count);
  std::vector<Times*> times;
  const auto enter = [&](const std::function<void(int)>& copy) {
    times.push_back(&race.enter({copy, {}, false, {}}));
  };
  if (is_host<Space> && count <= (1 << 18))
    enter([=](int /*slot*/) { std::memcpy(to, from, count * sizeof(Part)); });
  enter([=](int /*slot*/) { Ways::by_loop(space, source, target); });
  enter([=](int /*slot*/) { Ways::by_system(space, source, target); });
  return times;
}

std::string with_error(const std::string& text, double error) {
  std::ostringstream message;
  message.precision(2);
  message << text << ", with a backward error of " << error;
  return message.str();
}

struct EnteredPeer {
  Outcome::Peer facts;
  Times* times;
};

/// Enters the peers that can run and that find the solution, and notes the others in `outcome`.
template <class Space, class Scalar>
std::vector<EnteredPeer> enter_peers(Race& race, System<Scalar> system, const Grid& grid, const Scalar* b,
                                     Scalar* x, int slots, Outcome& outcome) {
  // Not every peer is backward stable, so half of the digits pass.
  const double most_error = std::sqrt(std::numeric_limits<Real<Scalar>>::epsilon());
  const Index size = grid.size();
  system.is_periodic = false;
  std::vector<EnteredPeer> entered;
  for (const Candidate<Scalar>& one : peers_for(Space(), system, grid, slots)) {
    try {
      const std::shared_ptr<Peer<Scalar>> peer = one.make();
      const auto solve = [=](int slot) { peer->solve(x + slot * pitch_of(size), slot); };
      const auto restore = [=](int used) {
        peer->restore(used);
        Fill<Space, Scalar>::copies(b, x, size, used);
      };
      Times& times = race.enter({solve, restore, true, {}});
      const double error = BackwardError<Space, Scalar>::of(system, one.layout, b, x);
      if (error <= most_error) {
        entered.push_back({{one.name, one.family, 0}, &times});
      } else {
        race.withdraw();
        outcome.wrong_peers.push_back(with_error(one.name, error));
      }
    } catch (const Unfit& reason) {
      outcome.absences.push_back(one.name + ", which " + reason.what());
    }
  }
  return entered;
}

}  // namespace

template <class Space, class Scalar>
Trial<Space, Scalar>::Trial(const Case& test)
    : test_(test),
      slots_(slots_for<Space>(test.grid.size())),
      b_(Space(), test.grid.size(), test.offset),
      x_(Space(), slots_ * pitch_of(test.grid.size()) + test.offset) {
  Fill<Space, Scalar>::noise(b(), test.grid.size(), -1, 1);
  Fill<Space, Scalar>::copies(b(), x(), test.grid.size(), slots_);  // Maps the pages.
}

template <class Space, class Scalar>
Outcome Trial<Space, Scalar>::race(const Solve& solve, const std::function<void()>& finish,
                                   const Check& check, const std::optional<System<Scalar>>& system) const {
  using Part = Real<Scalar>;
  const Index size = test_.grid.size();
  Outcome outcome;
  Race contest(rules_for<Space>(slots_));

  std::vector<EnteredPeer> peers;
  if (test_.has_peers && system && setting("TERCET_BENCH_PEERS", 1) != 0)
    peers = enter_peers<Space>(contest, *system, test_.grid, b(), x_.data(), slots_, outcome);

  // The copies come between, so that no peer's answer can pass for Tercet's.
  const std::vector<Times*> copies = enter_copies<Space>(
      contest, reinterpret_cast<Part*>(b()), reinterpret_cast<Part*>(x()), size * parts_in<Scalar>);

  Contender tercet;
  tercet.run = [&](int /*slot*/) { solve(b(), x()); };
  if (test_.in_place) {
    tercet.restore = [&](int used) { Fill<Space, Scalar>::copies(b(), x(), size, used); };
    tercet.run = [&](int slot) { solve(x() + slot * pitch_of(size), x() + slot * pitch_of(size)); };
  }
  Times& ours = contest.enter(tercet);
  contest.run();

  finish();
  outcome.backward_error = check(b(), x());
  if (!(outcome.backward_error <= tolerance<Scalar>))
    throw std::runtime_error(with_error("Tercet is wrong", outcome.backward_error));

  outcome.seconds = ours.median();
  outcome.rounds = ours.count();
  outcome.copy_seconds = std::numeric_limits<double>::infinity();
  for (Times* times : copies) outcome.copy_seconds = std::min(outcome.copy_seconds, times->median());
  for (const EnteredPeer& peer : peers) outcome.peers.emplace_back(peer.facts).seconds = peer.times->median();
  return outcome;
}

#define BENCH_INSTANTIATE(Space, Scalar) template class Trial<Space, Scalar>;
BENCH_INSTANTIATE_ALL

}  // namespace bench
