/// \file
/// One run of a case: Tercet in a race with the copy and the peers, and a check of every answer.
#pragma once

#include <tercet/tercet.hpp>

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "arrays.hpp"
#include "case.hpp"
#include "residual.hpp"
#include "system.hpp"

namespace bench {

/// A number of rows far beyond the cache.
template <class Exec>
inline constexpr Index many_rows = Index{1} << (is_host<Exec> ? 25 : 26);

/// The goals, in copies, for long lines and large fields of doubles; 0 is none.
struct Goals {
  double dominant_line;
  double paper_line;
  double field;
};

template <class Exec>
inline constexpr Goals goals = is_host<Exec> ? Goals{1.1, 1.6, 0} : Goals{1.05, 1.55, 1.15};

/// Registers `run(test, arguments...)` as a case of the host or of the device.
template <class Exec, class Run, class... Arguments>
void add(const std::string& name, const Case& test, const Run& run, const Arguments&... arguments) {
  add_case((is_host<Exec> ? "host/" : "device/") + name, test,
           [=](const Case& given) { return run(given, arguments...); });
}

/// The arrays of a case, with a random right side.
template <class Space, class Scalar>
class Trial {
 public:
  using Solve = std::function<void(Scalar* b, Scalar* x)>;
  using Check = std::function<double(Scalar* b, Scalar* x)>;  ///< Returns the backward error.

  explicit Trial(const Case& test);

  [[nodiscard]] const Case& test() const { return test_; }
  [[nodiscard]] Scalar* b() const { return b_.data(); }
  [[nodiscard]] Scalar* x() const { return x_.data() + test_.offset; }

  /// Calls `finish` after the last solve. Throws if the answer is wrong. The peers, if the case has them,
  /// solve `system`.
  Outcome race(const Solve& solve, const std::function<void()>& finish, const Check& check,
               const std::optional<System<Scalar>>& system) const;

 private:
  Case test_;
  int slots_;  ///< The right sides that `x_` has room for, so that short solves in place never repeat on one.
  Array<Scalar> b_;
  Array<Scalar> x_;
};

template <class Exec, class Scalar, class Problem>
tercet::Plan<Exec, Scalar> plan_for(const Trial<SpaceOf<Exec>, Scalar>& trial, const Problem& problem) {
  const Case& test = trial.test();
  const auto make = [&](const auto& shape) {
    return tercet::Plan<Exec, Scalar>(Exec(), problem, shape, tercet::Axis{test.grid.axis}, test.options);
  };
  return with_shape<Exec>(test.grid, make, trial.x());
}

template <class Exec, class Scalar>
Outcome race_plan(const Trial<SpaceOf<Exec>, Scalar>& trial, tercet::Plan<Exec, Scalar> plan,
                  const typename Trial<SpaceOf<Exec>, Scalar>::Check& check,
                  const std::optional<System<Scalar>>& system = {}) {
  const Grid& grid = trial.test().grid;
  const auto solve = [&](const auto& b, const auto& x) { plan.solve(b, x); };
  const auto finish = [&] {
    if (const tercet::Status status = plan.status(); !status) throw std::runtime_error(to_string(status));
  };
  Outcome outcome =
      trial.race([&](Scalar* b, Scalar* x) { with_shape<Exec>(grid, solve, b, x); }, finish, check, system);
  outcome.method = to_string(plan.method());
  outcome.workspace_percent =
      100.0 * static_cast<double>(plan.workspace_bytes()) / static_cast<double>(grid.size() * sizeof(Scalar));
  return outcome;
}

/// Races a plan for the matrix that `system` describes.
template <class Exec, class Scalar>
Outcome race_system(const Trial<SpaceOf<Exec>, Scalar>& trial, tercet::Plan<Exec, Scalar> plan,
                    const System<Scalar>& system) {
  const auto check = [&](const Scalar* b, const Scalar* x) {
    return BackwardError<SpaceOf<Exec>, Scalar>::of(system, trial.test().grid, b, x);
  };
  return race_plan<Exec, Scalar>(trial, std::move(plan), check, system);
}

}  // namespace bench
