#include <tercet/detail/plan/reduction.hpp>
#include <tercet/detail/schemes/elimination.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

namespace tercet::detail {
namespace {

/// The most that one rounding may be magnified on its way into the residual. Poisson's matrix reaches 3.
constexpr double most_magnification = 8;

/// The most that elimination may add to or take from a diagonal entry, beside that entry. It is at most 1 for
/// a matrix that is dominant by rows or columns, an M-matrix or a definite one, however it is scaled. The end
/// rows of compact schemes need more.
constexpr double most_growth = 3;

/// A node over the rows [s, e), with all its unknowns but x[s] eliminated. With the two values of its
/// summary,
///
///     lower x[s-1] + diagonal x[s] + upper x[e] = first
///     x[e-1] = second + from_first x[s] + from_next x[e]
///
/// The first equation is scaled by `scale`, which the right side of a single row has yet to be.
template <class Number>
struct Element {
  Number lower{};
  Number diagonal{};
  Number upper{};
  Number from_first{};
  Number from_next{};
  double scale = 1;
  double size = 1;         ///< The sum of the magnitudes in row s of the matrix, scaled.
  State<Number> sums{};    ///< The summary of the row sums, the right side whose solution is all ones.
  double growth_left = 0;  ///< What elimination may still add to `diagonal` or take from it.

  [[nodiscard]] double share_of_lower() const { return size > 0 ? magnitude(lower) / size : 0; }
};

template <class Number>
using Elements = std::vector<Element<Number>>;

template <class Number>
Number one() {
  return value_of<Number>(DoubleDouble{1}, DoubleDouble{});
}

template <class Number>
Element<Number> element_of(const DoubleDoubleRow& row) {
  const double scale = row.scale();
  const auto scaled = [&](const ComplexDoubleDouble& entry) {
    return times_power_of_two(value_of<Number>(entry.re, entry.im), scale);
  };
  Element<Number> element{
      scaled(row.lower), scaled(row.diagonal), scaled(row.upper), one<Number>(), {}, scale};
  element.size = magnitude(element.lower) + magnitude(element.diagonal) + magnitude(element.upper);
  element.sums.first = element.lower + element.diagonal + element.upper;
  element.growth_left = most_growth * magnitude(element.diagonal);
  return element;
}

/// `rows` has one of each of `classes`.
template <class Number>
Elements<Number> elements_of(RowClasses classes, const DoubleDoubleRow* rows) {
  Elements<Number> elements(classes.count());
  std::transform(rows, rows + classes.count(), elements.begin(), element_of<Number>);
  return elements;
}

/// What all parts of a line have in common.
struct Setting {
  template <class Number>
  Setting(Precision of_solve, Index rows, const Elements<Number>& elements)
      : precision(of_solve),
        noise(0x1p-98 * static_cast<double>(rows)),
        sums_are_small(std::all_of(elements.begin(), elements.end(), [&](const Element<Number>& element) {
          return magnitude(element.sums.first) * static_cast<double>(rows) < element.size;
        })) {}

  Precision precision;
  double noise;         ///< What the roundings of double-double can leave of a pivot that is zero.
  bool sums_are_small;  ///< Whether those of all rows together are less than one row's entries.
};

template <class AnyTree, class Number>
class Reduction {
  static constexpr int radix = AnyTree::radix;
  using Layout = EliminationLayout<radix>;
  using Column = std::array<Number, radix + 1>;

 public:
  /// `leaves` has one of each of `classes`.
  Reduction(AnyTree tree, RowClasses classes, Elements<Number> leaves, const Setting& setting,
            std::complex<double>* table)
      : tree_(tree), setting_(setting), table_(table), classes_(classes), elements_(std::move(leaves)) {}

  /// The element of the root, unless the reduction is unstable. `next` is that of the row after the last.
  std::optional<Element<Number>> climb(const Element<Number>& next) {
    last_lower_ = next.share_of_lower();
    for (int level = 0; level < tree_.levels() && stable_; ++level) {
      const RowClasses classes = tree_.classes(level);
      const double any_lower = largest_lower();
      Elements<Number> parents(classes.count());
      for (int row_class = 0; row_class < classes.count(); ++row_class)
        parents[row_class] = join(level, classes.first(row_class), any_lower);
      elements_ = std::move(parents);
      classes_ = classes;
    }
    if (!stable_) return {};
    return elements_[0];
  }

  /// For a whole line.
  Verdict run() {
    const std::optional<Element<Number>> root = climb(elements_[0]);
    if (!root) return Verdict::unstable;
    // The root is its own neighbour on both sides. Where its entries would cancel, the row sums do not.
    const Number pivot = setting_.sums_are_small ? root->sums.first - root->lower * root->sums.second
                                                 : root->lower * (root->from_first + root->from_next) +
                                                       root->diagonal + root->upper;
    const bool is_regular = magnitude(pivot) > setting_.noise;
    store(0, is_regular ? inverse_of(pivot) : Number{});
    store(1, -root->lower);
    if (!stable_) return Verdict::unstable;
    if (!is_regular) return Verdict::singular;
    const double fill = magnitude((root->lower * (root->from_first + root->from_next)) + root->upper);
    return has_grown_ || fill > root->growth_left ? Verdict::grown : Verdict::regular;
  }

