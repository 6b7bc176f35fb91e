/// \file
/// The lists of cases. Each registers its own for the host and for a CUDA device.
#pragma once

namespace bench {

/// One line of a `Toeplitz`, under double and float.
void register_solves();

/// The groups field, length, recurrence, method and kind.
void register_batches();

/// The group general, for a `Tridiagonal`.
void register_general();

/// The group range: all sizes, scalar types and placements, each against the fastest peer.
void register_range();

}  // namespace bench
