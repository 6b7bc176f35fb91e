#pragma once

namespace bench {

/// Registers the solves of one long line, for each execution space of this build.
void register_solves();

}  // namespace bench
