#pragma once

#include <stdexcept>

namespace bench {

/// Says that a case or a peer cannot run at its size, and why. That is no failure.
class Unfit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace bench
