/// \file
/// Every launch of teams, held to the limits of the GPUs that Kokkos supports. A model of a GPU stands where
/// the execution space does, so the library chooses its sizes as it would there, and no kernel runs.
#include <gtest/gtest.h>
#include <tercet/detail/engine/drivers/make_stage.hpp>
#include <tercet/detail/engine/drivers/table_pass.hpp>
#include <tercet/detail/engine/gpu/one_launch.hpp>
#include <tercet/detail/engine/gpu/thread_tiles.hpp>
#include <tercet/detail/fold/team_chunks.hpp>
#include <tercet/detail/schemes/centring.hpp>
#include <tercet/detail/schemes/elimination.hpp>
#include <tercet/detail/schemes/elimination_by_node.hpp>
#include <tercet/detail/schemes/second_order.hpp>
#include <tercet/detail/sweeps/sweeps_pass.hpp>
#include <tercet/detail/sweeps/team_tiles.hpp>
#include <tercet/detail/top_k/grid.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <ostream>
#include <set>
#include <string>
#include <vector>

namespace test {
namespace {

namespace detail = tercet::detail;
using tercet::Index;

constexpr std::size_t kib = 1024;

struct Gpu {
  const char* name;
  int team_threads;  ///< The most that Kokkos gives a team.
  std::size_t team_scratch;
  /// Of a multiprocessor. Only with CUDA does Kokkos hold a launch to them, so they are 0 for the others.
  int threads = 0;
  std::size_t scratch = 0;
};

std::ostream& operator<<(std::ostream& out, const Gpu& gpu) { return out << gpu.name; }

const std::array gpus{
    Gpu{"P100", 1024, 48 * kib, 2048, 64 * kib},
    Gpu{"V100", 1024, 48 * kib, 2048, 96 * kib},
    Gpu{"T4", 1024, 48 * kib, 1024, 64 * kib},  // And the RTX 20 series.
    Gpu{"A100", 1024, 48 * kib, 2048, 164 * kib},
    Gpu{"L40", 1024, 48 * kib, 1536, 100 * kib},  // And the A10, the L4 and later RTX cards.
    Gpu{"H100", 1024, 48 * kib, 2048, 228 * kib},
    Gpu{"MI250", 1024, 64 * kib},
    Gpu{"SyclOnNvidia", 256, 48 * kib},
    Gpu{"SyclOnIntelXe", 512, 64 * kib},
};

/// Why Kokkos would refuse a launch, or nothing.
std::string objection(const Gpu& gpu, int bound, int resident_teams, const detail::TeamLaunch& launch) {
  const int threads = launch.threads * launch.lanes;
  if (launch.teams < 1 || threads < 1) return "it is empty";
  if (threads > bound) return "the team exceeds its launch bound";
  if (threads > gpu.team_threads) return "the team exceeds the device's limit";
  if (bound > 1024) return "no compiler takes the launch bound";
  // Kokkos counts in warps, and keeps a word for each thread and three more.
  const auto whole_warps = static_cast<std::size_t>(detail::ceil_div(threads, 32) * 32);
  const std::size_t scratch = launch.scratch_bytes + (sizeof(double) * ((whole_warps / launch.lanes) + 3));
  if (scratch > gpu.team_scratch) return "the team's scratch does not fit";
  if (gpu.threads == 0) return {};
  const int teams = std::max(resident_teams, 1);
  if (teams * bound > gpu.threads) return "the resident teams have too many threads";
  return teams * scratch > gpu.scratch ? "the resident teams have too much scratch" : "";
}

/// The library finds the functions below by their arguments, in place of its own.
struct Model {
  using memory_space = Kokkos::HostSpace;  // NOLINT(readability-identifier-naming): as Kokkos spells it.

