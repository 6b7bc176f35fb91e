/// \file
/// The peers on an NVIDIA GPU.
#include <cusparse.h>
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "peers.hpp"
#include "problems.hpp"
#include "unfit.hpp"

namespace bench {
namespace {

using Device = Kokkos::Cuda;

/// cuSPARSE's calls for a scalar type, and the queries for their workspaces.
template <class Scalar>
struct Cusparse;

#define BENCH_CUSPARSE(letter, Scalar, Theirs)                                                               \
  template <>                                                                                                \
  struct Cusparse<Scalar> {                                                                                  \
    static Theirs* cast(Scalar* values) { return reinterpret_cast<Theirs*>(values); }                        \
    static auto line(bool pivots) {                                                                          \
      return pivots ? cusparse##letter##gtsv2 : cusparse##letter##gtsv2_nopivot;                             \
    }                                                                                                        \
    static auto line_bytes(bool pivots) {                                                                    \
      return pivots ? cusparse##letter##gtsv2_bufferSizeExt : cusparse##letter##gtsv2_nopivot_bufferSizeExt; \
    }                                                                                                        \
    static auto strided() { return cusparse##letter##gtsv2StridedBatch; }                                    \
    static auto strided_bytes() { return cusparse##letter##gtsv2StridedBatch_bufferSizeExt; }                \
    static auto interleaved() { return cusparse##letter##gtsvInterleavedBatch; }                             \
    static auto interleaved_bytes() { return cusparse##letter##gtsvInterleavedBatch_bufferSizeExt; }         \
  };
BENCH_CUSPARSE(S, float, float)
BENCH_CUSPARSE(D, double, double)
BENCH_CUSPARSE(C, Kokkos::complex<float>, cuComplex)
BENCH_CUSPARSE(Z, Kokkos::complex<double>, cuDoubleComplex)

/// A call that cuSPARSE declines leaves the case without that peer. Any other error fails the case.
void expect_success(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  const std::string name = cusparseGetErrorName(status);
  if (status == CUSPARSE_STATUS_NOT_SUPPORTED || status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES)
    throw Unfit("returns " + name);
  throw std::runtime_error("cuSPARSE returned " + name);
}

/// One handle for all cases, on the stream of the default instance.
cusparseHandle_t handle() {
  static const cusparseHandle_t shared = [] {
    cusparseHandle_t made = nullptr;
    expect_success(cusparseCreate(&made));
    Kokkos::push_finalize_hook([made] { cusparseDestroy(made); });
    expect_success(cusparseSetStream(made, Device().cuda_stream()));
    return made;
  }();
  return shared;
}

/// Writes copies of the diagonals, laid out like the right sides. The entries outside the matrix must be 0.
template <class Scalar>
struct WriteDiagonals {
  System<Scalar> system;
  Scalar* lower;
  Scalar* middle;
  Scalar* upper;
  Index rows;
  Index stride;
  Index pitch;
  int copies;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Index row = i / stride % rows;
    for (int k = 0; k < copies; ++k) {
      lower[k * pitch + i] = row == 0 ? Scalar(0) : system.lower_at(i);
      middle[k * pitch + i] = system.middle_at(i, row == 0);
      upper[k * pitch + i] = row == rows - 1 ? Scalar(0) : system.upper_at(i);
    }
  }
};

/// The diagonals and the workspace of a peer.
template <class Scalar>
class Operands {
 public:
  Operands(const System<Scalar>& system, const Grid& grid, int slots = 1)
      : system_(system), grid_(grid), a_(Device(), slots * pitch_of(grid.size())) {
    write(slots);
  }

  void write(int slots) const {
    Kokkos::parallel_for("bench::diagonals", paper::all_rows(Device(), grid_.size()),
                         WriteDiagonals<Scalar>{system_, a_.lower.data(), a_.middle.data(), a_.upper.data(),
                                                grid_.rows(), grid_.stride(), pitch_of(grid_.size()), slots});
  }

  void reserve(std::size_t bytes) { work_ = Array<char>(Device(), static_cast<Index>(bytes)); }

  auto* lower(Index start = 0) const { return Cusparse<Scalar>::cast(a_.lower.data() + start); }
  auto* middle(Index start = 0) const { return Cusparse<Scalar>::cast(a_.middle.data() + start); }
  auto* upper(Index start = 0) const { return Cusparse<Scalar>::cast(a_.upper.data() + start); }
  void* work() const { return work_.data(); }

 private:
  System<Scalar> system_;
  Grid grid_;
  Diagonals<Scalar> a_;
  Array<char> work_;
};

/// gtsv2 or gtsv2_nopivot, on one line or on contiguous lines that share a matrix. It leaves the matrix
/// alone.
template <class Scalar>
class OneMatrix final : public Peer<Scalar> {
 public:
  OneMatrix(const System<Scalar>& system, const Grid& grid, bool pivots)
      : rows_(checked_rows(grid)),
        lines_(static_cast<int>(grid.lines())),
        pivots_(pivots),
        a_(system, Grid::line(rows_)) {
    const std::size_t bytes = bytes_for(rows_);
    if (rows_ > (1 << 22)) {  // A size that has overflowed is out of proportion to that for fewer rows.
      const double share =
          static_cast<double>(bytes) / rows_ / static_cast<double>(bytes_for(1 << 22)) * 0x1p22;
      if (share < 0.7 || share > 4) throw Unfit(overflows);
    }
    a_.reserve(bytes);
  }

  void solve(Scalar* x, int /*slot*/) override {
    expect_success(Calls::line(pivots_)(handle(), rows_, lines_, a_.lower(), a_.middle(), a_.upper(),
                                        Calls::cast(x), rows_, a_.work()));
  }

 private:
  using Calls = Cusparse<Scalar>;
  static constexpr const char* overflows = "overflows 32 bits in sizing its workspace";

  static int checked_rows(const Grid& grid) {
    if (grid.size() >= (1 << 27)) throw Unfit(overflows);
    return static_cast<int>(grid.rows());
  }

  std::size_t bytes_for(int rows) const {
    std::size_t bytes = 0;
    expect_success(Calls::line_bytes(pivots_)(handle(), rows, lines_, a_.lower(), a_.middle(), a_.upper(),
                                              a_.middle(), rows, &bytes));
    return bytes;
  }

  int rows_;
  int lines_;
  bool pivots_;
  Operands<Scalar> a_;
};

/// gtsv2StridedBatch, on contiguous lines. It leaves its diagonals alone.
template <class Scalar>
class StridedBatch final : public Peer<Scalar> {
 public:
  StridedBatch(const System<Scalar>& system, const Grid& grid)
      : rows_(static_cast<int>(grid.rows())),
        lines_(static_cast<int>(grid.lines())),
        lines_per_call_(std::clamp(rows_per_call / rows_, 1, lines_)),
        a_(system, grid) {
    std::size_t bytes = 0;
    expect_success(Calls::strided_bytes()(handle(), rows_, a_.lower(), a_.middle(), a_.upper(), a_.middle(),
                                          lines_per_call_, rows_, &bytes));
    a_.reserve(bytes);
  }

  void solve(Scalar* x, int /*slot*/) override {
    for (int line = 0; line < lines_; line += lines_per_call_) {
      const Index start = Index{line} * rows_;
      expect_success(Calls::strided()(handle(), rows_, a_.lower(start), a_.middle(start), a_.upper(start),
                                      Calls::cast(x + start), std::min(lines_per_call_, lines_ - line), rows_,
                                      a_.work()));
    }
  }

 private:
  using Calls = Cusparse<Scalar>;

  /// The gtsv2 family can overflow in sizing its workspace for 2^27 rows. This many still fill a GPU for
  /// milliseconds.
  static constexpr int rows_per_call = 1 << 25;

  int rows_;
  int lines_;
  int lines_per_call_;
  Operands<Scalar> a_;
};

/// gtsvInterleavedBatch by Thomas's algorithm, on lines side by side. It may overwrite its diagonals.
template <class Scalar>
class InterleavedBatch final : public Peer<Scalar> {
 public:
  InterleavedBatch(const System<Scalar>& system, const Grid& grid, int slots)
      : rows_(static_cast<int>(grid.rows())),
        lines_(static_cast<int>(grid.lines())),
        pitch_(pitch_of(grid.size())),
        a_(system, grid, slots) {
    std::size_t bytes = 0;
    expect_success(Calls::interleaved_bytes()(handle(), thomas, rows_, a_.lower(), a_.middle(), a_.upper(),
                                              a_.middle(), lines_, &bytes));
    a_.reserve(bytes);
  }

  void restore(int slots) override { a_.write(slots); }

  void solve(Scalar* x, int slot) override {
    const Index start = slot * pitch_;
    expect_success(Calls::interleaved()(handle(), thomas, rows_, a_.lower(start), a_.middle(start),
                                        a_.upper(start), Calls::cast(x), lines_, a_.work()));
  }

 private:
  using Calls = Cusparse<Scalar>;
  static constexpr int thomas = 0;

  int rows_;
  int lines_;
  Index pitch_;
  Operands<Scalar> a_;
};

}  // namespace

template <class Scalar>
std::vector<Candidate<Scalar>> peers_for(const Device& /*space*/, const System<Scalar>& system,
                                         const Grid& grid, int slots) {
  const Grid contiguous = Grid::contiguous(grid.rows(), grid.lines());
  const bool is_line = grid.lines() == 1;
  const bool is_small = grid.size() <= (1 << 22);  // Beyond, a solver has no chance outside its own use.
  std::vector<Candidate<Scalar>> peers;
  if (is_line) peers.push_back(candidate<OneMatrix<Scalar>>("gtsv2", system, contiguous, true));
  if (system.needs_pivoting) return peers;
  if (is_line || (system.is_constant() && is_small))
    peers.push_back(candidate<OneMatrix<Scalar>>("gtsv2_nopivot", system, contiguous, false));
  if (!is_line || is_small) peers.push_back(candidate<StridedBatch<Scalar>>("strided", system, contiguous));
  if (is_line) return peers;
  peers.push_back(candidate<InterleavedBatch<Scalar>>("interleaved", system,
                                                      Grid::interleaved(grid.rows(), grid.lines()), slots));
  for (Candidate<Scalar>& peer : peers) peer.family = "cusparse";
  return peers;
}

#define BENCH_INSTANTIATE(Space, Scalar) \
  template std::vector<Candidate<Scalar>> peers_for(const Space&, const System<Scalar>&, const Grid&, int);
BENCH_INSTANTIATE_SCALARS(Device)

}  // namespace bench
