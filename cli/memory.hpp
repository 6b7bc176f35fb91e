/// \file
/// Whether a computation will fit in memory.
#pragma once

#include <filesystem>
#include <string>

namespace cli {

/// The bytes that this process can still take: the least of what the machine has available, and what its
/// control groups and its own limits leave. Infinite if nothing says. /proc and /sys are under `root`.
double available_memory(const std::filesystem::path& root = "/");

/// Throws BadInput, with both figures, if `needed` is more than `available`. `kind` is "memory" or the like.
void require_memory(const std::string& subject, double needed, double available, const std::string& kind);

}  // namespace cli
