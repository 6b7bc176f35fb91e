#include "support/driver.hpp"

#include <gtest/gtest.h>
#include <tercet/tercet.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

#include "support/transfer.hpp"

namespace test {

using Exec = Kokkos::DefaultExecutionSpace;
using Description = tercet::detail::TridiagonalDescription;

/// The forms of a `Tridiagonal` have thousands of types. So the library describes one part at a time here,
/// and this type carries the whole into its calls. tridiagonal_views_test.cpp passes expressions as users do.
using Described = tercet::Tridiagonal<const Description*, int, int>;

}  // namespace test

#define DESCRIBE_FOR(Scalar)                                                               \
  template <>                                                                              \
  test::Description tercet::detail::Describe::get<Scalar>(const test::Exec& /*exec*/,      \
                                                          const test::Described& matrix) { \
    return *matrix.lower_;                                                                 \
  }
DESCRIBE_FOR(float)
DESCRIBE_FOR(double)
DESCRIBE_FOR(Kokkos::complex<float>)
DESCRIBE_FOR(Kokkos::complex<double>)

namespace test {
namespace {

/// The type in which matrices for Views of `Scalar` are given.
template <class Scalar>
using Entry = std::conditional_t<std::is_floating_point_v<Scalar>, double, Kokkos::complex<double>>;

/// A buffer and the strided View of a field in it.
template <class Scalar>
struct Array {
  using View = Kokkos::View<Scalar****, Kokkos::LayoutStride>;

  Array(const Job& job, const Layout& layout)
      : field(job.field(layout)), buffer("buffer", field.buffer_size) {
    const Extents& sizes = field.extents;
    const Extents& strides = field.strides;
    view =
        View(buffer.data() + field.offset, Kokkos::LayoutStride(sizes[0], strides[0], sizes[1], strides[1],
                                                                sizes[2], strides[2], sizes[3], strides[3]));
  }

  Field field;
  Kokkos::View<Scalar*> buffer;
  View view;
};

/// Fills b and x, makes the call, and returns the lines of x.
template <class Scalar, class Call>
Lines guarded(const Array<Scalar>& b, const Array<Scalar>& x, const Lines& values, const Call& call) {
  const bool in_place = &b == &x;
  const Line input = b.field.pack(values, in_place ? sentinel : not_a_number);
  upload(b.buffer, input);
  if (!in_place) upload(x.buffer, Line(x.field.buffer_size, sentinel));
  call();
  Line output = download(x.buffer);
  Lines lines = x.field.unpack(output, sentinel);
  EXPECT_TRUE(std::all_of(output.begin(), output.end(), [](Complex value) { return value == sentinel; }))
      << "a halo has changed";
  EXPECT_TRUE(in_place || same_values(download(b.buffer), input)) << "the input has changed";
  return lines;
}

template <class T>
tercet::Toeplitz<T> toeplitz_of(const System& system) {
  const auto entry = [](Complex value) { return to_scalar<T>(value); };
  tercet::Toeplitz<T> matrix(entry(system.interior.lower), entry(system.interior.diagonal),
                             entry(system.interior.upper));
  for (const auto& [index, row] : system.replaced) {
    if (index == 0 && row.lower == 0.0 && !system.is_periodic) {
      matrix = matrix.with_first_row(entry(row.diagonal), entry(row.upper));
    } else if (index == -1 && row.upper == 0.0 && !system.is_periodic) {
      matrix = matrix.with_last_row(entry(row.lower), entry(row.diagonal));
    } else {
      matrix = matrix.with_row(index, entry(row.lower), entry(row.diagonal), entry(row.upper));
    }
  }
  return system.is_periodic ? matrix.periodic() : matrix;
}

/// Calls `use` with the library's expression for `system`.
template <class T, class Use>
void express(const System& system, const Use& use) {
  const auto transpose = [&](const auto& matrix) {
    system.is_transposed ? use(tercet::transposed(matrix)) : use(matrix);
  };
  const tercet::Toeplitz<T> matrix = toeplitz_of<T>(system);
  system.shifts.empty() ? transpose(matrix) : transpose(matrix.with_shift(uploaded<T>(system.shifts)));
}

/// The Views of a `General`. They hold NaN wherever they have no entry of the matrix.
template <class Scalar>
class Coefficients {
 public:
  Coefficients(const General& matrix, const Job& job) {
    const auto add_flags = [&](auto plain) {
      if (matrix.is_periodic) plain = plain.periodic();
      if (matrix.is_dominant) plain = plain.dominant();
      description_ = matrix.is_transposed ? describe(tercet::transposed(plain)) : describe(plain);
    };
    matrix.are_sums ? add_flags(tercet::Tridiagonal(0, tercet::RowSums(0), 0)) : add_flags(zero());
    if (!matrix.shifts.empty())
      description_.shifts = describe(zero().with_shift(uploaded<Scalar>(matrix.shifts))).shifts;
    if (!matrix.ranges.empty()) add_ranges(matrix.ranges);
    for (int k = 0; k < 3; ++k) {
      matrix.diagonals[k].is_real() ? add_diagonal<tercet::detail::Real<Scalar>>(matrix, k, job)
                                    : add_diagonal<Scalar>(matrix, k, job);
    }
  }

