/// \file
/// The rounds of adaptive integration. Integrals advance together in waves, a row of a table for each. A
/// round tallies the rows, finds the worst cells of those that are unfinished, and splits them.
#include <tercet/detail/quadrature/adaptive.hpp>
#include <tercet/detail/quadrature/workshop.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

namespace tercet::detail::quadrature {
namespace {

template <class Queue>
class Rounds {
 public:
  Rounds(const Queue& queue, const Sampler& sampler, const Goal& goal, std::vector<Integral<double>>& results)
      : queue_(queue), workshop_(queue, sampler, goal.precision), goal_(goal), results_(results) {}

  /// All of `integrals` have as many poles. Returns those that are to start again with one more.
  std::vector<Progress> run(std::vector<Progress> integrals) {
    for (Progress& integral : integrals) integral.start(goal_);
    const Index width = integrals.front().cells();
    for_groups(static_cast<Index>(integrals.size()), width, [&](Index begin, Index end) {
      waiting_.push_back(seeded({integrals.begin() + begin, integrals.begin() + end}));
      while (!waiting_.empty()) {
        Wave wave = std::move(waiting_.back());
        waiting_.pop_back();
        if (!wave.origins.empty()) move_to_own_table(wave);
        refine(wave);
      }
    });
    return std::exchange(restarts_, {});
  }

 private:
  /// The most in a table, unless it has one row.
  static constexpr Index table_cells = Index{1} << (is_host<Queue> ? 15 : 20);

  struct Wave {
    std::vector<Progress> rows;
    std::shared_ptr<Scratch<Queue>> memory;
    Table table{};
    /// If the table is still that of an earlier wave: the rows' places there, and the width that they need.
    std::vector<Index> origins;
    Index next_width = 0;

    [[nodiscard]] Index size() const { return static_cast<Index>(rows.size()); }
    [[nodiscard]] Index columns() const {
      Index most = 0;
      for (const Progress& row : rows) most = std::max(most, row.cells());
      return most;
    }
  };

  template <class Body>
  static void for_groups(Index rows, Index width, const Body& body) {
    const Index size = std::max<Index>(table_cells / width, 1);
    for (Index begin = 0; begin < rows; begin += size) body(begin, std::min(rows, begin + size));
  }

  void allocate_table(Wave& wave, Index width) {
    wave.memory = std::make_shared<Scratch<Queue>>(label, queue_, wave.size() * width * sizeof(Cell));
    wave.table = {wave.memory->template data<Cell>(), width};
  }

  Wave seeded(std::vector<Progress> rows) {
    Wave wave{std::move(rows), {}, {}, {}};
    const Index width = wave.columns();
    allocate_table(wave, width);
    std::vector<Seeds::Row> seeds;
    seeds.reserve(wave.rows.size());
    for (const Progress& row : wave.rows) seeds.push_back({row.domain(), row.which()});
    workshop_.add_cells(Seeds{workshop_.publish(seeds), goal_.initial_cells, width, goal_.precision},
                        wave.size() * width, wave.table);
    return wave;
  }

  void move_to_own_table(Wave& wave) {
    const auto earlier_memory = wave.memory;
    const Table earlier = wave.table;
    allocate_table(wave, wave.next_width);
    workshop_.gather(earlier, wave.origins, wave.columns(), wave.table);
  }

  /// Runs rounds until the table is too narrow, or mostly finished.
  void refine(Wave& wave) {
    std::vector<Index> active(wave.rows.size());
    for (Index row = 0; row < wave.size(); ++row) active[row] = row;
    while (true) {
      active = unfinished(wave, active);
      if (active.empty()) return;
      Index width = 0;
      for (const Index row : active) {
        width = std::max(width, wave.rows[row].cells() + ((children - 1) * wave.rows[row].breadth()));
      }
      if (width > wave.table.width || 2 * static_cast<Index>(active.size()) < wave.size()) {
        return regroup(wave, active, width + (width / 2));
      }
      split_worst(wave, active);
    }
  }

  std::vector<Index> unfinished(Wave& wave, const std::vector<Index>& active) {
    const Tally* tallies = workshop_.tally(wave.table, wave.size(), wave.columns());
    std::vector<Index> rest;
    for (const Index row : active) {
      Progress& integral = wave.rows[row];
      const auto result = integral.judge(tallies[row], goal_);
      if (!result) {
        rest.push_back(row);
      } else if (!result->status && integral.adopts_pole(tallies[row], goal_)) {
        restarts_.push_back(integral);
      } else {
        results_[integral.which()] = *result;
      }
    }
    return rest;
  }

  void regroup(const Wave& wave, const std::vector<Index>& active, Index width) {
    for_groups(static_cast<Index>(active.size()), width, [&](Index begin, Index end) {
      Wave group{{}, wave.memory, wave.table, {active.begin() + begin, active.begin() + end}, width};
      for (const Index row : group.origins) group.rows.push_back(wave.rows[row]);
      waiting_.push_back(std::move(group));
    });
  }

  void split_worst(Wave& wave, const std::vector<Index>& active) {
    Index k = 0;
    for (const Index row : active) k = std::max(k, wave.rows[row].breadth());
    const Worst worst = workshop_.find_worst(wave.table, wave.size(), wave.columns(), k);
    std::vector<Splits::Split> splits;
    for (const Index row : active) {
      Progress& integral = wave.rows[row];
      const Index start = row * wave.table.width;
      const Index end = start + integral.cells();
      const Index count = integral.choose(&worst.errors[row * k], goal_);
      for (Index j = 0; j < count; ++j) {
        splits.push_back(
            {start + worst.columns[(row * k) + j], end + (j * (children - 1)), integral.which()});
      }
    }
    workshop_.add_cells(Splits{workshop_.publish(splits), wave.table.cells, goal_.precision},
                        static_cast<Index>(splits.size()) * children, wave.table);
  }

  const Queue& queue_;
  Workshop<Queue> workshop_;
  const Goal& goal_;
  std::vector<Integral<double>>& results_;
  std::vector<Wave> waiting_;
  std::vector<Progress> restarts_;
};

}  // namespace

template <class Queue>
void integrate_adaptively(const Queue& queue, const Sampler& sampler, Problems& problems, Extent which) {
  std::vector<Progress> integrals;
  for (Index i = which.begin; i < which.end; ++i) {
    if (problems.lower[i] != problems.upper[i])
      integrals.emplace_back(i, problems.lower[i], problems.upper[i]);
  }
  Rounds<Queue> rounds(queue, sampler, problems.goal, problems.results);
  while (!integrals.empty()) integrals = rounds.run(std::move(integrals));
}

#define TERCET_INSTANTIATE(Queue) \
  template void integrate_adaptively(const Queue&, const Sampler&, Problems&, Extent);
TERCET_FOR_EACH_QUEUE(TERCET_INSTANTIATE)

}  // namespace tercet::detail::quadrature