  const Gpu* gpu;
  std::set<std::string>* labels;
  std::set<std::string>* objections;
};

int team_limit(const Model& model) { return model.gpu->team_threads; }

template <int MostThreads, int ResidentTeams, class Kernel>
void launch_teams(const char* label, const Model& model, const detail::TeamLaunch& launch,
                  const Kernel& /*kernel*/) {
  model.labels->insert(label);
  if (const std::string reason = objection(*model.gpu, MostThreads, ResidentTeams, launch); !reason.empty()) {
    model.objections->insert(std::string(label) + " with " + std::to_string(launch.threads) +
                             " threads and " + std::to_string(launch.scratch_bytes) + " bytes: " + reason);
  }
}

template <class Body>
void for_each(const char* /*label*/, const Model& /*model*/, Index /*count*/, Index /*inline_count*/,
              const Body& /*body*/) {}

void queue_copy(const char* /*label*/, const Model& /*model*/, const detail::ArrayDescriptor& /*to*/,
                const detail::ArrayDescriptor& /*from*/) {}

/// Lengths on both sides of every multiple of 16 up to a team's line, and a few beyond.
std::vector<Index> lengths() {
  std::vector<Index> all{1, 2, 7, 8, 9, 6000, 8193, 40'000, 70'000, 1 << 20};
  for (Index rows = 16; rows <= 4096; rows += 16) all.insert(all.end(), {rows, rows + 1});
  return all;
}

template <class Scalar, class Visit>
void for_each_batch(const Visit& visit) {
  for (const Index rows : lengths()) {
    for (const Index lines : {1, 3, 33, 64, 1001}) {
      if (rows * lines > Index{1} << 26) continue;
      visit(detail::Batch("test", {nullptr, sizeof(Scalar), {2, {lines, rows, 1, 1}}, {rows, 1}}, 1));
      visit(detail::Batch("test", {nullptr, sizeof(Scalar), {2, {rows, lines, 1, 1}}, {lines, 1}}, 0));
    }
  }
}

template <class Job>
void queue_each_phase(detail::PassFor<Job>& pass) {
  for (const detail::Phase phase : {detail::Phase::whole, detail::Phase::summarise, detail::Phase::finish})
    pass.queue({}, {phase});
}

class DeviceLimits : public testing::TestWithParam<Gpu> {
 protected:
  using Labels = std::set<std::string>;

