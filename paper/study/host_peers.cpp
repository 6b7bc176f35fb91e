#include "host_peers.hpp"

#include <dlfcn.h>
#include <Eigen/SparseCholesky>

#include <algorithm>
#include <memory>
#include <stdexcept>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void ilaver_(int* major, int* minor, int* patch);
void spttrf_(const int* n, float* d, float* e, int* info);
void dpttrf_(const int* n, double* d, double* e, int* info);
void spttrs_(const int* n, const int* columns, const float* d, const float* e, float* b, const int* stride,
             int* info);
void dpttrs_(const int* n, const int* columns, const double* d, const double* e, double* b, const int* stride,
             int* info);
}
// NOLINTEND(readability-identifier-naming)

namespace paper {
namespace {

template <class T>
struct Lapack {
  static constexpr auto factor = dpttrf_;
  static constexpr auto solve = dpttrs_;
};

template <>
struct Lapack<float> {
  static constexpr auto factor = spttrf_;
  static constexpr auto solve = spttrs_;
};

void expect_zero(const std::string& call, int info) {
  if (info != 0) throw std::runtime_error(call + " returned " + std::to_string(info));
}

std::string dotted(int major, int minor, int patch) {
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

}  // namespace

template <class T>
Factored<T> factor_with_lapack(int n, T* room) {
  T* const diagonal = room;
  T* const beside = room + n;
  std::fill_n(diagonal, n, T{2});
  std::fill_n(beside, n, T{-1});
  diagonal[0] = 1;
  int factored = 0;
  Lapack<T>::factor(&n, diagonal, beside, &factored);
  expect_zero("pttrf", factored);
  return [=](T* x) {
    const int columns = 1;
    int solved = 0;
    Lapack<T>::solve(&n, &columns, diagonal, beside, x, &n, &solved);
    expect_zero("pttrs", solved);
  };
}

template <class T>
Factored<T> factor_with_eigen(int n) {
  using Matrix = Eigen::SparseMatrix<T>;
  Matrix upper(n, n);
  upper.reserve(2 * Eigen::Index{n});
  for (int column = 0; column < n; ++column) {
    upper.startVec(column);
    if (column > 0) upper.insertBack(column - 1, column) = -1;
    upper.insertBack(column, column) = column > 0 ? 2 : 1;
  }
  upper.finalize();
  const auto factors =
      std::make_shared<Eigen::SimplicialLDLT<Matrix, Eigen::Upper, Eigen::NaturalOrdering<int>>>(upper);
  expect_zero("SimplicialLDLT", factors->info());
  return [=](T* x) {
    Eigen::Map<Eigen::Matrix<T, Eigen::Dynamic, 1>> line(x, n);
    line = factors->solve(line);
  };
}

template Factored<float> factor_with_lapack(int, float*);
template Factored<double> factor_with_lapack(int, double*);
template Factored<float> factor_with_eigen(int);
template Factored<double> factor_with_eigen(int);

std::string lapack_version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  ilaver_(&major, &minor, &patch);
  const auto openblas = reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_config"));
  return dotted(major, minor, patch) + (openblas == nullptr ? "" : std::string(", ") + openblas());
}

std::string eigen_version() { return dotted(EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION); }

}  // namespace paper
