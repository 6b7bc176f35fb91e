/// \file
/// The calls that take a `Distributed`, as users write them: communicators, bad arguments, reduce and scan.
#include <gtest/gtest.h>
#include <mpi.h>
#include <tercet/mpi.hpp>
#include <tercet/tercet.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <new>
#include <numeric>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "mpi/venue.hpp"
#include "support/expectations.hpp"
#include "support/hash.hpp"
#include "support/parts.hpp"
#include "support/transfer.hpp"
#include "support/views.hpp"

namespace test {
namespace {

using Ranks = tercet::mpi::Distributed<Exec>;
using Values = Kokkos::View<double*>;
using Box = Kokkos::View<double**>;
using tercet::Toeplitz;
using tercet::Tridiagonal;

static_assert(std::is_same_v<decltype(tercet::mpi::Distributed(MPI_COMM_WORLD, Exec{})), Ranks>);
static_assert(std::is_same_v<std::decay_t<decltype(std::declval<Ranks>().local())>, Exec>);

Ranks world() { return Ranks(MPI_COMM_WORLD, Exec{}); }

template <class T>
std::vector<T> part_of(const std::vector<T>& whole, Range piece, std::size_t offset = 0) {
  return {whole.data() + piece.begin + offset, whole.data() + piece.end + offset};
}

/// -u'' = 2 on a grid of spacing 1, with `rows` rows on each rank of a communicator.
class Poisson {
 public:
  explicit Poisson(MPI_Comm comm = MPI_COMM_WORLD, std::size_t rows = 10) : exact_(rows) {
    const std::size_t n = rows * rank_count(comm);
    for (std::size_t k = 0; k < rows; ++k) {
      const std::size_t i = (rows * this_rank(comm)) + k;
      exact_[k] = static_cast<double>((i + 1) * (n - i));
    }
    tolerance_ = 30 * roundoff<double> * static_cast<double>((n + 1) * (n + 1)) / 4;
  }

  static Toeplitz<double> matrix() { return {-1, 2, -1}; }
  [[nodiscard]] Values right_side() const { return to_view<double>(Vector(exact_.size(), 2)); }
  [[nodiscard]] bool is_solved_by(const Values& x) const {
    return distance(to_vector(x), exact_) <= tolerance_;
  }

  [[nodiscard]] bool is_solved_by(tercet::Plan<Ranks, double>& plan) const {
    const Values x = right_side();
    plan.solve(x);
    return plan.status() && is_solved_by(x);
  }

