/// \file
/// Copies between Views that are known only by their footprints.
#pragma once

#include <tercet/detail/footprint.hpp>

namespace tercet::detail {

/// Queues a kernel that copies `from` to `to`, which has the same shape and element size and any strides.
/// `exec` must be able to reach both. Compiled for every queue.
template <class Exec>
void queue_copy(const char* label, const Exec& exec, const Footprint& to, const Footprint& from);

/// `count` adjacent elements of `bytes` bytes.
inline Footprint records_at(const void* start, Index bytes, Index count) {
  return {start, bytes, {1, {count, 1, 1, 1}}, {1}};
}

/// Whether both Views have their elements at the same offsets, with no gaps between them.
bool are_dense_alike(const Footprint& first, const Footprint& second);

}  // namespace tercet::detail