  [[nodiscard]] bool has_grown() const { return has_grown_; }

 private:
  /// The sweeps through the first rows of a node's children, but for the very first.
  struct Sweeps {
    Column gain{};
    Column lower{};
    Column upper{};
    /// The size of the terms that cancel in each row, and of those that remain once its right side has been
    /// formed. Only the roundings of the latter spread to other rows.
    std::array<double, radix> terms{};
    std::array<double, radix> swept_terms{};
  };

  const Element<Number>& child(Index parent, int i) const {
    return elements_[classes_.of((parent * radix) + i)];
  }

  [[nodiscard]] double largest_lower() const {
    double largest = 0;
    for (const Element<Number>& element : elements_) largest = std::max(largest, element.share_of_lower());
    return largest;
  }

  Sweeps eliminate(Index index, int count) {
    Sweeps sweeps;
    for (int i = 1; i < count; ++i) {
      const Element<Number>& before = child(index, i - 1);
      const Element<Number>& own = child(index, i);
      const Number lower = own.lower * before.from_first;
      const Number returned = own.lower * before.from_next;
      const Number fill = lower * sweeps.upper[i - 1];
      const Number pivot = own.diagonal + returned + fill;
      stable_ = stable_ && magnitude(pivot) > setting_.noise;
      if (!stable_) break;
      has_grown_ = has_grown_ || magnitude(returned) + magnitude(fill) > own.growth_left;
      sweeps.gain[i] = inverse_of(pivot);
      sweeps.lower[i] = flushed(-lower * sweeps.gain[i]);
      sweeps.upper[i] = flushed(-own.upper * sweeps.gain[i]);
      const double others = magnitude(lower) + magnitude(fill) + magnitude(own.upper);
      sweeps.terms[i] = std::max(own.size, others + magnitude(own.diagonal) + magnitude(returned));
      sweeps.swept_terms[i] = others + magnitude(own.diagonal + returned);
    }
    return sweeps;
  }

  /// Fills the table of node `index` of `level`, and returns its element.
  Element<Number> join(int level, Index index, double any_lower) {
    const int count = tree_.children(level, index);
    const Sweeps sweeps = eliminate(index, count);
    const Element<Number>& first = child(index, 0);
    const Element<Number>& last = child(index, count - 1);

    // How a change in z[i] reaches the first row's equation by the backward sweep alone.
    Column directly{};
    directly[1] = first.upper;
    for (int i = 1; i < count; ++i) directly[i + 1] = flushed(directly[i] * sweeps.upper[i]);

    const int start = Layout::start(tree_.node(0, level, index).row_class);
    const double next_lower = index + 1 == tree_.nodes(level) ? last_lower_ : any_lower;
    Number into_first{};                   // Of z[i] in the first row, by both sweeps.
    Number into_second = last.from_first;  // Of z[i] in x[e-1].
    State<Number> sums{first.sums.first, last.sums.second};
    for (int i = count - 1; i > 0; --i) {
      into_first = into_first + directly[i];
      const Number to_first = flushed(-into_first * sweeps.gain[i]);
      const Number to_second = flushed(into_second * sweeps.gain[i]);
      const double spread = (magnitude(to_first) / first.size) + (next_lower * magnitude(to_second));
      const double magnification =
          (sweeps.terms[i] / child(index, i).size) + (sweeps.swept_terms[i] * spread);
      stable_ = stable_ && magnification <= most_magnification;
      if (setting_.sums_are_small) {
        const Number sum =
            child(index, i).sums.first - child(index, i).lower * child(index, i - 1).sums.second;
        sums = {sums.first + to_first * sum, sums.second + to_second * sum};
      }

      const double scale = child(index, i).scale;
      store(start + Layout::to_first + i, to_first, scale);
      store(start + Layout::to_second + i, to_second, scale);
      store(start + Layout::gain + i, sweeps.gain[i], scale);
      store(start + Layout::lower + i, sweeps.lower[i]);
      store(start + Layout::upper + i, sweeps.upper[i]);
      store(start + Layout::previous + i, -child(index, i).lower);
      into_first = flushed(into_first * sweeps.lower[i]);
      into_second = flushed(into_second * sweeps.lower[i]);
    }
    store(start + Layout::to_first, one<Number>(), first.scale);
    store(start + Layout::previous, -first.lower);
    for (int i = count; i < radix; ++i) store(start + Layout::upper + i, one<Number>());

    return {first.lower,
            first.diagonal + into_first,
            directly[count],
            into_second,
            last.from_first * sweeps.upper[count - 1] + last.from_next,
            1,
            first.size,
            sums,
            first.growth_left - magnitude(into_first)};
  }

