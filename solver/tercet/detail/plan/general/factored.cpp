#include <tercet/detail/engine/drivers/table_pass.hpp>
#include <tercet/detail/plan/general/factored.hpp>
#include <tercet/detail/plan/reduction.hpp>
#include <tercet/detail/plan/regularity.hpp>
#include <tercet/detail/plan/thomas_pass.hpp>
#include <tercet/detail/scalars.hpp>
#include <tercet/detail/schemes/elimination.hpp>
#include <tercet/detail/schemes/elimination_by_node.hpp>

#include <algorithm>
#include <complex>
#include <functional>
#include <type_traits>
#include <vector>

namespace tercet::detail {

template <class Value>
struct CopiedRow {
  Value lower;
  Value centre;
  Value upper;
  bool is_sum;  ///< Whether `centre` is the sum of the row rather than its diagonal.
};

/// Copies out the first line of a matrix.
template <class Value>
struct FirstLine {
  Diagonals<PartOf<Value>> matrix;
  CopiedRow<Value>* rows;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const MatrixLine<Value> line(matrix, 0);
    const Row<Value> row = line.row(i);
    const Value sum = line.form().sum(row);
    const bool is_sum = matrix.are_sums || size_of(sum) == 0;
    rows[i] = {row.lower, is_sum ? sum : row.centre, row.upper, is_sum};
  }
};

namespace {

template <class Exec, class Scalar>
class TreeOfNodes final : public SharedFactors<Scalar> {
  using Real = PartOf<Scalar>;
  using Value = Plain<Scalar>;
  using Scheme = std::conditional_t<is_host<Exec>, Elimination<Real, parts_of<Scalar>, false>,
                                    EliminationByNode<Real, parts_of<Scalar>>>;
  using Layout = EliminationLayout<node_size>;
  using Values = std::vector<std::complex<double>>;
  static constexpr const char* label = "tercet::factor";

 public:
  TreeOfNodes(const Exec& exec, const Batch& batch)
      : exec_(exec),
        tree_(Tree::varied(batch.rows())),
        rows_(allocate<CopiedRow<Value>>(label, exec, batch.rows())),
        leaves_(is_host<Exec> ? 0 : tree_.classes_below(1)),
        leaf_tables_(exec, leaf_draft(blank())),
        table_(exec, main_draft(blank())),
        pass_(make_table_pass<Scalar>(exec, batch, scheme(), table_, tree_, {}, 0)) {
    if (is_host<Exec> && suits_thomas(batch))
      thomas_ = std::make_unique<ThomasPass<Scalar>>(host_for(exec), batch);
  }

  bool factor(const Diagonals<Real>& matrix) override {
    for_each(label, exec_, tree_.rows, tuning::host_inline_rows, FirstLine<Value>{matrix, rows_.data()});
    const auto given = download<typename Exec::memory_space>(label, exec_, rows_.data(), rows_.size());
    std::vector<DoubleDoubleRow> rows;
    for (const CopiedRow<Value>& row : given) {
      if (zero_if_finite(row.lower) + zero_if_finite(row.centre) + zero_if_finite(row.upper) != 0)
        return false;
      const ComplexDoubleDouble lower = widened(row.lower);
      const ComplexDoubleDouble upper = widened(row.upper);
      rows.push_back(
          {lower, widened(row.centre) - (row.is_sum ? lower + upper : ComplexDoubleDouble{}), upper});
    }

    takes_thomas_ = thomas_ && std::all_of(rows.begin(), rows.end(), [](const DoubleDoubleRow& row) {
                      return RowSizes(row).has_margin(tridiagonal_margin, Precision::of<Real>());
                    });
    if (takes_thomas_) {
      thomas_->factor([&](Index i) -> const DoubleDoubleRow& { return rows[i]; },
                      std::all_of(rows.begin(), rows.end(), std::mem_fn(&DoubleDoubleRow::is_real)));
      return true;
    }

    Values table;
    if (reduce_varied_rows(rows, Precision::of<Real>(), table) != Verdict::regular) return false;
    // Even double-doubles can cancel where the stage for dominant lines, which keeps the sums, does not.
    if (!is_regular(given, matrix.traits)) return false;
    leaf_tables_.assign(exec_, leaf_draft(table));
    table_.assign(exec_, main_draft(table));
    return true;
  }

  [[nodiscard]] Pass<Scalar>& pass() const override { return takes_thomas_ ? *thomas_ : *pass_; }
  [[nodiscard]] std::size_t bytes() const override {
    return pass_->bytes() + (thomas_ ? thomas_->bytes() : 0) + leaf_tables_.bytes() + bytes_of(rows_);
  }

 private:
  static ComplexDoubleDouble widened(const Value& value) {
    return to_double_double(number_as<Complex<double>>(value));
  }

  /// Strict dominance settles that at once.
  static bool is_regular(const std::vector<CopiedRow<Value>>& rows, LineTraits traits) {
    const auto is_clear = [](const CopiedRow<Value>& row) {
      const Value diagonal = row.is_sum ? row.centre - (row.lower + row.upper) : row.centre;
      return 0.99F * size_of(diagonal) > parts_of<Value> * (size_of(row.lower) + size_of(row.upper));
    };
    const auto read = [&](Index i, bool& is_sum) {
      using Number = Complex<double>;
      is_sum = rows[i].is_sum;
      return Row<Number>{number_as<Number>(rows[i].lower),
                         number_as<Number>(rows[i].centre),
                         number_as<Number>(rows[i].upper),
                         {}};
    };
    return std::all_of(rows.begin(), rows.end(), is_clear) ||
           detail::is_regular({static_cast<Index>(rows.size()), read, {}, {}, traits},
                              Precision::of<Real>().epsilon);
  }

  [[nodiscard]] Values blank() const { return Values(Layout::start(tree_.classes_below(tree_.levels()))); }

  [[nodiscard]] Scheme scheme() const {
    Scheme result{};
    if constexpr (!is_host<Exec>) {
      result.by_leaf.table = leaf_tables_.template view<true>();
      result.leaves = leaves_;
    }
    return result;
  }

  [[nodiscard]] TableDraft<Real> leaf_draft(const Values& table) const {
    TableDraft<Real> draft(leaves_ > 0 ? Layout::start(1) : 0, leaves_, is_complex<Scalar>);
    for (int leaf = 0; leaf < leaves_; ++leaf)
      draft.set(leaf, table.data() + Layout::start(leaf) - Layout::root_entries);
    return draft;
  }

  [[nodiscard]] TableDraft<Real> main_draft(Values table) const {
    table.erase(table.begin() + Layout::start(0), table.begin() + Layout::start(leaves_));
    return {table, is_complex<Scalar>};
  }

  Exec exec_;
  Tree tree_;
  Buffer<CopiedRow<Value>, Exec> rows_;
  int leaves_;  ///< That have tables of their own.
  StoredTable<Exec, Real> leaf_tables_;
  StoredTable<Exec, Real> table_;
  PassPointer<Scalar> pass_;
  std::unique_ptr<ThomasPass<Scalar>> thomas_;
  bool takes_thomas_ = false;
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<SharedFactors<Scalar>> make_shared_factors(const Exec& exec, const Batch& batch) {
  return std::make_unique<TreeOfNodes<Exec, Scalar>>(exec, batch);
}

#define TERCET_INSTANTIATE(Exec, Scalar) \
  template decltype(make_shared_factors<Scalar, Exec>) make_shared_factors<Scalar, Exec>;
TERCET_INSTANTIATE_ALL

}  // namespace tercet::detail