 private:
  Vector exact_;
  double tolerance_;
};

TEST(MpiCalls, SolveInPlaceAndOutOfPlace) {
  const tercet::mpi::Distributed ranks(MPI_COMM_WORLD, Exec{});
  const Poisson problem;
  const Values x = problem.right_side();
  EXPECT_TRUE(tercet::solve(ranks, Poisson::matrix(), x));
  EXPECT_TRUE(problem.is_solved_by(x));

  const Kokkos::View<const double*> b = problem.right_side();
  const Values y("y", b.size());
  EXPECT_TRUE(tercet::solve(ranks, Tridiagonal(-1, problem.right_side(), -1), b, y));
  EXPECT_TRUE(problem.is_solved_by(y));
  EXPECT_EQ(to_vector(b), Vector(b.size(), 2));
}

TEST(MpiCalls, APlanMovesOutlivesItsRanksAndTakesAnyMatrix) {
  const Poisson problem;
  const Values x = problem.right_side();
  tercet::Plan first(world(), tercet::Recurrence(1), x);
  auto plan = std::move(first);
  plan.solve(x);
  EXPECT_EQ(to_vector(x).back(), 20.0 * static_cast<double>(this_rank() + 1));

  plan.update(Poisson::matrix());
  EXPECT_TRUE(problem.is_solved_by(plan));
  plan.update(Toeplitz(0, 0, 0));
  EXPECT_TRUE(reports(plan.status(), Cause::singular, 0, 1));
  plan.update(Tridiagonal(-1, 2, -1));
  EXPECT_TRUE(problem.is_solved_by(plan));
}

TEST(MpiCalls, EverySolveReadsTheViewsThatHaveTheShapeOfTheRightSide) {
  const Box x("x", 5, 2);
  const Box diagonal("diagonal", 5, 2);
  tercet::Plan plan(world(), Tridiagonal(0, diagonal, 0), x);
  for (const double entry : {2.0, 4.0}) {
    Kokkos::deep_copy(diagonal, entry);
    Kokkos::deep_copy(x, 8);
    plan.solve(x);
    EXPECT_TRUE(plan.status());
    EXPECT_EQ(to_vector(x), Vector(10, 8 / entry));
  }
}

TEST(MpiCalls, ARankWithoutRowsMayPassAViewThatWasNeverAllocated) {
  const bool has_rows = this_rank() == rank_count() / 2;
  const Poisson problem(MPI_COMM_SELF, has_rows ? 10 : 0);
  const Values x = has_rows ? problem.right_side() : Values();
  const Values diagonal = has_rows ? problem.right_side() : Values();
  EXPECT_TRUE(tercet::solve(world(), Tridiagonal(-1, diagonal, -1), x));
  EXPECT_TRUE(problem.is_solved_by(x));
}

TEST(MpiCalls, AStateThatIsSetAfterAFailureStartsAfresh) {
  const Values state("state", 1);
  const Values x("x", 10);
  tercet::Plan plan(world(), tercet::Recurrence(1).with_state(state), x);
  Kokkos::deep_copy(x, std::numeric_limits<double>::quiet_NaN());
  plan.solve(x);
  EXPECT_TRUE(reports(plan.status(), Cause::non_finite_solution, 0, 1));

  Kokkos::deep_copy(state, 5);
  Kokkos::deep_copy(x, 1);
  plan.solve(x);
  EXPECT_TRUE(plan.status());
  EXPECT_EQ(to_vector(x).front(), 6 + (10.0 * static_cast<double>(this_rank())));
  EXPECT_EQ(to_vector(state).front(), 5 + (10.0 * static_cast<double>(rank_count())));
}

TEST(MpiCalls, PartsKeepTheirDigits) {
  const Ranks ranks = world();
  Random random(1);
  for (int turn = 0; turn < 3; ++turn) {
    expect_parts_keep_their_digits([&](const Toeplitz<double>& matrix, const Line& b) {
      const Pieces pieces = turn == 0 ? even_pieces(b.size()) : random_pieces(b.size(), random);
      const Values x = uploaded<double>(pieces[this_rank()].of(b));
      EXPECT_TRUE(tercet::solve(ranks, matrix, x));
      return joined({download(x)}, pieces)[0];
    });
  }
}

TEST(MpiCommunicator, MayBeAnyGroupInAnyOrderAndMayBeFreed) {
  MPI_Comm half = MPI_COMM_NULL;
  const auto rank = static_cast<int>(this_rank());
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  const Poisson problem(half, rank % 2 == 0 ? 7 : 300);
  const Ranks ranks(half, Exec{});
  MPI_Comm_free(&half);
  tercet::Plan plan(ranks, Poisson::matrix(), problem.right_side());
  // The halves make different numbers of calls.
  for (int turn = 0; turn <= rank % 2; ++turn) EXPECT_TRUE(problem.is_solved_by(plan));
}

TEST(MpiCommunicator, MustNotBeNull) { EXPECT_THROW(Ranks(MPI_COMM_NULL, Exec{}), std::invalid_argument); }

/// Makes a call of each kind, among them a relay.
void use(const Ranks& ranks) {
  const Poisson problem;
  tercet::Plan plan(ranks, Poisson::matrix(), problem.right_side());
  EXPECT_TRUE(problem.is_solved_by(plan));
  plan.update(Tridiagonal(-1, 2, -1));
  EXPECT_TRUE(problem.is_solved_by(plan));

  const Values x = to_view<double>(Vector(20, -1));
  EXPECT_TRUE(tercet::solve(ranks, tercet::Recurrence(2).starting_from(1), x));
  EXPECT_EQ(tercet::reduce(ranks, x), 20.0 * static_cast<double>(rank_count()));
  tercet::exclusive_scan(ranks, x, x);
  EXPECT_EQ(to_vector(x).front(), 20.0 * static_cast<double>(this_rank()));
}

TEST(MpiCommunicator, KeepsTheMessagesOfTheUser) {
  const auto rank = static_cast<int>(this_rank());
  const auto count = static_cast<int>(rank_count());
  const int next = (rank + 1) % count;
  const int previous = (rank + count - 1) % count;
  MPI_Request request = MPI_REQUEST_NULL;
  int received = -1;

  // A message that waits for its receiver.
  MPI_Isend(&rank, 1, MPI_INT, next, 0, MPI_COMM_WORLD, &request);
  use(world());
  MPI_Recv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, previous);

