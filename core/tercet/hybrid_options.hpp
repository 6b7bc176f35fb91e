/// \file
/// What a `Hybrid` is told, and what it tells. Free of Kokkos.
#pragma once

#include <tercet/index.hpp>

#include <cstddef>
#include <optional>

namespace tercet {

/// The last argument of `Hybrid`.
struct HybridOptions {
  /// The part of the values that the device takes, from 0 to 1, which makes the bits of a result repeatable.
  /// Without it the split balances itself.
  std::optional<double> device_share;

  /// The most device memory that a plan or a call holds. Larger problems stream through it. 0 stands for half
  /// of what is free.
  std::size_t device_bytes = 0;
};

/// What each side did in one solve, reduction or scan.
struct HybridReport {
  struct Side {
    Index values = 0;  ///< Those of the result that this side wrote; in a reduction, those that it read.
    Index chunks = 0;  ///< The parts in which it took them.
  };

  Side host;
  Side device;
  std::size_t bytes_up = 0;      ///< Of the caller's Views, from the host to the device.
  std::size_t bytes_down = 0;    ///< The same, back.
  std::size_t device_bytes = 0;  ///< The device memory that was held.
};

}  // namespace tercet
