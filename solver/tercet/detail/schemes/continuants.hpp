/// \file
/// Cramer's rule by continuants, for any matrix, in twice the precision of the line. A continuant is the
/// determinant of consecutive rows (l, d, u), and follows from the two before it:
///
///     D[i] = d[i] D[i-1] - l[i] u[i-1] D[i-2]
///
/// Going up, nodes multiply their `Transfer` matrices. Going down, each cut gets one equation from all the
/// rows before it and one from all the rows after it, and its two unknowns follow from those. This is
/// elimination from both ends with no division until the last, so a zero pivot does no harm and no rows are
/// exchanged. Scaling rows or columns changes no digit, and no unknown is found from another, so each has its
/// own digits.
///
/// Traffic: as for `Dominant`, but arithmetic is the limit.
///
/// R. A. Usmani, Inversion of a tridiagonal Jacobi matrix, Linear Algebra Appl. 212/213 (1994), 413-414.
#pragma once

#include <tercet/detail/schemes/perturbed_row.hpp>
#include <tercet/detail/schemes/sensitivity.hpp>

// NOLINTBEGIN(misc-const-correctness): see complex.hpp.
namespace tercet::detail {

/// `Value` is made of doubles. The line is in double if numbers have a low part, and else in float.
template <class ValueType, bool HasLow>
struct Continuants {
  using Value = ValueType;
  using Part = PartOf<Value>;
  using Number = Extended<Value, HasLow>;
  using Equation = CutEquation<Value, HasLow>;
  using Rows = Transfer<Value, HasLow>;

  struct Summary {
    Rows rows;
    Fixed<Sensitivity<Value, HasLow>, perturbations> sensitivities;
    Part largest_factor;  ///< That any node has taken out of those.
    Part rounded_rows;    ///< How many, where an exact row counts for little.
    Part share;           ///< See `Transfer::size`.
    Part padding;         ///< To whole complex numbers, as in a `Carry`.
  };

  struct Substitution {
    Rows left;
    Rows right;
  };

  /// A periodic line whose determinant is mostly λ or μ is a recurrence, which is stable in one direction
  /// only. Its carries are the unknowns themselves, each as an equation with one term.
  struct Carry {
    Equation before;
    Equation after;
    Part direction;  ///< Of such a recurrence: 1 or -1. Else 0.
    Part padding;

    template <class Mask>
    TERCET_FUNCTION Carry unless(Mask mask, const Carry& other) const {
      return {before.unless(mask, other.before), after.unless(mask, other.after), direction, Part{}};
    }
  };

  struct Factors {
    Fixed<ExtendedRow<Value, HasLow>, leaf_size> rows;
    Fixed<Equation, leaf_size / 2> afters;  ///< At the cuts after rows 0, 2, 4 and 6. See `carried_back`.
  };

  /// Of no rows.
  TERCET_FUNCTION static Summary empty(LineTraits traits) {
    Summary node{};
    node.rows.m[0][0] = node.rows.m[1][1] = node.rows.lambda = node.rows.mu =
        extended<HasLow>(constant<Value>(1));
    node.share = constant<Part>(traits.has_corners ? 0x1p-128 : 0);
    return node;
  }

  /// Appends a leaf to the rows of `node`. `read(i, form)` returns a row, and sets what its centre means.
  template <class Read>
  TERCET_FUNCTION static void extend(Summary& node, const Read& read, int count, Factors& factors) {
    TERCET_TRANSFER_LOOP
    for (int i = 0; i < leaf_size; ++i) {
      if (i >= count) continue;
      DiagonalForm<Value> form{};
      Row<Value> given = read(i, form);
      auto input = PerturbedRow<Value, HasLow>::of(given, form);
      factors.rows[i] = input.row;
      // Uneven changes do not cancel merely because the matrix has a symmetry.
      input.changes[0] = scaled(input.changes[0], constant<Part>(1 - (i * (i + 9) * 0x1p-9)));
      auto has_shrunk = size_of(node.rows.m[0][0].high) < least_unscaled;
      if (TERCET_SELDOM(is_any_set(has_shrunk)))
        input.scale(choose(has_shrunk, rescaling(node.rows.size(node.share)), constant<Part>(1)));
      TERCET_TRANSFER_LOOP
      for (int k = 0; k < perturbations; ++k)
        node.sensitivities[k].append(node.rows.m, input.row, input.changes[k]);
      node.rows.append(input.row);
      node.rounded_rows += input.rounding;
    }
    normalise(node);
  }

