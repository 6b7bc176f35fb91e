#pragma once

#include <tercet/detail/cpu/simd.hpp>
#include <tercet/detail/portable.hpp>
#include <tercet/index.hpp>

#include <cstdint>

namespace tercet::detail::cpu {

/// Prefetches evenly spaced runs of memory, a few cache lines at a time. A kernel hops between lines; this
/// goes in the order of memory, which lets the hardware's own prefetcher join in.
class BlockFetcher {
 public:
  /// All in bytes.
  TERCET_FUNCTION void aim(const void* start, Index run, Index pitch, Index runs) {
    const bool touch = pitch == run;
    const auto first = reinterpret_cast<std::intptr_t>(start);
    address_ = first;
    run_ = touch ? run * runs : run;
    end_ = first + run_;
    pitch_ = pitch;
    runs_ = touch ? 1 : runs;
  }

  TERCET_FUNCTION void rest() { runs_ = 0; }

  template <int Lines>
  TERCET_FUNCTION void fetch() {
    if (runs_ == 0) return;
    if (end_ - address_ > Index{Lines} * cache_line) {
      TERCET_UNROLL
      for (Index line = 0; line < Lines; ++line) fetch(address_ + (line * cache_line));
      address_ += Index{Lines} * cache_line;
      return;
    }
    for (int line = 0; line < Lines && runs_ > 0; ++line) {
      fetch(address_);
      address_ += cache_line;
      if (address_ < end_) continue;
      // A run that is not aligned reaches into one more cache line, which must not slow the pace.
      fetch(end_ - 1);
      end_ += pitch_;
      address_ = end_ - run_;
      --runs_;
    }
  }

 private:
  TERCET_FUNCTION static void fetch(std::intptr_t address) {
    __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
  }

  std::intptr_t address_;
  std::intptr_t end_;
  Index run_;
  Index pitch_;
  Index runs_;
};

}  // namespace tercet::detail::cpu
