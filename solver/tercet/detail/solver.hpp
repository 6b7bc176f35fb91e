/// \file
/// The boundary between the public calls and the compiled library. The templates here are compiled for every
/// scalar type, and for every type that `queue_of` makes of an execution space.
#pragma once

#include <tercet/detail/description.hpp>
#include <tercet/detail/lines.hpp>
#include <tercet/options.hpp>
#include <tercet/status.hpp>

#include <cstddef>
#include <memory>

namespace tercet {
struct Condition;
}

namespace tercet::detail {

/// One way to solve one batch, with all that it needs to do so.
template <class Scalar>
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver(Solver&&) = delete;
  Solver& operator=(const Solver&) = delete;
  Solver& operator=(Solver&&) = delete;
  virtual ~Solver() = default;

  /// Queues a solve. `b` and `x` are the same lines or have nothing in common.
  virtual void solve(const Lines<const Scalar>& b, const Lines<Scalar>& x) = 0;
  /// Takes another matrix, if it fits the memory that this solver holds. Throws as `make_solver` does, and
  /// then keeps the old one.
  virtual bool update(const TridiagonalDescription& /*matrix*/) { return false; }
  /// Waits for the latest solve and says how it went.
  virtual Status status() const = 0;
  [[nodiscard]] virtual Method method() const = 0;
  [[nodiscard]] virtual std::size_t workspace_bytes() const = 0;
};

template <class Scalar>
using SolverPointer = std::unique_ptr<Solver<Scalar>>;

/// Picks and sets up the solver for a matrix. Throws std::invalid_argument if it does not fit the batch, or
/// if the method that the options force is not for its kind.
template <class Scalar, class Exec>
SolverPointer<Scalar> make_solver(const Exec& exec, const MatrixDescription& matrix, const Batch& batch,
                                  const Options& options);

/// The same for variable coefficients.
template <class Scalar, class Exec>
SolverPointer<Scalar> make_solver(const Exec& exec, const TridiagonalDescription& matrix, const Batch& batch,
                                  const Options& options);

/// The same for a recurrence.
template <class Scalar, class Exec>
SolverPointer<Scalar> make_solver(const Exec& exec, const RecurrenceDescription& recurrence,
                                  const Batch& batch, const Options& options);

/// Writes y = A x, and waits.
template <class Scalar, class Exec>
void multiply(const Exec& exec, const MatrixDescription& matrix, const Batch& batch,
              const Lines<const Scalar>& x, const Lines<Scalar>& y);

template <class Scalar, class Exec>
void multiply(const Exec& exec, const TridiagonalDescription& matrix, const Batch& batch,
              const Lines<const Scalar>& x, const Lines<Scalar>& y);

/// Waits.
template <class Scalar, class Exec>
Condition estimate_condition(const Exec& exec, const TridiagonalDescription& matrix, const Batch& batch);

}  // namespace tercet::detail