  /// Only the factors.
  template <class Read>
  TERCET_FUNCTION static void factor(const Read& read, int count, Factors& factors) {
    TERCET_TRANSFER_LOOP
    for (int i = 0; i < leaf_size; ++i) {
      if (i >= count) continue;
      DiagonalForm<Value> form{};
      Row<Value> given = read(i, form);
      factors.rows[i] = PerturbedRow<Value, HasLow>::of(given, form).row;
    }
  }

  TERCET_FUNCTION static Summary join(const Summary& left, const Summary& right, Substitution& substitution) {
    Summary node{left.rows * right.rows,
                 {},
                 greater(left.largest_factor, right.largest_factor),
                 left.rounded_rows + right.rounded_rows,
                 left.share,
                 Part{}};
    TERCET_TRANSFER_LOOP
    for (int k = 0; k < perturbations; ++k) {
      node.sensitivities[k] = Sensitivity<Value, HasLow>::of(left.rows.m, left.sensitivities[k], right.rows.m,
                                                             right.sensitivities[k]);
    }
    normalise(node);
    TERCET_TRANSFER_LOOP
    for (int k = 0; k < perturbations; ++k)
      node.largest_factor = greater(node.largest_factor, node.sensitivities[k].take_out_factor(node.rows.m));
    substitution = {left.rows, right.rows};
    return node;
  }

  TERCET_FUNCTION static Root<Carry, Part> root(const Summary& line) {
    const Rows& rows = line.rows;
    Closure closure = closed(line);

    // The line is opened so that its largest term is the determinant of what remains.
    Part whole = size_of(rows.m[0][0].high);
    Part inner = size_of(rows.m[1][1].high);
    Part lambda = size_of(rows.lambda.high);
    Part mu = size_of(rows.mu.high);
    auto is_recurrence = greater(lambda, mu) > 256 * greater(whole, inner);
    auto drops_ends = choose(is_recurrence, Part{}, inner) > whole;
    Part direction = choose(mu > lambda, constant<Part>(1), constant<Part>(-1));
    Carry carry = known(closure.ends, closure.denominator, choose(is_recurrence, direction, Part{}));
    typename Rows::Pair second{{Number{}, closure.denominator}};
    carry = carry.unless(drops_ends, {Equation{second, closure.ends[1]}.normalised(),
                                      Equation{second, -closure.ends[0]}.normalised(), Part{}, Part{}});
    // Without corners, a plain x = 0 beyond the ends keeps the sweeps of small integers exact.
    carry = carry.unless(line.share == 0, known({}, extended<HasLow>(constant<Value>(1)), Part{}));

    Part change = closure.change;
    TERCET_TRANSFER_LOOP
    for (int k = 0; k < perturbations; ++k)
      change =
          greater(change, line.sensitivities[k].of_determinant(rows, line.largest_factor * closure.size));
    Part is_finite =
        zero_if_finite(closure.denominator.high) + zero_if_finite(rows.m[0][1].high + rows.m[1][0].high);
    return {carry, Part{}, is_finite + choose(change * margin < closure.size, Part{}, constant<Part>(1))};
  }

  TERCET_FUNCTION static Carry split(const Substitution& substitution, const Carry& start, const Carry& end) {
    Carry cut{substitution.left.forward(start.before).normalised(),
              substitution.right.backward(end.after).normalised(), start.direction, Part{}};
    if (!is_any_set(start.direction != 0)) return cut;

    const Rows& left = substitution.left;
    typename Rows::Pair turned{{start.after.rhs, -start.before.rhs}};
    Number denominator = start.before.terms[0];
    Carry forward = known({{(left.g[1] * denominator) - dot(turned, left.column(1)),
                            dot(turned, left.column(0)) - (left.g[0] * denominator)}},
                          left.mu * denominator, start.direction);
    const Rows& right = substitution.right;
    typename Rows::Pair values{{end.before.rhs, end.after.rhs}};
    denominator = end.before.terms[0];
    Carry backward = known({{dot(right.m[0], values) - (right.f[0] * denominator),
                             dot(right.m[1], values) - (right.f[1] * denominator)}},
                           right.lambda * denominator, start.direction);
    return cut.unless(start.direction > 0, forward).unless(start.direction < 0, backward);
  }

