/// \file
/// The leaves that one thread takes up and down by itself, where a tree must fit in a team's scratch.
///
/// A `Source` has the rows of a subtree, a leaf at a time, from its row `first` on:
///
///     load(first, count), form()      the rows, and what their centres mean
///     read(first, count)              the same as `Continuants` takes them
///     traits()                        those of the line
///     eliminated(count)               how many rows to eliminate, which may be filled up with idle ones
///     store(first, x)                 takes their solution
#pragma once

#include <tercet/detail/schemes/cramer.hpp>

// NOLINTBEGIN(misc-const-correctness): see complex.hpp.
namespace tercet::detail {

/// One leaf, whose factors wait in registers.
template <class Scheme>
class Subtree {
  using Value = typename Scheme::Value;
  using Carry = typename Scheme::Carry;

 public:
  static constexpr int rows = leaf_size;

  template <class Source>
  TERCET_FUNCTION typename Scheme::Summary summarise(const Source& source, int count) {
    LeafRows<Value> leaf = source.load(0, count);
    const DiagonalForm<Value> form = resolve(source.form(), leaf);
    if (source.eliminated(count) == leaf_size) return Scheme::summarise(leaf, leaf_size, form, factors_);
    return Scheme::summarise(leaf, count, form, factors_);
  }

  template <class Source>
  TERCET_FUNCTION void finish(const Source& source, int count, const Carry& start, const Carry& end) const {
    Fixed<Value, leaf_size> x;  // NOLINT(*-member-init): an output.
    Scheme::finish(factors_, source.eliminated(count), start, end, x);
    source.store(0, x);
  }

 private:
  typename Scheme::Factors factors_ TERCET_CLEARED_ON_HOST;
};

/// Up to `Leaves` leaves, one after another. They are read again on the way down.
template <class Value, int Leaves>
class CramerSubtree {
  using Scheme = Cramer<Value>;
  using Half = typename Scheme::Half;
  using Carry = typename Scheme::Carry;

 public:
  static constexpr int rows = Leaves * leaf_size;

  template <class Source>
  TERCET_FUNCTION static typename Scheme::Summary summarise(const Source& source, int count) {
    typename Half::Summary node = Half::empty(source.traits());
    TERCET_KEEP_LOOP
    for (int first = 0; first < count; first += leaf_size) {
      typename Half::Factors factors;  // NOLINT(*-member-init): not used.
      const int own = lesser(count - first, int{leaf_size});
      Half::extend(node, source.read(first, own), source.eliminated(own), factors);
    }
    return {{node}};
  }

  template <class Source>
  TERCET_FUNCTION static void finish(const Source& source, int count, const Carry& start, const Carry& end) {
    const int last = (count - 1) / leaf_size;
    typename Half::Factors factors TERCET_CLEARED_ON_HOST;
    const auto factor = [&](int leaf) TERCET_INLINE_LAMBDA {
      const int own = lesser(count - (leaf * leaf_size), int{leaf_size});
      Half::factor(source.read(leaf * leaf_size, own), source.eliminated(own), factors);
      return source.eliminated(own);
    };
    Fixed<Checkpoint, Leaves> ends TERCET_CLEARED_ON_HOST;
    const auto end_of = [&](int leaf) TERCET_INLINE_LAMBDA { return restored(ends[leaf], end[0].direction); };
    ends[last] = checkpoint(end[0]);
    TERCET_KEEP_LOOP
    for (int leaf = last; leaf > 0; --leaf)
      ends[leaf - 1] = checkpoint(Half::carried_back(factors, factor(leaf), end_of(leaf)));
    typename Half::Carry carry = start[0];
    TERCET_KEEP_LOOP
    for (int leaf = 0; leaf <= last; ++leaf) {
      Fixed<typename Half::Value, leaf_size> wide;  // NOLINT(*-member-init): an output.
      const int eliminated = factor(leaf);
      Half::carried_back(factors, eliminated, end_of(leaf));
      carry = Half::finish(factors, eliminated, carry, end_of(leaf), wide);
      Fixed<Value, leaf_size> x;  // NOLINT(*-member-init): likewise.
      Scheme::narrow(wide, 0, x);
      source.store(leaf * leaf_size, x);
    }
  }

 private:
  /// What a leaf needs of the carry at its end, since a GPU has little stack: the equation from after it. A
  /// backward recurrence needs both equations, but each has only one term, which they share.
  using Checkpoint = typename Half::Equation;

  TERCET_FUNCTION static Checkpoint checkpoint(const typename Half::Carry& end) {
    return {{{end.after.terms[0], choose(end.direction < 0, end.before.rhs, end.after.terms[1])}},
            end.after.rhs};
  }

  TERCET_FUNCTION static typename Half::Carry restored(const Checkpoint& end, double direction) {
    return {{end.terms, end.terms[1]}, end, direction, 0};
  }
};

/// The nodes of this scheme are four times as large, and so is its subtree.
template <class Value>
class Subtree<Cramer<Value>> : public CramerSubtree<Value, 4> {};

}  // namespace tercet::detail
// NOLINTEND(misc-const-correctness)
