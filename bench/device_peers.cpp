/// \file
/// The peers for a batch on an NVIDIA GPU.
#include <cusparse.h>
#include <Kokkos_Core.hpp>
#include <tercet/detail/launch.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>

#include "batch_peers.hpp"
#include "grid.hpp"
#include "peers.hpp"
#include "problems.hpp"

namespace bench {
namespace {

using Device = Kokkos::Cuda;

/// Writes the three diagonals that cuSPARSE takes for every line, laid out like the right sides. The entries
/// that fall outside the matrix must be 0.
using Fill = std::function<void(const Grid&, const Diagonals<Device>&)>;

void fill_diagonals(const Device& exec, const Symmetric& matrix, const Grid& grid,
                    const Diagonals<Device>& diagonals) {
  const Index rows = grid.rows();
  const Index stride = grid.stride();
  Kokkos::parallel_for(
      "bench::diagonals", paper::all_rows(exec, grid.size()), KOKKOS_LAMBDA(Index i) {
        const Index row = i / stride % rows;
        diagonals.lower(i) = row == 0 ? 0 : matrix.off_diagonal;
        diagonals.middle(i) = row == 0 ? matrix.first_diagonal : matrix.diagonal;
        diagonals.upper(i) = row == rows - 1 ? 0 : matrix.off_diagonal;
      });
}

void fill_diagonals(const Device& exec, const Diagonals<Device>& matrix, const Grid& grid,
                    const Diagonals<Device>& diagonals) {
  const Index rows = grid.rows();
  const Index stride = grid.stride();
  Kokkos::parallel_for(
      "bench::diagonals", paper::all_rows(exec, grid.size()), KOKKOS_LAMBDA(Index i) {
        const Index row = i / stride % rows;
        diagonals.lower(i) = row == 0 ? 0 : matrix.lower(i);
        diagonals.middle(i) = matrix.middle(i);
        diagonals.upper(i) = row == rows - 1 ? 0 : matrix.upper(i);
      });
}

template <class Matrix>
Fill fill_from(const Device& exec, const Matrix& matrix) {
  return [=](const Grid& grid, const Diagonals<Device>& diagonals) {
    fill_diagonals(exec, matrix, grid, diagonals);
  };
}

/// Tercet's least speedup, over the faster of the batch solvers if they have a name together, or else each.
struct Target {
  double least_speedup;
  const char* together = nullptr;

  [[nodiscard]] BatchPeer::Facts facts(const char* name, const Grid& layout) const {
    return {name, together != nullptr ? together : name, least_speedup, layout};
  }
};

/// gtsv2, which pivots, on one line. It leaves its diagonals alone.
class OneLine final : public BatchPeer {
 public:
  OneLine(const Device& exec, const Fill& fill, const Target& target, int rows)
      : BatchPeer(target.facts("gtsv2", Grid::line(rows))),
        session_(exec),
        rows_(rows),
        a_(allocate_diagonals(exec, rows)) {
    fill(facts().layout, a_);
    std::size_t bytes = 0;
    expect_zero("gtsv2_bufferSizeExt",
                cusparseDgtsv2_bufferSizeExt(session_.handle(), rows, 1, a_.lower.data(), a_.middle.data(),
                                             a_.upper.data(), a_.middle.data(), rows, &bytes));
    session_.reserve(bytes);
  }

  void solve(double* x) override {
    expect_zero("gtsv2", cusparseDgtsv2(session_.handle(), rows_, 1, a_.lower.data(), a_.middle.data(),
                                        a_.upper.data(), x, rows_, session_.work()));
  }