  // A receiver that waits for any message.
  received = -1;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  use(world());
  MPI_Send(&rank, 1, MPI_INT, next, 77, MPI_COMM_WORLD);
  MPI_Status status;
  MPI_Wait(&request, &status);
  EXPECT_EQ(received, previous);
  EXPECT_EQ(status.MPI_TAG, 77);
}

/// One rank is at fault: the first or the last.
class MpiArguments : public testing::TestWithParam<bool> {
 protected:
  static bool is_culprit() { return this_rank() == (GetParam() ? rank_count() - 1 : 0); }

  /// `bad` on the rank that is at fault, and `good` on the others.
  template <class T>
  static T pick(const T& bad, const T& good) {
    return is_culprit() ? bad : good;
  }

  static Values ones(std::size_t n) { return to_view<double>(Vector(n, 1)); }

  template <class View>
  static bool holds_ones(const View& view) {
    return to_vector(view) == Vector(view.size(), 1);
  }

  template <class... Arguments>
  static bool is_refused(const Arguments&... arguments) {
    try {
      static_cast<void>(tercet::solve(world(), arguments...));
    } catch (const std::invalid_argument&) {
      return true;
    }
    return false;
  }
};
INSTANTIATE_TEST_SUITE_P(, MpiArguments, testing::Bool(), testing::PrintToStringParamName());

TEST_P(MpiArguments, WrongViewsThrowOnAllRanksAndThePlanStaysUsable) {
  const Poisson problem;
  const Values x = ones(10);
  const Values longer = ones(11);
  const Values diagonal = problem.right_side();
  const Values head = Kokkos::subview(longer, std::pair(0, 10));
  const Values tail = Kokkos::subview(longer, std::pair(1, 11));
  tercet::Plan plan(world(), Poisson::matrix(), x);
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_THROW(plan.solve(pick(longer, x)), std::invalid_argument);
    EXPECT_THROW(plan.solve(pick(longer, head), x), std::invalid_argument);
    EXPECT_THROW(plan.solve(head, pick(tail, x)), std::invalid_argument);
    EXPECT_TRUE(problem.is_solved_by(plan));
    plan.update(Tridiagonal(-1, diagonal, -1));
  }
  EXPECT_THROW(plan.solve(pick(diagonal, x)), std::invalid_argument);
  EXPECT_THROW(plan.update(Tridiagonal(1, pick(longer, head), 1)), std::invalid_argument);
  EXPECT_TRUE(problem.is_solved_by(plan));

  EXPECT_TRUE(is_refused(Poisson::matrix(), pick(longer, head), x));
  EXPECT_TRUE(is_refused(Poisson::matrix(), head, pick(tail, x)));
  EXPECT_TRUE(holds_ones(x));
  EXPECT_TRUE(holds_ones(longer));
}

TEST_P(MpiArguments, TheOtherRanksAreToldWhichIsAtFault) {
  tercet::Plan plan(world(), Poisson::matrix(), ones(10));
  std::string message;
  try {
    plan.solve(ones(pick(11, 10)));
  } catch (const std::invalid_argument& error) {
    message = error.what();
  }
  const std::string culprit = "rank " + std::to_string(GetParam() ? rank_count() - 1 : 0);
  EXPECT_NE(message.find(is_culprit() ? "length 11" : culprit), std::string::npos) << message;
}

