#pragma once

#include <tercet/detail/compat.hpp>
#include <tercet/index.hpp>

namespace tercet::detail {

/// What kernels see of a View, so that they compile once whatever its layout and traits.
template <class T>
struct Line {
  T* data;
  Index stride;

  KOKKOS_FUNCTION T& operator[](Index row) const { return data[row * stride]; }
  /// The same line, starting at `row`.
  KOKKOS_FUNCTION Line from(Index row) const { return {data + (row * stride), stride}; }
};

template <class T, class View>
Line<T> line_of(const View& view) {
  return {view.data(), static_cast<Index>(view.stride(0))};
}

}  // namespace tercet::detail
