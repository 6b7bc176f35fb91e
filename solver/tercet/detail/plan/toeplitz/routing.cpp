#include <tercet/detail/failures.hpp>
#include <tercet/detail/plan/regularity.hpp>
#include <tercet/detail/plan/thomas_pass.hpp>
#include <tercet/detail/plan/toeplitz/routing.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

namespace tercet::detail {
namespace {

constexpr const char* label = "tercet::factor";

/// Whether the reciprocal of some row's size overflows.
bool is_too_small(const Rows& rows, Precision precision) {
  for (int row_class = 0; row_class < rows.classes().count(); ++row_class) {
    if (rows.of_class(row_class).scale() > std::min(precision.largest / 4, 0x1p1019)) return true;
  }
  return false;
}

/// How many rows are the same as the one in the middle.
Index count_like_the_middle(const Rows& rows) {
  const auto entries = [](const DoubleDoubleRow& row) {
    return std::array{rounded(row.lower), rounded(row.diagonal), rounded(row.upper)};
  };
  Index count = rows.size();
  for (int row_class = 0; row_class < rows.classes().count(); ++row_class) {
    if (entries(rows.of_class(row_class)) != entries(rows[rows.size() / 2])) --count;
  }
  return count;
}

/// Whether the inverse grows exponentially along the line, by so much that the rounding of a right side would
/// decide its solution. Replaced rows need not add to the growth.
bool grows_too_much(const Rows& rows, Precision precision) {
  const auto length = static_cast<double>(count_like_the_middle(rows));
  return !rows.has_corners() && rows.size() > Rows::most_classes &&
         std::pow(rows.decay_ratio(), length) * precision.epsilon > 1;
}

Complex<double> plain(const ComplexDoubleDouble& value) { return number_as<Complex<double>>(rounded(value)); }

/// As `pivoting` stores it.
Complex<double> stored(const ComplexDoubleDouble& value, Precision precision) {
  const bool is_single = precision.epsilon >= FLT_EPSILON;
  return is_single ? number_as<Complex<double>>(number_as<Complex<float>>(plain(value))) : plain(value);
}

/// Whether storing the entries would round away digits of a small excess, as that of a fine grid.
bool needs_all_its_digits(const Rows& rows, Precision precision) {
  const DoubleDoubleRow& row = rows[rows.size() / 2];
  const auto is_rounded = [&](const ComplexDoubleDouble& entry) {
    return magnitude(entry - to_double_double(stored(entry, precision))) > 0;
  };
  const double excess = magnitude(row.diagonal) - magnitude(row.lower) - magnitude(row.upper);
  return 16 * std::abs(excess) < magnitude(row.diagonal) &&
         (is_rounded(row.lower) || is_rounded(row.diagonal) || is_rounded(row.upper));
}

Extent interior_of(const Rows& rows) { return {Rows::special, rows.size() - Rows::special}; }

}  // namespace

Routing::Routing(HostQueue host, const MatrixEntries& matrix, Index rows, Values shifts, Precision precision,
                 const Options& options)
    : host_(std::move(host)),
      matrix_(matrix),
      rows_(rows),
      shifts_(std::move(shifts)),
      precision_(precision),
      options_(options),
      tolerance_(precision.balance_tolerance(matrix.epsilon)),
      outcomes_(std::max<std::size_t>(shifts_.size(), 1), Outcome::of(Route::pivoting)) {}

Rows Routing::rows() const { return {matrix_, rows_, {tolerance_, 0}}; }

Rows Routing::given_rows(Index index) const { return {matrix_, rows_, {tolerance_, 0}, shift(index)}; }

Rows Routing::balanced_rows(Index index) const {
  return {matrix_, rows_, {tolerance_, tolerance_}, shift(index)};
}

bool Routing::is_regular_as_given(Index index) const {
  const Rows unshifted = rows();
  const auto read = [&](Index i, bool& is_sum) {
    const DoubleDoubleRow& row = unshifted[i];
    const ComplexDoubleDouble sum = row.lower + row.upper + row.diagonal;
    is_sum = matrix_.row(i, unshifted.size()).form != GivenRow::Form::entries || magnitude(sum) == 0;
    return Row<Complex<double>>{plain(row.lower), plain(is_sum ? sum : row.diagonal), plain(row.upper), {}};
  };
  return is_regular(
      {unshifted.size(), read, interior_of(unshifted), number_as<Complex<double>>(shift(index)), traits()},
      matrix_.epsilon);
}

bool Routing::is_regular_when_rounded(const Rows& rows) const {
  const auto entry = [&](const ComplexDoubleDouble& value) { return stored(value, precision_); };
  const auto read = [&](Index i, bool& /*is_sum*/) {
    return Row<Complex<double>>{entry(rows[i].lower), entry(rows[i].diagonal), entry(rows[i].upper), {}};
  };
  return is_regular({rows.size(), read, interior_of(rows), {}, traits()}, precision_.epsilon);
}

LineTraits Routing::traits() const { return {rows().has_corners(), false, options_.allow_nearly_singular}; }

Outcome Routing::reduce(Index index, const Reducer& reduce_on_tree, Values& table) const {
  const Rows given = given_rows(index);
  const Status entries = given.check(precision_.largest);
  if (entries.cause == Cause::non_finite_matrix) return Outcome::of(Route::refused, entries);

  // A row that exceeds balance by a rounding is solved as it is, unless such excesses are all that keeps the
  // matrix from being singular.
  const Rows balanced = balanced_rows(index);
  const auto verdict_on = [&](const Rows& rows) {
    const Verdict own = reduce_on_tree(rows, precision_, table);
    const bool keeps_table = options_.method != Method::automatic || needs_all_its_digits(rows, precision_);
    return own == Verdict::grown && keeps_table ? Verdict::regular : own;
  };
  Verdict verdict = verdict_on(balanced);
  if (verdict == Verdict::singular && options_.zero_mean && balanced.sum_to_zero() &&
      !balanced.balancing_weights(precision_.epsilon).empty()) {
    return Outcome::of(Route::zero_mean);
  }
  if (!entries) return Outcome::of(Route::refused, entries);
  if (verdict == Verdict::regular && balanced.is_altered()) verdict = verdict_on(given);

  if (verdict == Verdict::regular && !given.are_dominant() && !is_regular_as_given(index))
    verdict = Verdict::singular;

  if (verdict == Verdict::regular) return Outcome::of(Route::regular);
  if (verdict == Verdict::singular) return Outcome::of(Route::refused, line_failure(Cause::singular));
  if (options_.method == Method::automatic) return Outcome::of(Route::pivoting);
  return Outcome::of(Route::refused, line_failure(Cause::not_dominant));
}

void Routing::try_thomas() {
  // Factors from double-double err by less than those that a solve finds.
  const Margin margin = shifts_.empty() ? Margin{0x1p-7, 0} : Margin{0x1p-6, 0x1p-2};
  // Drift in the interior carries a rounding further than diffusion does.
  const double of_drift = shifts_.empty() ? 0x1p-3 : 0x1p-2;
  const Rows unshifted = rows();
  std::vector<RowSizes> sizes;
  for (int row_class = 0; row_class < unshifted.classes().count(); ++row_class) {
    const RowSizes own(unshifted.of_class(row_class), row_class == Rows::special ? of_drift : 0);
    if (sizes.empty() || !(own == sizes.back())) sizes.push_back(own);
  }
  host_.run(label, matrices(), 4096, [&](Index index) {
    const auto suits = [&](const RowSizes& row) { return row.has_margin(margin, precision_, shift(index)); };
    if (std::all_of(sizes.begin(), sizes.end(), suits)) outcomes_[index] = Outcome::of(Route::thomas);
  });
}

void Routing::try_tree(const Reducer& reducer, const std::function<void(Index, const Values&)>& store) {
  host_.run(label, matrices(), 8, [&](Index index) {
    if (outcomes_[index].route == Route::thomas) return;
    Values table;
    outcomes_[index] = reduce(index, reducer, table);
    if (is_for_tree(index)) store(index, table);
  });
}

void Routing::try_pivoting(const std::function<void(Index, const Rows&)>& store) {
  std::vector<Index> indices;
  for (Index index = 0; index < matrices(); ++index) {
    if (outcomes_[index].route == Route::pivoting) indices.push_back(index);
  }
  host_.run(label, static_cast<Index>(indices.size()), 1, [&](Index item) {
    const Rows rows = given_rows(indices[item]);
    Status status = rows.check(precision_.largest);
    const auto is_singular = [&] {
      return is_too_small(rows, precision_) ||
             (!options_.allow_nearly_singular && grows_too_much(rows, precision_)) ||
             !is_regular_as_given(indices[item]) || !is_regular_when_rounded(rows);
    };
    if (status && is_singular()) status = line_failure(Cause::singular);
    if (status) {
      store(indices[item], rows);
    } else {
      outcomes_[indices[item]] = Outcome::of(Route::refused, status);
    }
  });
}

bool Routing::is_complex() const {
  return !rows().is_real() ||
         std::any_of(shifts_.begin(), shifts_.end(), [](auto shift) { return shift.imag() != 0; });
}

Index Routing::first_on(Route route) const {
  const auto is_on = [&](const Outcome& outcome) { return outcome.route == route; };
  return std::find_if(outcomes_.begin(), outcomes_.end(), is_on) - outcomes_.begin();
}

double Routing::decay() const {
  double rows = 0;
  for (Index index = 0; index < matrices() && std::isfinite(rows); ++index) {
    if (!is_for_tree(index)) continue;
    rows = std::max(rows, rows_to_forget(given_rows(index).decay_ratio(), precision_.epsilon));
  }
  return rows;
}

Routing::Values Routing::balancing_weights() const {
  return balanced_rows(first_on(Route::zero_mean)).balancing_weights(precision_.epsilon);
}

bool Routing::needs_second_balancing(const Values& weights) {
  return std::any_of(weights.begin(), weights.end(),
                     [&](auto weight) { return std::abs(weight) > 4 * std::abs(weights.front()); });
}

}  // namespace tercet::detail
