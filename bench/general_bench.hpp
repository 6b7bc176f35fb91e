#pragma once

namespace bench {

/// Registers the group general, of matrices with variable coefficients, for the host and for a CUDA device.
void register_general();

}  // namespace bench