 private:
  CusparseSession session_;
  int rows_;
  Diagonals<Device> a_;
};

/// gtsv2StridedBatch, on contiguous lines. It leaves its diagonals alone.
class StridedBatch final : public BatchPeer {
 public:
  StridedBatch(const Device& exec, const Fill& fill, const Target& target, int rows, int lines)
      : BatchPeer(target.facts("strided", Grid::contiguous(rows, lines))),
        session_(exec),
        rows_(rows),
        lines_(lines),
        lines_per_call_(std::clamp(rows_per_call / rows, 1, lines)),
        a_(allocate_diagonals(exec, facts().layout.size())) {
    fill(facts().layout, a_);
    std::size_t bytes = 0;
    expect_zero("gtsv2StridedBatch_bufferSizeExt",
                cusparseDgtsv2StridedBatch_bufferSizeExt(session_.handle(), rows, a_.lower.data(),
                                                         a_.middle.data(), a_.upper.data(), a_.middle.data(),
                                                         lines_per_call_, rows, &bytes));
    session_.reserve(bytes);
  }

  void solve(double* x) override {
    for (int line = 0; line < lines_; line += lines_per_call_) {
      const Index start = Index{line} * rows_;
      expect_zero("gtsv2StridedBatch", cusparseDgtsv2StridedBatch(
                                           session_.handle(), rows_, a_.lower.data() + start,
                                           a_.middle.data() + start, a_.upper.data() + start, x + start,
                                           std::min(lines_per_call_, lines_ - line), rows_, session_.work()));
    }
  }

 private:
  /// The gtsv2 family can overflow in sizing its workspace for 2^27 rows. This many still fill a GPU for
  /// milliseconds.
  static constexpr int rows_per_call = 1 << 25;

  CusparseSession session_;
  int rows_;
  int lines_;
  int lines_per_call_;
  Diagonals<Device> a_;
};

/// gtsvInterleavedBatch by Thomas's algorithm, on lines side by side. It may overwrite its diagonals.
class InterleavedBatch final : public BatchPeer {
 public:
  InterleavedBatch(const Device& exec, Fill fill, const Target& target, int rows, int lines)
      : BatchPeer(target.facts("interleaved", Grid::interleaved(rows, lines))),
        session_(exec),
        fill_(std::move(fill)),
        rows_(rows),
        lines_(lines),
        a_(allocate_diagonals(exec, facts().layout.size())) {
    std::size_t bytes = 0;
    expect_zero("gtsvInterleavedBatch_bufferSizeExt",
                cusparseDgtsvInterleavedBatch_bufferSizeExt(session_.handle(), thomas, rows, a_.lower.data(),
                                                            a_.middle.data(), a_.upper.data(),
                                                            a_.middle.data(), lines, &bytes));
    session_.reserve(bytes);
  }

  void restore() override { fill_(facts().layout, a_); }

  void solve(double* x) override {
    expect_zero("gtsvInterleavedBatch",
                cusparseDgtsvInterleavedBatch(session_.handle(), thomas, rows_, a_.lower.data(),
                                              a_.middle.data(), a_.upper.data(), x, lines_, session_.work()));
  }

 private:
  static constexpr int thomas = 0;

  CusparseSession session_;
  Fill fill_;
  int rows_;
  int lines_;
  Diagonals<Device> a_;
};

BatchPeers batch_solvers(const Device& exec, const Fill& fill, const Target& target, const Grid& grid) {
  const auto rows = static_cast<int>(grid.rows());
  const auto lines = static_cast<int>(grid.lines());
  BatchPeers peers;
  peers.push_back(std::make_unique<StridedBatch>(exec, fill, target, rows, lines));
  peers.push_back(std::make_unique<InterleavedBatch>(exec, fill, target, rows, lines));
  return peers;
}

}  // namespace

BatchPeers make_peers(const Device& exec, const Symmetric& matrix, const Grid& grid) {
  return batch_solvers(exec, fill_from(exec, matrix), {3.5, "cusparse"}, grid);
}

BatchPeers make_peers(const Device& exec, const Diagonals<Device>& matrix, const Grid& grid) {
  const Fill fill = fill_from(exec, matrix);
  if (grid.lines() > 1) return batch_solvers(exec, fill, {1}, grid);
  BatchPeers peers;
  peers.push_back(std::make_unique<OneLine>(exec, fill, Target{5}, static_cast<int>(grid.rows())));
  return peers;
}

}  // namespace bench
