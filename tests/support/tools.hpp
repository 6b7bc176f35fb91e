/// \file
/// The labels of the events that Kokkos Tools see during an action.
#pragma once

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace test {

namespace tools = Kokkos::Tools::Experimental;
using Action = std::function<void()>;
using Labels = std::vector<std::string>;

inline Labels& seen() {
  static Labels labels;
  return labels;
}

inline void note(const char* label, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  seen().emplace_back(label);
}

// Each kind of event is watched on its own, since Kokkos fences around the kernels that a tool watches.

inline Labels kernels_of(const Action& action) {
  const auto watch = [](auto callback) {
    tools::set_begin_parallel_for_callback(callback);
    tools::set_begin_parallel_reduce_callback(callback);
    tools::set_begin_parallel_scan_callback(callback);
  };
  seen().clear();
  watch(note);
  action();
  watch(nullptr);
  return seen();
}

inline Labels fences_of(const Action& action) {
  seen().clear();
  tools::set_begin_fence_callback(note);
  action();
  tools::set_begin_fence_callback(nullptr);
  // The Threads back end ends each launch so.
  const auto ends_a_launch = [](const std::string& label) {
    return label.rfind("Kokkos::ThreadsInternal::fence", 0) == 0 ||
           label.rfind("Kokkos::ThreadsExec::fence", 0) == 0;
  };
  seen().erase(std::remove_if(seen().begin(), seen().end(), ends_a_launch), seen().end());
  return seen();
}

inline Labels allocations_of(const Action& action) {
  seen().clear();
  tools::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/, std::uint64_t bytes) {
        // Kokkos reports an empty allocation whenever it launches teams on CUDA.
        if (bytes > 0) seen().emplace_back(label);
      });
  action();
  tools::set_allocate_data_callback(nullptr);
  return seen();
}

}  // namespace test
