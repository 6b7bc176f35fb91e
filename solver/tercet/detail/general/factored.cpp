#include <tercet/detail/failures.hpp>
#include <tercet/detail/general/factored.hpp>
#include <tercet/detail/scalars.hpp>
#include <tercet/detail/tree/elimination.hpp>
#include <tercet/detail/tree/reduction.hpp>
#include <tercet/detail/tree/tree_pass.hpp>

#include <complex>
#include <type_traits>
#include <vector>

namespace tercet::detail {

/// `Elimination` with a table for each node, interleaved as those of lines are, so that neighbouring threads
/// of a GPU read neighbouring entries. Each table starts with the entries of the root.
template <class Real, int Parts>
struct EliminationByNode : Elimination<Real, Parts, true> {
  using Base = Elimination<Real, Parts, true>;

  TERCET_FUNCTION static Node own(Node node) { return {node.kind, node.level, node.children, 0}; }

  template <class Value>
  TERCET_FUNCTION State<Value> summarise(Node node, const Piece<Value>& b) const {
    return Base::summarise(own(node), b);
  }
  template <class Value>
  TERCET_FUNCTION State<Value> join(Node node, Children<Value> children) const {
    return Base::join(own(node), children);
  }
  template <class Value>
  TERCET_FUNCTION State<Value> root(Index /*slot*/, const State<Value>& summary) const {
    return Base::root(0, summary);
  }
  template <class Value>
  TERCET_FUNCTION void split(Node node, Children<Value> children, const State<Value>& carry) const {
    Base::split(own(node), children, carry);
  }
  template <class Value>
  TERCET_FUNCTION PartOf<Value> finish(Node node, Piece<Value>& x, const State<Value>& carry) const {
    return Base::finish(own(node), x, carry);
  }
};

/// Copies out the first line of a matrix. A row's `rhs` is not zero if its centre is its sum.
template <class Value>
struct FirstLine {
  Diagonals<PartOf<Value>> matrix;
  Row<Value>* rows;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const MatrixLine<Value> line(matrix, 0);
    const Row<Value> row = line.row(i);
    const Value sum = line.centres().sum(row);
    const bool is_sum = matrix.are_sums || size_of(sum) == 0;
    rows[i] = {row.lower, is_sum ? sum : row.centre, row.upper, constant<Value>(is_sum ? 1 : 0)};
  }
};

namespace {

template <class Exec, class Scalar>
class TreeOfNodes final : public FactoredPass<Scalar> {
  using Real = PartOf<Scalar>;
  using Value = Plain<Scalar>;
  using Scheme = std::conditional_t<is_host<Exec>, Elimination<Real, parts_of<Scalar>, false>,
                                    EliminationByNode<Real, parts_of<Scalar>>>;
  using Layout = EliminationLayout<piece_size>;
  using Values = std::vector<std::complex<double>>;
  static constexpr const char* label = "tercet::factor";

 public:
  TreeOfNodes(const Exec& exec, const Batch& batch)
      : exec_(exec),
        tree_(Tree::varied(batch.rows())),
        rows_(allocate<Row<Value>>(label, exec, batch.rows())),
        pass_(exec, batch, Scheme{}, draft_of(Values(Layout::start(nodes()))), {}, true) {}

  std::optional<Status> factor(const Diagonals<Real>& matrix) override {
    for_each(label, exec_, tree_.rows, tuning::host_inline_rows, FirstLine<Value>{matrix, rows_.data()});
    std::vector<ExactRow> rows;
    for (const Row<Value>& row :
         download<typename Exec::memory_space>(label, exec_, rows_.data(), rows_.size())) {
      if (zero_if_finite(row.lower) + zero_if_finite(row.centre) + zero_if_finite(row.upper) != 0)
        return line_failure(Cause::non_finite_matrix, static_cast<Index>(rows.size()));
      const Exact lower = exact_of(row.lower);
      const Exact upper = exact_of(row.upper);
      rows.push_back(
          {lower, exact_of(row.centre) - (size_of(row.rhs) != 0 ? lower + upper : Exact{}), upper});
    }

    Values table;
    const Verdict verdict = reduce_varied_rows(rows, Precision::of<Real>(), table);
    if (verdict == Verdict::unstable) return std::nullopt;
    if (verdict == Verdict::singular) return line_failure(Cause::singular);
    pass_.set_table(draft_of(table));
    return Status{};
  }

  void queue(const Task<Scalar>& task) override { pass_.queue(task); }
  [[nodiscard]] std::size_t bytes() const override { return pass_.bytes() + bytes_of(rows_); }

 private:
  static Exact exact_of(const Value& value) { return exact(given(converted<Scalar>(value))); }

  [[nodiscard]] int nodes() const { return tree_.kinds_below(tree_.levels()); }

  [[nodiscard]] TableDraft<Real> draft_of(const Values& table) const {
    if (!Scheme::per_line) return {table, is_complex<Scalar>};
    TableDraft<Real> draft(Layout::start(1), nodes(), is_complex<Scalar>);
    Values own(table.begin(), table.begin() + Layout::start(1));
    for (int node = 0; node < nodes(); ++node) {
      std::copy_n(table.begin() + Layout::start(node), Layout::node_entries, own.begin() + Layout::start(0));
      draft.set(node, own);
    }
    return draft;
  }

  Exec exec_;
  Tree tree_;
  Buffer<Row<Value>, Exec> rows_;
  TreePass<Exec, Scalar, Scheme> pass_;
};

}  // namespace

template <class Scalar, class Exec>
std::unique_ptr<FactoredPass<Scalar>> make_factored_pass(const Exec& exec, const Batch& batch) {
  return std::make_unique<TreeOfNodes<Exec, Scalar>>(exec, batch);
}

#define TERCET_INSTANTIATE(Exec, Scalar) \
  template decltype(make_factored_pass<Scalar, Exec>) make_factored_pass<Scalar, Exec>;
TERCET_INSTANTIATE_ALL

}  // namespace tercet::detail