  [[nodiscard]] Described matrix() const { return {&description_, 0, 0}; }

  void expect_unchanged() const {
    for (const auto& is_unchanged : checks_) EXPECT_TRUE(is_unchanged()) << "the matrix has changed";
  }

 private:
  static tercet::Tridiagonal<int, int, int> zero() { return {0, 0, 0}; }

  template <class Matrix>
  static Description describe(const Matrix& matrix) {
    return tercet::detail::Describe::get<Scalar>(Exec{}, matrix);
  }

  void add_ranges(const std::vector<Range>& ranges) {
    const Kokkos::View<std::size_t*, Kokkos::HostSpace> begins("begins", ranges.size());
    const Kokkos::View<std::size_t*, Kokkos::HostSpace> ends("ends", ranges.size());
    for (std::size_t line = 0; line < ranges.size(); ++line) {
      begins(line) = ranges[line].begin;
      ends(line) = ranges[line].end;
    }
    const Description ragged = describe(zero().with_rows(begins, ends));
    description_.begins = ragged.begins;
    description_.ends = ragged.ends;
  }

  template <class T>
  void add_diagonal(const General& matrix, int k, const Job& job) {
    const Diagonal& diagonal = matrix.diagonals[k];
    const auto add = [&](const auto& values) {
      description_.diagonals[k] = describe(tercet::Tridiagonal(values, 0, 0)).diagonals[0];
    };
    if (diagonal.form == Form::number) return add(to_scalar<T>(diagonal.at(0, 0)));

    const bool is_shared = diagonal.form == Form::shared;
    const Array<T> array(is_shared ? Job::strided(job.type, 1, job.length()) : job,
                         diagonal.layout.value_or(job.layout));
    const Line packed = array.field.pack(used_values(matrix, k), not_a_number);
    upload(array.buffer, packed);
    checks_.emplace_back([buffer = array.buffer, packed] { return same_values(download(buffer), packed); });
    if (!is_shared) return add(array.view);
    add(Kokkos::View<T*, Kokkos::LayoutStride>(array.view.data(),
                                               Kokkos::LayoutStride(job.length(), array.field.strides[0])));
  }

  Description description_;
  std::vector<std::function<bool()>> checks_;  ///< They also keep the buffers alive.
};

template <class Scalar>
class TypedDriver final : public Driver {
 public:
  TypedDriver(const System& system, const Job& job) : TypedDriver(job) {
    express<Entry<Scalar>>(system, [&](const auto& matrix) { prepare(matrix, job); });
  }

  TypedDriver(const Filter& filter, const Job& job) : TypedDriver(job) {
    state_ = uploaded<Scalar>(filter.state);
    const auto finish = [&](auto recurrence, auto start) {
      if (filter.is_backward) recurrence = recurrence.backward();
      if (filter.start != 0.0) recurrence = recurrence.starting_from(start);
      filter.state.empty() ? prepare(recurrence, job) : prepare(recurrence.with_state(state_), job);
    };
    if (filter.coefficients.empty()) {
      a_ = std::make_unique<Array<Scalar>>(job, job.input.value_or(job.layout));
      set_coefficients(filter.variable);
      finish(tercet::VariableRecurrence(a_->view), to_scalar<Scalar>(filter.start));
    } else {
      std::vector<Entry<Scalar>> coefficients(filter.coefficients.size());
      std::transform(filter.coefficients.begin(), filter.coefficients.end(), coefficients.begin(),
                     to_scalar<Entry<Scalar>>);
      finish(tercet::Recurrence(coefficients), to_scalar<Entry<Scalar>>(filter.start));
    }
  }

  TypedDriver(const General& matrix, const Job& job) : TypedDriver(job) {
    coefficients_ = std::make_shared<Coefficients<Scalar>>(matrix, job);
    prepare(coefficients_->matrix(), job);
  }

  Result solve(const Lines& b) override {
    Result result;
    result.x = guarded(input(), x_, b, [&] {
      queue_solve();
      result.status = status();
    });
    if (coefficients_) coefficients_->expect_unchanged();
    result.method = method();
    if (state_.size() > 0) result.state = download(state_);
    return result;
  }

