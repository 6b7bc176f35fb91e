/// \file
/// Whether this process may use Kokkos. The child of a `fork` has its parent's Kokkos, but neither the
/// threads nor the GPU that belong to it.
#pragma once

namespace tercet::detail {

/// Whether this process was forked from one that had threads. OpenMP may then wait for them for ever.
bool has_lost_threads();

/// Whether this process was forked from one in which Kokkos was running.
bool has_inherited_kokkos();

/// Throws std::runtime_error unless Kokkos is running.
void require_running_kokkos();

/// Throws std::runtime_error if Kokkos is inherited. `what` names the thing that needs the parent's state.
void require_own_kokkos(const char* what);

}  // namespace tercet::detail
