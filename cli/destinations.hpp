#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cli {

/// Throws BadInput if one of `outputs` could not be written now, or if under any name it is one of `inputs`,
/// another output or where standard output goes. The input "-" is standard input.
void check_destinations(const std::vector<std::optional<std::string>>& outputs,
                        const std::vector<std::optional<std::string>>& inputs);

}  // namespace cli
