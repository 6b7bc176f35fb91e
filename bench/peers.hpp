/// \file
/// The fastest other solver of one line for each kind of space, for a symmetric matrix of doubles. Each
/// solves in place, and has done beforehand all that its interface allows.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "matrices.hpp"

#ifdef KOKKOS_ENABLE_CUDA
#include <cusparse.h>
#endif

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dgtsv_(const int* n, const int* columns, double* lower, double* diagonal, double* upper, double* b,
            const int* stride, int* info);
void dpttrf_(const int* n, double* d, double* e, int* info);
void dpttrs_(const int* n, const int* columns, const double* d, const double* e, double* b, const int* stride,
             int* info);
}
// NOLINTEND(readability-identifier-naming)

namespace bench {

/// False if the environment has TERCET_BENCH_PEERS=0, which makes runs for tuning shorter.
inline bool peers_are_wanted() {
  const char* setting = std::getenv("TERCET_BENCH_PEERS");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return setting == nullptr || std::string_view(setting) != "0";
}

inline void expect_zero(const char* call, int code) {
  if (code != 0) throw std::runtime_error(std::string(call) + " returned " + std::to_string(code));
}

/// LAPACK's dpttrs, with the matrix already factored.
class Lapack {
 public:
  static constexpr const char* name = "dpttrs";

  template <class Exec>
  Lapack(const Exec& /*exec*/, const Symmetric& matrix, int n)
      : n_(n), diagonal_(n, matrix.diagonal), off_diagonal_(n, matrix.off_diagonal) {
    diagonal_[0] = matrix.first_diagonal;
    int info = 0;
    dpttrf_(&n_, diagonal_.data(), off_diagonal_.data(), &info);
    expect_zero("dpttrf", info);
  }

  void solve(double* x) const { solve(x, 1, n_); }

  /// Solves `lines` contiguous lines that start `pitch` apart.
  void solve(double* x, int lines, int pitch) const {
    int info = 0;
    dpttrs_(&n_, &lines, diagonal_.data(), off_diagonal_.data(), x, &pitch, &info);
    expect_zero("dpttrs", info);
  }

  /// The factors: D and the subdiagonal of L in L D Lᵀ.
  [[nodiscard]] const double* diagonal() const { return diagonal_.data(); }
  [[nodiscard]] const double* off_diagonal() const { return off_diagonal_.data(); }

 private:
  int n_;
  std::vector<double> diagonal_;
  std::vector<double> off_diagonal_;
};

#ifdef KOKKOS_ENABLE_CUDA
/// A cuSPARSE handle on the stream of an execution space, and a workspace for its calls.
class CusparseSession {
 public:
  explicit CusparseSession(const Kokkos::Cuda& exec) {
    expect_zero("cusparseCreate", cusparseCreate(&handle_));
    expect_zero("cusparseSetStream", cusparseSetStream(handle_, exec.cuda_stream()));
  }
  CusparseSession(const CusparseSession&) = delete;
  CusparseSession& operator=(const CusparseSession&) = delete;
  ~CusparseSession() { cusparseDestroy(handle_); }

  void reserve(std::size_t bytes) { work_ = Kokkos::View<char*, Kokkos::Cuda>("work", bytes + alignment); }

  [[nodiscard]] cusparseHandle_t handle() const { return handle_; }

  [[nodiscard]] void* work() const {
    void* start = work_.data();
    std::size_t room = work_.size();
    return std::align(alignment, room - alignment, start, room);
  }

 private:
  static constexpr std::size_t alignment = 128;  ///< What cuSPARSE asks of a workspace.

  cusparseHandle_t handle_ = nullptr;
  Kokkos::View<char*, Kokkos::Cuda> work_;
};

/// cuSPARSE's gtsv2_nopivot, with its workspace already allocated.
class Cusparse {
 public:
  static constexpr const char* name = "gtsv2_nopivot";

  Cusparse(const Kokkos::Cuda& exec, const Symmetric& matrix, int n)
      : n_(n), lower_("lower", n), diagonal_("diagonal", n), upper_("upper", n), session_(exec) {
    Kokkos::deep_copy(Kokkos::subview(lower_, std::pair(1, n)), matrix.off_diagonal);
    Kokkos::deep_copy(Kokkos::subview(upper_, std::pair(0, n - 1)), matrix.off_diagonal);
    Kokkos::deep_copy(diagonal_, matrix.diagonal);
    Kokkos::deep_copy(Kokkos::subview(diagonal_, 0), matrix.first_diagonal);
    std::size_t bytes = 0;
    expect_zero("bufferSizeExt",
                cusparseDgtsv2_nopivot_bufferSizeExt(session_.handle(), n, 1, lower_.data(), diagonal_.data(),
                                                     upper_.data(), diagonal_.data(), n, &bytes));
    session_.reserve(bytes);
  }

  void solve(double* x) const {
    expect_zero(name, cusparseDgtsv2_nopivot(session_.handle(), n_, 1, lower_.data(), diagonal_.data(),
                                             upper_.data(), x, n_, session_.work()));
  }

 private:
  int n_;
  Kokkos::View<double*, Kokkos::Cuda> lower_;
  Kokkos::View<double*, Kokkos::Cuda> diagonal_;
  Kokkos::View<double*, Kokkos::Cuda> upper_;
  CusparseSession session_;
};
#endif

}  // namespace bench