  void queue_solve() override { plan_->solve(input().view, x_.view); }
  void set_coefficients(const Lines& a) override { upload(a_->buffer, a_->field.pack(a, not_a_number)); }

  std::function<void()> prepare_update(const General& matrix) override {
    return [this, next = std::make_shared<Coefficients<Scalar>>(matrix, job_)] {
      plan_->update(next->matrix());
      coefficients_ = next;
    };
  }

  [[nodiscard]] tercet::Status status() const override { return plan_->status(); }
  [[nodiscard]] tercet::Method method() const override { return plan_->method(); }

 private:
  explicit TypedDriver(const Job& job)
      : job_(job),
        x_(job, job.layout),
        b_(job.input ? std::make_unique<Array<Scalar>>(job, *job.input) : nullptr) {}

  const Array<Scalar>& input() const { return b_ ? *b_ : x_; }

  template <class Matrix>
  void prepare(const Matrix& matrix, const Job& job) {
    const Array<Scalar> shape = job.planned ? Array<Scalar>(job, *job.planned) : x_;
    plan_ = std::make_unique<tercet::Plan<Exec, Scalar>>(Exec{}, matrix, shape.view, tercet::Axis{job.axis},
                                                         job.options);
  }

  Job job_;
  Array<Scalar> x_;
  std::unique_ptr<Array<Scalar>> b_;
  std::unique_ptr<Array<Scalar>> a_;
  Kokkos::View<Scalar*> state_;
  std::shared_ptr<Coefficients<Scalar>> coefficients_;
  std::unique_ptr<tercet::Plan<Exec, Scalar>> plan_;
};

/// Calls `use` with a value of the scalar type.
template <class Use>
auto with_scalar(Type type, const Use& use) {
  if (is_complex(type))
    return is_single(type) ? use(Kokkos::complex<float>()) : use(Kokkos::complex<double>());
  return is_single(type) ? use(0.0F) : use(0.0);
}

template <class Problem>
std::unique_ptr<Driver> make_typed_driver(const Problem& problem, const Job& job) {
  return with_scalar(job.type, [&](auto scalar) -> std::unique_ptr<Driver> {
    return std::make_unique<TypedDriver<decltype(scalar)>>(problem, job);
  });
}

template <class Scalar, class Problem>
Lines typed_apply(const Problem& problem, const Lines& values, const Job& job) {
  const Array<Scalar> x(job, job.input.value_or(job.layout));
  const Array<Scalar> y(job, job.layout);
  const auto apply = [&](const auto& matrix) {
    tercet::apply(Exec{}, matrix, x.view, y.view, tercet::Axis{job.axis});
  };
  return guarded(x, y, values, [&] {
    if constexpr (std::is_same_v<Problem, System>) {
      express<Entry<Scalar>>(problem, apply);
    } else {
      const Coefficients<Scalar> coefficients(problem, job);
      apply(coefficients.matrix());
      coefficients.expect_unchanged();
    }
  });
}

template <class Scalar>
Estimate typed_condition(const General& matrix, const Job& job) {
  const Coefficients<Scalar> coefficients(matrix, job);
  const Array<Scalar> shape(job, job.layout);
  tercet::Condition condition;
  const Lines values(job.lines(), Line(job.length(), not_a_number));
  const Lines after = guarded(shape, shape, values, [&] {
    condition = tercet::condition(Exec{}, coefficients.matrix(), shape.view, tercet::Axis{job.axis});
  });
  EXPECT_TRUE(std::all_of(after.begin(), after.end(), is_all_nan)) << "the View for the shape has changed";
  coefficients.expect_unchanged();
  return {condition.estimate, condition.line};
}

}  // namespace

std::unique_ptr<Driver> make_driver(const System& system, const Job& job) {
  return make_typed_driver(system, job);
}

std::unique_ptr<Driver> make_driver(const Filter& filter, const Job& job) {
  return make_typed_driver(filter, job);
}

std::unique_ptr<Driver> make_driver(const General& matrix, const Job& job) {
  return make_typed_driver(matrix, job);
}

Lines apply_system(const System& system, const Lines& x, const Job& job) {
  return with_scalar(job.type, [&](auto scalar) { return typed_apply<decltype(scalar)>(system, x, job); });
}

Lines apply_system(const General& matrix, const Lines& x, const Job& job) {
  return with_scalar(job.type, [&](auto scalar) { return typed_apply<decltype(scalar)>(matrix, x, job); });
}

Estimate estimate_condition(const General& matrix, const Job& job) {
  return with_scalar(job.type, [&](auto scalar) { return typed_condition<decltype(scalar)>(matrix, job); });
}

}  // namespace test
