#pragma once

#include <tercet/index.hpp>

#include <functional>

namespace cli {

using tercet::Index;

/// A solution on the host, for the code that does not link Kokkos. Any thread may read it.
class Profile {
 public:
  Profile() = default;
  Profile(const Profile&) = delete;
  Profile(Profile&&) = delete;
  Profile& operator=(const Profile&) = delete;
  Profile& operator=(Profile&&) = delete;
  virtual ~Profile() = default;

  [[nodiscard]] virtual Index size() const = 0;
  [[nodiscard]] virtual double node(Index i) const = 0;
  /// u at every node.
  [[nodiscard]] virtual const double* values() const = 0;

  [[nodiscard]] virtual double value_at(double x) const = 0;
  [[nodiscard]] virtual double slope_at(double x) const = 0;

  /// Calls `task(k)` for k in [0, count) on the threads of the host, and waits. It must not throw.
  virtual void in_parallel(Index count, const std::function<void(Index k)>& task) const = 0;
};

}  // namespace cli
