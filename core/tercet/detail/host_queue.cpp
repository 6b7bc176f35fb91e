#include <tercet/detail/host_queue.hpp>

#include <algorithm>

namespace tercet::detail {
namespace {

/// A balanced kernel has this many runs for each thread, unless they would be too short to prefetch in.
constexpr Index runs_per_thread = 8;
constexpr Index shortest_run = 4;

}  // namespace

template <class Exec>
HostQueue HostQueue::of(const Exec& exec) {
  require_running_kokkos();
  HostQueue queue;
  queue.concurrency_ = exec.concurrency();
  queue.launch_ = [exec, threads = Index{queue.concurrency_}](const char* label, Work work) {
    if (has_inherited_kokkos() || !can_launch(exec)) {
      work.run(work.body, 0, work.count);
      return;
    }
    const auto launch = [&](auto schedule, Index runs) {
      using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, decltype(schedule)>;
      Kokkos::parallel_for(label, Policy(exec, 0, runs).set_chunk_size(1), [work, runs](Index run) {
        work.run(work.body, work.count * run / runs, work.count * (run + 1) / runs);
      });
    };
    const Index balanced_runs = std::min(work.count / shortest_run, threads * runs_per_thread);
    if (work.is_balanced && balanced_runs >= 2 * threads) {
      launch(Kokkos::Schedule<Kokkos::Dynamic>(), balanced_runs);
    } else {
      launch(Kokkos::Schedule<Kokkos::Static>(), std::min(work.count, threads));
    }
    fence(exec, label);
  };
  queue.blocks_ = is_blocking_host<Exec>;
  return queue;
}

#define TERCET_INSTANTIATE(Exec) template HostQueue HostQueue::of(const Exec&);
TERCET_WITH_SERIAL(TERCET_INSTANTIATE)
TERCET_WITH_THREADS(TERCET_INSTANTIATE)

}  // namespace tercet::detail