TEST_P(MpiArguments, APlanThatOneRankCannotMakeThrowsOnAll) {
  const Values x = ones(10);
  const Values wrong = ones(3);
  EXPECT_TRUE(is_refused(Poisson::matrix(), x, tercet::Axis{pick(1, 0)}));
  EXPECT_TRUE(is_refused(Poisson::matrix(), x, tercet::Axis{pick(-1, 0)}));
  EXPECT_TRUE(is_refused(Poisson::matrix().with_shift(pick(wrong, ones(1))), x));
  EXPECT_TRUE(is_refused(Tridiagonal(0, pick(wrong, ones(10)), 0), x));
  EXPECT_TRUE(is_refused(tercet::VariableRecurrence(pick(wrong, ones(10))), x));
  EXPECT_TRUE(is_refused(tercet::Recurrence(0.5).with_state(pick(wrong, ones(1))), x));
  EXPECT_TRUE(holds_ones(x));
}

TEST_P(MpiArguments, WhatRanksDoNotOfferIsRefusedOnAll) {
  const Values x = ones(10);
  const Tridiagonal general(1, 4, 1);
  tercet::Options cyclic;
  cyclic.method = Method::cyclic_reduction;
  EXPECT_TRUE(is_refused(Poisson::matrix(), x, cyclic));
  EXPECT_TRUE(is_refused(general.with_rows(0, 5), x));
  EXPECT_TRUE(is_refused(tercet::transposed(general), x));

  EXPECT_TRUE(is_refused(Poisson::matrix(), x, pick(cyclic, {})));
  EXPECT_TRUE(is_culprit() ? is_refused(general.with_rows(0, 5), x) : is_refused(general, x));
  EXPECT_TRUE(holds_ones(x));
}

TEST_P(MpiArguments, RanksThatDisagreeAllThrow) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank cannot disagree";
  const Values x = ones(10);
  const Toeplitz<double> matrix = Poisson::matrix();
  EXPECT_TRUE(is_refused(pick(Toeplitz(-1, 3, -1), matrix), x));
  EXPECT_TRUE(is_refused(pick(matrix.with_last_row(-1, 1), matrix), x));
  EXPECT_TRUE(is_refused(pick(matrix.periodic(), matrix), x));
  EXPECT_TRUE(is_refused(matrix.with_shift(to_view<double>(Vector{pick(1.0, 2.0)})), x));
  EXPECT_TRUE(is_refused(pick(Tridiagonal(1, 4, 1).periodic(), Tridiagonal(1, 4, 1)), x));
  EXPECT_TRUE(is_refused(pick(tercet::Recurrence(0.25), tercet::Recurrence(0.5)), x));
  EXPECT_TRUE(is_refused(pick(tercet::Recurrence(0.5).backward(), tercet::Recurrence(0.5)), x));
  EXPECT_TRUE(is_culprit() ? is_refused(Tridiagonal(-1, 2, -1), x) : is_refused(matrix, x));
  EXPECT_TRUE(is_culprit() ? is_refused(matrix, Kokkos::View<float*>("x", 10)) : is_refused(matrix, x));
  EXPECT_TRUE(is_refused(matrix, Box("x", 10, pick(3, 2))));

  tercet::Options pivoting;
  pivoting.method = Method::pivoting;
  tercet::Options zero_mean;
  zero_mean.zero_mean = true;
  EXPECT_TRUE(is_refused(matrix, x, pick(pivoting, {})));
  EXPECT_TRUE(is_refused(matrix, x, pick(zero_mean, {})));
  EXPECT_TRUE(holds_ones(x));

  tercet::Plan plan(world(), matrix, x);
  EXPECT_THROW(plan.update(Toeplitz(1, pick(5, 4), 1)), std::invalid_argument);
  EXPECT_TRUE(Poisson().is_solved_by(plan));
}

TEST_P(MpiArguments, WrongViewsOfAScanThrowOnAllRanks) {
  const Ranks ranks = world();
  const Values out = ones(10);
  const Values longer = ones(11);
  const Values head = Kokkos::subview(longer, std::pair(0, 10));
  const Values tail = Kokkos::subview(longer, std::pair(1, 11));
  EXPECT_THROW(tercet::inclusive_scan(ranks, pick(longer, head), out), std::invalid_argument);
  EXPECT_THROW(tercet::exclusive_scan(ranks, head, pick(tail, out)), std::invalid_argument);
  EXPECT_TRUE(holds_ones(out));
  EXPECT_TRUE(holds_ones(longer));
  use(ranks);
}

