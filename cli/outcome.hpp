/// \file
/// What passes between every command and the part of it that runs on Kokkos.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cli {

enum class Space : std::uint8_t { host, device, hybrid };

/// How a computation ended, and where it ran.
struct Outcome {
  bool ok = false;
  std::string status;   ///< "ok", or the name of the cause.
  std::string message;  ///< The same in words.
  std::string space;    ///< The name of the execution space, or those of both with a + between.
  double seconds = 0;   ///< Without reading and writing.
  std::optional<double> device_share;  ///< The part of the values that the device took, in a hybrid.
};

}  // namespace cli
