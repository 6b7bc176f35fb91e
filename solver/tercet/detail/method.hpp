/// \file
/// The boundary between `Plan` and the compiled library.
#pragma once

#include <tercet/detail/line.hpp>
#include <tercet/detail/system.hpp>
#include <tercet/status.hpp>

#include <cstddef>
#include <memory>

namespace tercet::detail {

/// One way to solve one system, with all that it needs to do so.
template <class Scalar>
class Method {
 public:
  Method() = default;
  Method(const Method&) = delete;
  Method(Method&&) = delete;
  Method& operator=(const Method&) = delete;
  Method& operator=(Method&&) = delete;
  virtual ~Method() = default;

  /// Queues a solve. `b` and `x` are the same line or have nothing in common.
  virtual void solve(Line<const Scalar> b, Line<Scalar> x) = 0;
  /// Waits for the latest solve and says how it went.
  virtual Status status() const = 0;
  [[nodiscard]] virtual std::size_t workspace_bytes() const = 0;
};

/// Picks and sets up the method for `n` rows of `system`. Compiled for every space, in float and double.
template <class Scalar, class Exec>
std::unique_ptr<Method<Scalar>> choose_method(const Exec& exec, const System& system, Index n);

}  // namespace tercet::detail
