/// \file
/// Finds the row at fault in a cut line that has failed.
#pragma once

#include <tercet/detail/engine/diagnosis.hpp>
#include <tercet/detail/engine/for_rows.hpp>
#include <tercet/detail/plan/general/stored_matrix.hpp>
#include <tercet/detail/plan/schedule.hpp>
#include <tercet/detail/transfer.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace tercet::detail {

/// A subdomain of a line for `fault_at`. A column that goes on beyond it is left to the `FaultInterface`.
template <class Value>
struct SubdomainLine {
  MatrixLine<Value> line;
  Extent coupled;

  KOKKOS_FUNCTION Row<Value> entries(Index i) const { return line.entries(i); }
  KOKKOS_FUNCTION Value above(Index i) const {
    return i == 0 && coupled.begin < 0 ? constant<Value>(1) : line.above(i);
  }
  KOKKOS_FUNCTION Value below(Index i) const {
    return i + 1 == line.extent().end && coupled.end > i + 1 ? constant<Value>(1) : line.below(i);
  }
};

/// What a subdomain holds of the two columns that a cut crosses.
struct PatternAtCut {
  bool has_column = false;    ///< Whether its end row's column has an entry within the subdomain.
  bool has_coupling = false;  ///< Whether that row has an entry in the column beyond the cut.
};

struct FaultSummary {
  std::uint64_t code = Verdicts::no_fault;  ///< Of the gravest fault within the subdomain.
  PatternAtCut first;
  PatternAtCut last;
};

template <class Scalar>
struct SubdomainFaults {
  Diagonals<PartOf<Scalar>> matrix;
  Selection selection;
  bool needs_dominance = false;
  FaultSummary* summaries = nullptr;

  /// Begins the summary of a slot.
  KOKKOS_FUNCTION void operator()(Index slot) const {
    summaries[slot] = {};
    if (!selection.has(slot)) return;
    const MatrixLine<Plain<Scalar>> line(matrix, slot);
    const Index last = matrix.rows - 1;
    const auto top = line.entries(0);
    const auto bottom = line.entries(last);
    summaries[slot].first = {size_of(top.centre) != 0 || (last > 0 && size_of(line.below(0)) != 0),
                             size_of(top.lower) != 0};
    summaries[slot].last = {size_of(bottom.centre) != 0 || (last > 0 && size_of(line.above(last)) != 0),
                            size_of(bottom.upper) != 0};
  }

  KOKKOS_FUNCTION void operator()(Index slot, RowRange range) const {
    if (!selection.has(slot)) return;
    const SubdomainLine<Plain<Scalar>> line{{matrix, slot}, matrix.coupled(slot)};
    std::uint64_t code = Verdicts::no_fault;
    for (Index i = range.begin; i < range.end; i += range.step) {
      const Fault fault = fault_at(line, i, needs_dominance);
      if (fault != Fault::none) code = lesser(code, fault_code(fault, i));
    }
    if (code != Verdicts::no_fault) static_cast<void>(Kokkos::atomic_fetch_min(&summaries[slot].code, code));
  }
};

/// Summarises a subdomain by its gravest fault. It has no finish, since a line that has failed is left alone.
template <class Exec, class Scalar>
class FaultPass final : public Pass<Scalar> {
  static constexpr const char* label = "tercet::faults";

 public:
  FaultPass(const Exec& exec, const Batch& batch, StoredMatrix<Exec, Scalar> matrix, bool needs_dominance)
      : exec_(exec),
        batch_(batch),
        matrix_(std::move(matrix)),
        needs_dominance_(needs_dominance),
        summaries_(allocate<FaultSummary>(label, exec, batch.lines())) {}

  void queue(const Task<Scalar>& task, const Subdomain& subdomain) override {
    const SubdomainFaults<Scalar> kernel{matrix_.rows_of(subdomain), task.selection, needs_dominance_,
                                         summaries_.data()};
    for_each(label, exec_, batch_.lines(), 4096, kernel);
    for_rows(label, exec_, batch_, batch_.rows(), kernel);
    queue_copy(label, exec_, records_at(subdomain.records, sizeof(FaultSummary), batch_.lines()),
               records_at(summaries_.data(), sizeof(FaultSummary), batch_.lines()));
  }

  [[nodiscard]] std::size_t bytes() const override { return matrix_.bytes() + bytes_of(summaries_); }

 private:
  Exec exec_;
  Batch batch_;
  StoredMatrix<Exec, Scalar> matrix_;
  bool needs_dominance_;
  Buffer<FaultSummary, Exec> summaries_;
};

/// Refuses its lines, for `cause` unless a fault is graver.
class FaultInterface final : public InterfaceSolver {
 public:
  FaultInterface(const Site& site, Cause cause)
      : InterfaceSolver(sizeof(FaultSummary), 0), partition_(site.partition), cause_(cause) {}

  [[nodiscard]] bool judges() const override { return true; }

  void join(const JoinArguments& arguments, Outcome& outcome) override {
    const std::vector<Index>& subdomains = partition_->filled();
    const std::size_t count = subdomains.size();
    // Without corners, the ends of the line have no couplings.
    const auto summary = [&](std::size_t k) {
      return arguments.summaries.get<FaultSummary>(subdomains[k % count]);
    };
    std::uint64_t gravest = Verdicts::no_fault;
    for (std::size_t k = 0; k < count; ++k) {
      const FaultSummary own = summary(k);
      const Index first = partition_->begin(subdomains[k]);
      const Index last = first + partition_->rows(subdomains[k]) - 1;
      if (own.code != Verdicts::no_fault) gravest = lesser<std::uint64_t>(gravest, own.code + first);
      for (const Index column : {first, last}) {
        const bool has_entry =
            (column == first && (own.first.has_column || summary(k + count - 1).last.has_coupling)) ||
            (column == last && (own.last.has_column || summary(k + 1).first.has_coupling));
        if (!has_entry) gravest = lesser(gravest, fault_code(Fault::empty, column));
      }
    }
    outcome = Outcome::of(Route::refused, failure_of(gravest, cause_));
  }

 private:
  std::shared_ptr<const Partition> partition_;
  Cause cause_;
};

}  // namespace tercet::detail
