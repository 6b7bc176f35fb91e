#pragma once

#include <optional>
#include <variant>

#include "bvp_command.hpp"
#include "integrate_command.hpp"
#include "rank_command.hpp"
#include "solve_command.hpp"

namespace cli {

using Command = std::variant<SolveArguments, BvpArguments, IntegrateArguments, RankArguments>;

/// Nothing if the arguments ask for the help or the version, which it prints. Throws BadInput.
std::optional<Command> parse_command_line(int argc, char** argv);

}  // namespace cli