  /// As much of the carry before a leaf as `end` tells. Completes the factors.
  TERCET_FUNCTION static Carry carried_back(Factors& factors, int count, const Carry& end) {
    Equation after = end.after;
    TERCET_TRANSFER_LOOP
    for (int i = leaf_size - 1; i >= 0; --i) {
      if (i < count) after = after.backward(factors.rows[i]);
      if (i > 0) after.keep_in_range();
      if (i % 2 == 1) factors.afters[i / 2] = after.renormalised();
    }
    Carry start{end.before, after.normalised(), end.direction, Part{}};
    if (!is_any_set(end.direction < 0)) return start;
    Fixed<Value, leaf_size> x{};
    return start.unless(end.direction < 0, recur<-1>(factors, count, end, x));
  }

  /// Each of the `afters` gives two unknowns. Returns as much of `end` as `start` tells.
  TERCET_FUNCTION static Carry finish(const Factors& factors, int count, const Carry& start, const Carry& end,
                                      Fixed<Value, leaf_size>& x) {
    Equation before = start.before;
    TERCET_TRANSFER_LOOP
    for (int i = 0; i < leaf_size; ++i) {
      if (i < count) before = before.forward(factors.rows[i]);
      if (i + 1 < leaf_size) before.keep_in_range();
      if (i % 2 == 0) solve_cut(before, factors.afters[i / 2], x[i], x[i + 1]);
    }
    x[0] = choose(has_lost_digits(factors, count, x), constant<Value>(NAN), x[0]);
    Carry onward{before.normalised(), start.after, start.direction, Part{}};
    if (!is_any_set(start.direction != 0)) return onward;
    recur<-1>(factors, count, end, x);
    return onward.unless(start.direction > 0, recur<1>(factors, count, start, x));
  }

 private:
  /// A matrix is singular if changes of this share in its diagonal can make it so. That is eight roundings,
  /// which stand for those of all three entries.
  static constexpr double margin = 4 * (HasLow ? DBL_EPSILON : FLT_EPSILON);

  /// A line whose ends have been joined: x[n-1] and x[0] are `ends` over `denominator`.
  struct Closure {
    typename Rows::Pair ends;
    Number denominator;
    Part size;    ///< Of the determinant, tr M - λ - μ.
    Part change;  ///< In that, by changes of the couplings as large as they are.
  };

  TERCET_FUNCTION static Closure closed(const Summary& line) {
    const Rows& rows = line.rows;
    Number first = renormalised(rows.m[0][0] - rows.lambda);
    Number second = renormalised(rows.m[1][1] - rows.lambda);
    Number determinant = renormalised(first + rows.m[1][1] - rows.mu);
    Part lambda = size_of(rows.lambda.high);
    Part terms = size_of(rows.m[0][0].high) + size_of(rows.m[1][1].high) + lambda + size_of(rows.mu.high);
    Part size = size_of(determinant.high);

    // Where two waves fit the ring at once, M is near λ I and the determinant cancels twice over. Solving
    // (M - λ I) z = f loses only half as many digits.
    Number corners = rows.m[0][1] * rows.m[1][0];
    Number square = renormalised((first * second) - corners);
    Part gaps = size_of(first.high) + size_of(second.high);
    auto is_double_root = greater(gaps * gaps, size_of(corners.high)) < 0.25 * lambda * lambda;
    Part drift = line.rounded_rows * lambda;
    return {
        {{choose(is_double_root, (rows.f[0] * second) - (rows.f[1] * rows.m[0][1]), rows.f[0] - rows.g[1]),
          choose(is_double_root, (rows.f[1] * first) - (rows.f[0] * rows.m[1][0]), rows.f[1] + rows.g[0])}},
        choose(is_double_root, square, determinant),
        choose(is_double_root, size_of(square.high) / lambda, size),
        line.rounded_rows * choose(is_double_root, gaps + (margin * drift), 0.5 * (terms - size))};
  }

