/// \file
/// The fastest other solver for each kind of space, for a symmetric matrix of doubles. Each solves in place,
/// and has done beforehand all that its interface allows.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#ifdef KOKKOS_ENABLE_CUDA
#include <cusparse.h>
#endif

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dpttrf_(const int* n, double* d, double* e, int* info);
void dpttrs_(const int* n, const int* columns, const double* d, const double* e, double* b, const int* stride,
             int* info);
}
// NOLINTEND(readability-identifier-naming)

namespace bench {

struct Symmetric {
  double off_diagonal;
  double diagonal;
  double first_diagonal;
};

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

  void solve(double* x) const {
    const int one = 1;
    int info = 0;
    dpttrs_(&n_, &one, diagonal_.data(), off_diagonal_.data(), x, &n_, &info);
    expect_zero("dpttrs", info);
  }

 private:
  int n_;
  std::vector<double> diagonal_;
  std::vector<double> off_diagonal_;
};

#ifdef KOKKOS_ENABLE_CUDA
/// cuSPARSE's gtsv2_nopivot, with its workspace already allocated.
class Cusparse {
 public:
  static constexpr const char* name = "gtsv2_nopivot";

  Cusparse(const Kokkos::Cuda& exec, const Symmetric& matrix, int n)
      : n_(n), lower_("lower", n), diagonal_("diagonal", n), upper_("upper", n) {
    Kokkos::deep_copy(Kokkos::subview(lower_, std::pair(1, n)), matrix.off_diagonal);
    Kokkos::deep_copy(Kokkos::subview(upper_, std::pair(0, n - 1)), matrix.off_diagonal);
    Kokkos::deep_copy(diagonal_, matrix.diagonal);
    Kokkos::deep_copy(Kokkos::subview(diagonal_, 0), matrix.first_diagonal);
    expect_zero("cusparseCreate", cusparseCreate(&handle_));
    expect_zero("cusparseSetStream", cusparseSetStream(handle_, exec.cuda_stream()));
    std::size_t bytes = 0;
    expect_zero("bufferSizeExt",
                cusparseDgtsv2_nopivot_bufferSizeExt(handle_, n, 1, lower_.data(), diagonal_.data(),
                                                     upper_.data(), diagonal_.data(), n, &bytes));
    work_ = Kokkos::View<char*, Kokkos::Cuda>("work", bytes);
  }
  Cusparse(const Cusparse&) = delete;
  Cusparse& operator=(const Cusparse&) = delete;
  ~Cusparse() { cusparseDestroy(handle_); }

  void solve(double* x) const {
    expect_zero(name, cusparseDgtsv2_nopivot(handle_, n_, 1, lower_.data(), diagonal_.data(), upper_.data(),
                                             x, n_, work_.data()));
  }

 private:
  int n_;
  Kokkos::View<double*, Kokkos::Cuda> lower_;
  Kokkos::View<double*, Kokkos::Cuda> diagonal_;
  Kokkos::View<double*, Kokkos::Cuda> upper_;
  Kokkos::View<char*, Kokkos::Cuda> work_;
  cusparseHandle_t handle_ = nullptr;
};
#endif

}  // namespace bench
