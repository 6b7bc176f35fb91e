/// \file
/// Workspace for a call that waits.
///
/// Allocating on a GPU takes longer than summing a gibibyte there, and freeing waits for every instance. So
/// device memory and pinned memory go back to a pool, which is emptied when Kokkos ends.
#pragma once

#include <tercet/detail/gpu_runtime.hpp>
#include <tercet/detail/launch.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <mutex>
#include <type_traits>
#include <vector>

namespace tercet::detail {

/// One for all pools, since Kokkos does not guard its list of hooks.
inline std::mutex scratch_mutex;

template <class Memory>
class ScratchPool {
 public:
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;

  /// The smallest block of `device` that has `bytes`, or an empty one.
  static Allocation take(int device, std::size_t bytes) {
    const std::scoped_lock lock(scratch_mutex);
    auto best = blocks.end();
    for (auto block = blocks.begin(); block != blocks.end(); ++block) {
      if (block->device != device || block->memory.bytes < bytes) continue;
      if (best == blocks.end() || block->memory.bytes < best->memory.bytes) best = block;
    }
    if (best == blocks.end()) return {};
    Allocation found = best->memory;
    blocks.erase(best);
    return found;
  }

  /// Keeps `memory` if it can, in place of the blocks that have been idle longest.
  static void give(int device, const Allocation& memory) {
    if (memory.bytes > most_bytes) return;
    const std::scoped_lock lock(scratch_mutex);
    if (!is_hooked) Kokkos::push_finalize_hook(clear);
    is_hooked = true;
    std::size_t held = memory.bytes;
    for (const Block& block : blocks) held += block.memory.bytes;
    for (; held > most_bytes; blocks.erase(blocks.begin())) held -= blocks.front().memory.bytes;
    blocks.push_back({device, memory});
  }

  static void clear() {
    const std::scoped_lock lock(scratch_mutex);
    blocks.clear();
  }

 private:
  struct Block {
    int device = 0;
    Allocation memory;
  };

  static inline std::vector<Block> blocks;
  static inline bool is_hooked = false;
};

/// Bytes in the memory of `Place`, which is an execution space or the `SharedMemory` of one. They are not
/// initialised. Kernels must have finished with them before this goes.
template <class Place>
class Scratch {
  using Memory = typename Place::memory_space;
  using Pool = ScratchPool<Memory>;
  static constexpr bool is_pooled = !std::is_same_v<Memory, Kokkos::HostSpace>;

 public:
  template <class Exec>
  Scratch(const char* label, const Exec& exec, std::size_t bytes) : device_(device_number(exec)) {
    if (bytes == 0) return;
    if constexpr (is_pooled) {
      memory_ = Pool::take(device_, bytes);
      if (memory_.bytes > 0) return;
      // Powers of two keep the blocks few.
      std::size_t rounded = 4096;
      while (rounded < bytes) rounded *= 2;
      if (rounded <= Pool::most_bytes) bytes = rounded;
    }
    if constexpr (std::is_same_v<Memory, typename Exec::memory_space>) {
      memory_ = allocate_bytes(label, exec, bytes);
    } else {
      memory_ = allocate_shared<char, Exec>(label, static_cast<Index>(bytes)).memory;
    }
  }

  Scratch(const Scratch&) = delete;
  Scratch(Scratch&&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  Scratch& operator=(Scratch&&) = delete;

  /// After an exception, kernels may still be running.
  ~Scratch() {
    if constexpr (is_pooled) {
      if (memory_.bytes > 0 && std::uncaught_exceptions() == 0) Pool::give(device_, memory_);
    }
  }

  /// Null if there are no bytes.
  template <class T = char>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(memory_.start.get());
  }

 private:
  int device_;
  Allocation memory_;
};

}  // namespace tercet::detail