  TERCET_FUNCTION static void normalise(Summary& node) {
    node.rows.renormalise();
    Part scale = rescaling(node.rows.size(node.share));
    node.rows.scale(scale);
    TERCET_TRANSFER_LOOP
    for (int k = 0; k < perturbations; ++k) node.sensitivities[k].scale(scale);
  }

  /// The carry that says that the unknowns at a cut are `values` over `denominator`.
  TERCET_FUNCTION static Carry known(const typename Rows::Pair& values, const Number& denominator,
                                     Part direction) {
    return {Equation{{{denominator, Number{}}}, values[0]}.normalised(),
            Equation{{{denominator, Number{}}}, values[1]}.normalised(), direction, Part{}};
  }

  TERCET_FUNCTION static Value quotient(const Number& numerator, const Value& denominator) {
    if constexpr (parts_of<Value> == 2) {
      return nearest_value(numerator) * inverse_of(denominator);
    } else {
      return nearest_value(numerator) / denominator;
    }
  }

  TERCET_FUNCTION static void solve_cut(const Equation& before, const Equation& after, Value& first,
                                        Value& second) {
    Value determinant = nearest_value(dot(before.terms, after.terms));
    determinant = unless_underflowed(size_of(determinant), determinant);
    first = quotient(dot(before.rhs, after.terms[0], before.terms[1], -after.rhs), determinant);
    second = quotient(dot(before.terms[0], after.rhs, before.rhs, after.terms[1]), determinant);
  }

  /// Whether the inner rows of a leaf show that its largest unknown has less than half its digits. Each cut
  /// rounds on its own, so where numerators cancel by more than the extra digits, the rows between cuts fail.
  TERCET_FUNCTION static auto has_lost_digits(const Factors& factors, int count,
                                              const Fixed<Value, leaf_size>& x) {
    // Rows are scaled to about 1. Below this size, underflow may be all that their residual shows.
    Part largest = constant<Part>(0x1p-600);
    Part residual{};
    TERCET_TRANSFER_LOOP
    for (int i = 0; i < leaf_size; ++i) {
      largest = greater(largest, size_of(x[i]));
      if (i >= count) continue;
      const auto& row = factors.rows[i];
      largest = greater(largest, size_of(row.rhs));
      if (i == 0 || i + 1 == count || i + 1 == leaf_size) continue;
      residual = greater(residual, size_of(row.rhs - (row.lower * x[i - 1]) - (row.diagonal.high * x[i]) -
                                           (row.upper * x[i + 1])));
    }
    return residual > (HasLow ? 0x1p-26 : 0x1p-12) * largest;
  }

  /// Takes a carry through a leaf, each row giving the unknown beyond it, and replaces `x` in the lanes that
  /// have this `Direction`.
  template <int Direction>
  TERCET_FUNCTION static Carry recur(const Factors& factors, int count, Carry carry,
                                     Fixed<Value, leaf_size>& x) {
    const auto& rows = factors.rows;
    auto applies = carry.direction == Direction;
    TERCET_TRANSFER_LOOP
    for (int step = 0; step < leaf_size; ++step) {
      const int i = Direction > 0 ? step : leaf_size - 1 - step;
      Number denominator = carry.before.terms[0];
      Number here = Direction > 0 ? carry.after.rhs : carry.before.rhs;
      x[i] = choose(applies, quotient(here, nearest_value(denominator)), x[i]);
      if (i >= count) continue;
      Value onward = Direction > 0 ? rows[i].upper : rows[i].lower;
      Number behind = Direction > 0 ? carry.before.rhs * rows[i].lower : carry.after.rhs * rows[i].upper;
      Number beyond = (denominator * rows[i].rhs) - (here * rows[i].diagonal) - behind;
      typename Rows::Pair values{
          {Direction > 0 ? here * onward : beyond, Direction > 0 ? beyond : here * onward}};
      carry = known(values, denominator * onward, carry.direction);
    }
    return carry;
  }
};

}  // namespace tercet::detail
// NOLINTEND(misc-const-correctness)
