/// \file
/// Measures cuSPARSE's two solvers of one line, with their diagonals and workspace made beforehand.
#pragma once

#include <cusparse.h>
#include <tercet/detail/gpu_runtime.hpp>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "trial.hpp"

namespace paper {

inline void expect_success(const std::string& call, cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(call + ": " + cusparseGetErrorString(status));
}

/// `query` and `solve` are a ?gtsv2 pair. `trial.spare` has room for three lines.
template <class T, class Query, class Solve>
void measure_gtsv2(const Trial<Kokkos::Cuda, T>& trial, const std::string& name, Query query, Solve solve) {
  if (trial.what.log2_rows >= 27) {
    trial.results->skip(trial.what, name, "its query of the workspace overflows from about 2^27 rows");
    return;
  }
  const auto n = static_cast<int>(trial.n);
  T* const lower = trial.spare;
  T* const diagonal = lower + n;
  T* const upper = diagonal + n;
  for (const auto& [values, value] : {std::pair(lower, T{-1}), {diagonal, T{2}}, {upper, T{-1}}}) {
    Kokkos::deep_copy(trial.line(values), value);
  }
  Kokkos::deep_copy(Kokkos::subview(trial.line(lower), 0), T{0});
  Kokkos::deep_copy(Kokkos::subview(trial.line(diagonal), 0), T{1});
  Kokkos::deep_copy(Kokkos::subview(trial.line(upper), n - 1), T{0});

  cusparseHandle_t handle = nullptr;
  expect_success("cusparseCreate", cusparseCreate(&handle));
  const std::unique_ptr<cusparseContext, decltype(&cusparseDestroy)> owner(handle, cusparseDestroy);
  expect_success("cusparseSetStream", cusparseSetStream(handle, trial.exec.cuda_stream()));

  constexpr std::size_t alignment = 128;  // What cuSPARSE asks of a workspace.
  std::size_t bytes = 0;
  expect_success(name, query(handle, n, 1, lower, diagonal, upper, trial.work, n, &bytes));
  if (bytes > tercet::detail::free_bytes(trial.exec) / 10 * 9) {
    trial.results->skip(trial.what, name, "its workspace does not fit in the GPU's memory");
    return;
  }
  std::size_t room = bytes + alignment;
  const Kokkos::View<char*, Kokkos::CudaSpace> memory("paper::cusparse", room);
  void* workspace = memory.data();
  std::align(alignment, bytes, workspace, room);
  trial.measure_in_place({name}, 1, [&](T* x) {
    expect_success(name, solve(handle, n, 1, lower, diagonal, upper, x, n, workspace));
  });
}

inline void measure_cusparse(const Trial<Kokkos::Cuda, float>& trial) {
  measure_gtsv2(trial, "cuSPARSE gtsv2_nopivot", cusparseSgtsv2_nopivot_bufferSizeExt,
                cusparseSgtsv2_nopivot);
  measure_gtsv2(trial, "cuSPARSE gtsv2", cusparseSgtsv2_bufferSizeExt, cusparseSgtsv2);
}

inline void measure_cusparse(const Trial<Kokkos::Cuda, double>& trial) {
  measure_gtsv2(trial, "cuSPARSE gtsv2_nopivot", cusparseDgtsv2_nopivot_bufferSizeExt,
                cusparseDgtsv2_nopivot);
  measure_gtsv2(trial, "cuSPARSE gtsv2", cusparseDgtsv2_bufferSizeExt, cusparseDgtsv2);
}

}  // namespace paper