TEST_P(MpiArguments, AFoldThatOneRankHasNoMemoryForThrowsOnAll) {
  namespace tools = Kokkos::Tools::Experimental;
  const Ranks ranks = world();
  const Values x = ones(10);
  tercet::detail::ScratchPool<Exec::memory_space>::clear();
  if (is_culprit()) {
    tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle /*space*/, const char* /*label*/,
                                         const void* /*data*/,
                                         std::uint64_t /*bytes*/) { throw std::bad_alloc(); });
  }
  EXPECT_THROW(static_cast<void>(tercet::reduce(ranks, x)), std::exception);
  EXPECT_THROW(tercet::inclusive_scan(ranks, x, x), std::exception);
  tools::set_allocate_data_callback(nullptr);
  EXPECT_TRUE(holds_ones(x));
  use(ranks);
}

TEST(MpiFold, KeepsTheOrderWhereverTheCutsAre) {
  const Ranks ranks = world();
  Random random(1);
  for (const std::size_t n : {0, 1, 2, 7, 513, 20'000}) {
    const std::vector<Hash> all = letters(n);
    const std::vector<Hash> expected = prefixes(all);
    for (int turn = 0; turn < 8; ++turn) {
      const Range mine = random_pieces(n, random)[this_rank()];
      SCOPED_TRACE(testing::Message() << "rows " << mine.begin << " to " << mine.end << " of " << n);
      const auto items = to_view<Hash>(part_of(all, mine));
      const Kokkos::View<Hash*> out("out", items.size());
      EXPECT_TRUE(tercet::reduce(ranks, items, Append{}) == expected.back());
      tercet::inclusive_scan(ranks, items, out, Append{});
      EXPECT_TRUE(to_vector<Hash>(out) == part_of(expected, mine, 1));
      tercet::exclusive_scan(ranks, items, items, Append{});
      EXPECT_TRUE(to_vector<Hash>(items) == part_of(expected, mine));
    }
  }
}

TEST(MpiFold, UsesTheMonoidsStateIdentityAndValueType) {
  std::vector<int> factors(10'006);
  std::iota(factors.begin(), factors.end(), 1);
  const auto mine = to_view<int>(part_of(factors, even_pieces(factors.size())[this_rank()]));
  // Wilson's theorem: (p - 1)! = -1 modulo a prime p.
  EXPECT_EQ(tercet::reduce(world(), mine, ProductModulo{10'007}), 10'006);
  EXPECT_EQ(tercet::reduce(world(), Kokkos::View<int*>(), ProductModulo{10'007}), 1);
}

struct Letter {
  KOKKOS_FUNCTION Hash operator()(tercet::Index i) const { return letter(i); }
};

TEST(MpiFold, PositionsCountAlongTheWholeLine) {
  const Ranks ranks = world();
  Random random(2);
  const std::size_t n = 3000;
  std::vector<double> values(n, 1);
  values[n - 7] = 0;
  const std::vector<Hash> expected = prefixes(letters(n));
  for (int turn = 0; turn < 4; ++turn) {
    const Range mine = random_pieces(n, random)[this_rank()];
    const auto x = to_view<double>(part_of(values, mine));
    EXPECT_EQ(tercet::reduce(ranks, x, tercet::MinLoc<double>{}).index, n - 7);
    const Kokkos::View<Hash*> out("out", x.size());
    tercet::inclusive_scan(ranks, tercet::generated(static_cast<tercet::Index>(x.size()), Letter{}), out,
                           Append{});
    EXPECT_TRUE(to_vector<Hash>(out) == part_of(expected, mine, 1));
  }
}

TEST(MpiFold, ASumHasTheSameBitsOnEveryRankAndEveryTime) {
  const Ranks ranks = world();
  const Values x = to_view<double>(make_vector(Shape::rough, 1000 + this_rank()));
  const double sum = tercet::reduce(ranks, x);
  EXPECT_EQ(tercet::reduce(ranks, x), sum);
  EXPECT_EQ(joined({Line{sum}}, even_pieces(rank_count()))[0], Line(rank_count(), sum));
}

}  // namespace
}  // namespace test