  /// `launch(model, scalar)` must make the launches with these `labels`, and each must fit.
  template <class Launch>
  static void expect_to_fit(const Labels& labels, const Launch& launch) {
    Labels seen;
    Labels objections;
    const Model model{&GetParam(), &seen, &objections};
    launch(model, float{});
    launch(model, double{});
    launch(model, Kokkos::complex<float>{});
    launch(model, Kokkos::complex<double>{});
    EXPECT_EQ(seen, labels);
    EXPECT_EQ(objections, Labels{});
  }
};
INSTANTIATE_TEST_SUITE_P(, DeviceLimits, testing::ValuesIn(gpus), testing::PrintToStringParamName());

TEST(DeviceModel, OnlyTheLargestCardsHoldThreeTeamsWithMuchScratch) {
  std::vector<std::string> refusing;
  for (const Gpu& gpu : gpus) {
    if (!objection(gpu, 256, 3, {1, 256, 38 * kib}).empty()) refusing.emplace_back(gpu.name);
  }
  EXPECT_EQ(refusing, (std::vector<std::string>{"P100", "V100", "T4", "L40"}));
}

TEST_P(DeviceLimits, OneLine) {
  expect_to_fit({"tercet::reduced_system", "tercet::finish", "tercet::summarise"},
                [](const Model& model, auto scalar) {
                  using Real = detail::PartOf<decltype(scalar)>;
                  for (const double diagonal : {2, 4}) {
                    const detail::RealRow row{-1, diagonal, -1};
                    for (const Index rows : {5000, 1 << 20, 1 << 28}) {
                      const auto factors = detail::factor({{0, diagonal, -1}, row, {-1, diagonal, 0}}, rows,
                                                          detail::Precision::of<Real>());
                      queue_each_phase(*detail::make_long_sweeps_pass<Real, detail::TeamTiles<Model, Real>>(
                          model, factors, rows, 1, false));
                    }
                  }
                });
}

template <class Scalar, class Scheme>
void launch_trees(const Model& model, bool is_varied = false) {
  const detail::TableDraft<detail::PartOf<Scalar>> table(1, 0, false);
  for_each_batch<Scalar>([&](const detail::Batch& batch) {
    for (const detail::DecayLength decay_length : {detail::DecayLength{}, detail::DecayLength{3, 4}}) {
      const detail::Tree tree = is_varied ? detail::Tree::varied(batch.rows()) : detail::Tree{batch.rows()};
      queue_each_phase(
          *detail::make_table_pass<Scalar, Model, Scheme, detail::TeamPanels<Model, Scalar, Scheme>>(
              model, batch, Scheme{}, {model, table}, tree, decay_length, 1));
    }
  });
}

TEST_P(DeviceLimits, ConstantCoefficients) {
  expect_to_fit({"tercet::reduced_system", "tercet::tiles"}, [](const Model& model, auto scalar) {
    using Scalar = decltype(scalar);
    using Real = detail::PartOf<Scalar>;
    constexpr int parts = detail::parts_of<Scalar>;
    launch_trees<Scalar, detail::Elimination<Real, parts, false>>(model);
    launch_trees<Scalar, detail::SecondOrder<Real, parts>>(model);
    launch_trees<Scalar, detail::Centring<Real, parts>>(model);
    launch_trees<Scalar, detail::EliminationByNode<Real, parts>>(model, true);
  });
}

template <class Scalar, template <class> class Scheme>
void launch_stage(const Model& model, const detail::Batch& batch) {
  queue_each_phase(
      *detail::make_stage<Scalar, Scheme, Model, detail::TeamVariableTiles<Model, Scalar, Scheme>>(model,
                                                                                                   batch, 1));
}

TEST_P(DeviceLimits, VariableCoefficients) {
  const Labels labels{"tercet::reduced_system", "tercet::thread_tiles", "tercet::variable_tiles"};
  expect_to_fit(labels, [](const Model& model, auto scalar) {
    using Scalar = decltype(scalar);
    using OneLaunch = detail::OneLaunch<Model, Scalar>;
    for_each_batch<Scalar>([&](const detail::Batch& batch) {
      launch_stage<Scalar, detail::Dominant>(model, batch);
      launch_stage<Scalar, detail::Cramer>(model, batch);
      using ThreadTiles = detail::ThreadTiles<Model, Scalar>;
      if (ThreadTiles::suits(model, batch))
        queue_each_phase(*detail::make_stage<Scalar, detail::Cramer, Model, ThreadTiles>(model, batch, 1));
      const detail::StageJob<Scalar> job{};
      if (OneLaunch::takes(model, batch)) OneLaunch::queue(model, batch, &job, &job, {});
    });
  });
}

/// Only the size of a `Value` bears on the launch.
template <class Value, class Item>
void launch_folds(const Model& model) {
  using Chunks = detail::TeamChunks<Value>;
  const detail::ReadStored<Item, detail::AsItIs> read{};
  for (const Index rows : {1, 100, 1 << 24}) {
    const detail::Chunking cut = Chunks::cut({7, rows, false, true}, false);
    Chunks::fold(model, cut, 0, read, 0);
    Chunks::template scan<true>(model, cut, 0, read, 0, nullptr);
  }
}

TEST_P(DeviceLimits, Primitives) {
  expect_to_fit({"tercet::fold", "tercet::scan", detail::top::label}, [](const Model& model, auto scalar) {
    using Scalar = decltype(scalar);
    launch_folds<Scalar, Scalar>(model);
    launch_folds<std::array<char, 32>, Scalar>(model);
    launch_folds<std::array<char, 128>, Scalar>(model);
    launch_folds<std::array<char, 16 * kib>, Scalar>(model);
    for (int lanes = 1; lanes <= detail::top::most_lanes; lanes *= 2)
      detail::top::for_each_in_groups(model, {3, 1001}, lanes, 0);
  });
}

}  // namespace
}  // namespace test