  /// Subnormal weights are slow, and become zeros. Any larger one may be all that an entry of x has.
  [[nodiscard]] Number flushed(const Number& weight) const {
    return unless_negligible(weight, setting_.precision.least);
  }

  void store(int entry, const Number& value, double scale = 1) {
    const auto [epsilon, largest, least] = setting_.precision;
    const double size = magnitude(value);
    stable_ = stable_ && size * scale <= largest;
    const bool is_subnormal_weight = size < epsilon * epsilon && size * scale < least;
    table_[entry] = is_subnormal_weight ? 0 : rounded(flushed(value)) * scale;
  }

  AnyTree tree_;
  Setting setting_;
  std::complex<double>* table_;
  RowClasses classes_;  ///< Of the level that `elements_` describes.
  Elements<Number> elements_;
  double last_lower_ = 0;  ///< The share of the last unknown in the row after it.
  bool stable_ = true;
  bool has_grown_ = false;
};

template <class AnyTree>
int size_for(AnyTree tree) {
  return EliminationLayout<AnyTree::radix>::start(tree.classes_below(tree.levels()));
}

template <class AnyTree>
Verdict reduce_classes(AnyTree tree, RowClasses classes, const DoubleDoubleRow* rows, Precision precision,
                       std::vector<std::complex<double>>& table) {
  table.assign(size_for(tree), 0);
  const auto reduce = [&](auto number) {
    const auto leaves = elements_of<decltype(number)>(classes, rows);
    const Setting setting(precision, tree.rows, leaves);
    return Reduction<AnyTree, decltype(number)>(tree, classes, leaves, setting, table.data()).run();
  };
  const bool is_real =
      std::all_of(rows, rows + classes.count(), [](const DoubleDoubleRow& row) { return row.is_real(); });
  return is_real ? reduce(DoubleDouble{}) : reduce(ComplexDoubleDouble{});
}

template <class Number>
Verdict reduce_subdomains_as(const Rows& rows, const Partition& partition, Precision precision,
                             std::complex<double>* table) {
  const Setting setting(precision, rows.size(), elements_of<Number>(rows.classes(), &rows.of_class(0)));
  const std::vector<Index> starts = subdomain_table_starts(partition);
  Elements<Number> by_class;
  bool has_grown = false;
  for (const Index subdomain : partition.models()) {
    const Rows own = rows.subdomain(partition.begin(subdomain), partition.rows(subdomain));
    Reduction<Tree, Number> reduction(Tree{own.size()}, own.classes(),
                                      elements_of<Number>(own.classes(), &own.of_class(0)), setting,
                                      table + starts[by_class.size()]);
    const auto root = reduction.climb(element_of<Number>(rows[partition.begin(subdomain + 1) % rows.size()]));
    if (!root) return Verdict::unstable;
    by_class.push_back(*root);
    has_grown = has_grown || reduction.has_grown();
  }
  Elements<Number> leaves;
  for (const Index subdomain : partition.filled()) leaves.push_back(by_class[partition.row_class(subdomain)]);
  const Tree tree = Tree::varied(static_cast<Index>(leaves.size()));
  const Verdict verdict =
      Reduction<Tree, Number>(tree, tree.classes(-1), std::move(leaves), setting, table).run();
  return verdict == Verdict::regular && has_grown ? Verdict::grown : verdict;
}

}  // namespace

template <class AnyTree>
int table_size(Index rows) {
  return size_for(AnyTree{rows});
}

template <class AnyTree>
Verdict reduce_rows(const Rows& rows, Precision precision, std::vector<std::complex<double>>& table) {
  return reduce_classes(AnyTree{rows.size()}, rows.classes(), &rows.of_class(0), precision, table);
}

Verdict reduce_varied_rows(const std::vector<DoubleDoubleRow>& rows, Precision precision,
                           std::vector<std::complex<double>>& table) {
  const Tree tree = Tree::varied(static_cast<Index>(rows.size()));
  return reduce_classes(tree, tree.classes(-1), rows.data(), precision, table);
}

std::vector<Index> subdomain_table_starts(const Partition& partition) {
  std::vector<Index> starts{size_for(Tree::varied(static_cast<Index>(partition.filled().size())))};
  for (const Index subdomain : partition.models())
    starts.push_back(starts.back() + size_for(Tree{partition.rows(subdomain)}));
  return starts;
}

Verdict reduce_subdomains(const Rows& rows, const Partition& partition, Precision precision,
                          std::vector<std::complex<double>>& table) {
  table.assign(subdomain_table_starts(partition).back(), 0);
  return rows.is_real() ? reduce_subdomains_as<DoubleDouble>(rows, partition, precision, table.data())
                        : reduce_subdomains_as<ComplexDoubleDouble>(rows, partition, precision, table.data());
}

template int table_size<Tree>(Index);
template int table_size<BinaryTree>(Index);
template Verdict reduce_rows<Tree>(const Rows&, Precision, std::vector<std::complex<double>>&);
template Verdict reduce_rows<BinaryTree>(const Rows&, Precision, std::vector<std::complex<double>>&);

}  // namespace tercet::detail
