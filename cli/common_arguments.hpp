#pragma once

#include <optional>
#include <string>

#include "outcome.hpp"
#include "reader/input.hpp"

namespace cli {

/// The options that all commands have.
struct CommonArguments {
  Space space = Space::device;
  ReadOptions reading;
  std::optional<std::string> out;
  bool json = false;

  [[nodiscard]] Precision precision() const { return reading.precision; }
};

}  // namespace cli
