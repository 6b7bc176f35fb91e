#pragma once

#include <tercet/detail/compat.hpp>
#include <tercet/index.hpp>

#include <functional>
#include <utility>

namespace tercet::detail {

/// Stands for any execution space of the host, so that the library's kernels compile once for them all. A
/// kernel has finished when its launch returns. Where Kokkos could not launch it, as in an OpenMP region or
/// the child of a `fork`, the calling thread does all of it.
class HostQueue {
 public:
  using memory_space = Kokkos::HostSpace;  // NOLINT(readability-identifier-naming): as Kokkos spells it.

  /// Compiled for every host space. Throws std::runtime_error unless Kokkos is running.
  template <class Exec>
  static HostQueue of(const Exec& exec);

  /// The same threads, of which the faster take more of each kernel. This is for a series of short kernels
  /// beside other traffic, where each would wait for its slowest thread.
  [[nodiscard]] HostQueue balanced() const {
    HostQueue queue = *this;
    queue.is_balanced_ = true;
    return queue;
  }

  [[nodiscard]] int concurrency() const { return concurrency_; }

  /// Runs `body(i)` for i in [0, count), in runs of consecutive items: one for each thread, unless this is
  /// `balanced`. Waking threads costs microseconds, so the calling thread does up to `inline_count` items
  /// itself.
  template <class Body>
  void run(const char* label, Index count, Index inline_count, const Body& body) const {
    const Work work{count, is_balanced_, &body, [](const void* erased, Index begin, Index end) {
                      for (Index i = begin; i < end; ++i) (*static_cast<const Body*>(erased))(i);
                    }};
    if (blocks_ && count <= inline_count) {
      work.run(work.body, 0, count);
    } else {
      launch_(label, work);
    }
  }

 private:
  struct Work {
    Index count;
    bool is_balanced;
    const void* body;
    void (*run)(const void* body, Index begin, Index end);
  };

  HostQueue() = default;

  int concurrency_ = 1;
  bool blocks_ = true;  ///< Whether the space has no earlier work pending, which the caller would overtake.
  bool is_balanced_ = false;
  std::function<void(const char* label, Work work)> launch_;
};

/// What the compiled library takes in place of `exec`.
template <class Exec>
auto queue_of(const Exec& exec) {
  if constexpr (is_host<Exec>) {
    return HostQueue::of(exec);
  } else {
    require_running_kokkos();
    require_own_kokkos("GPU");
    return exec;
  }
}

template <class Exec>
using QueueOf = decltype(queue_of(std::declval<const Exec&>()));

/// The threads for the host's part of a queue's work: its own, if it runs on the host.
template <class Exec>
HostQueue host_for([[maybe_unused]] const Exec& exec) {
  if constexpr (is_host<Exec>) {
    return exec;
  } else {
    return HostQueue::of(Kokkos::DefaultHostExecutionSpace());
  }
}

/// Expands `apply(Queue)` once for each type that `queue_of` can return.
#define TERCET_FOR_EACH_QUEUE(apply) apply(HostQueue) TERCET_WITH_DEVICE(apply)

}  // namespace tercet::detail
