/// \file
/// What `tercet bvp` says of a solve, in words and in JSON.
#pragma once

#include <optional>
#include <string>

#include "answer.hpp"
#include "bvp/errors.hpp"
#include "bvp/problem.hpp"
#include "bvp/solve_problem.hpp"

namespace cli {

/// The keys that every answer has, all null.
Json absent_solution(bool has_exact);

/// After a failure, its message ends with the options that may help.
Answer answer_of(const BvpProblem& problem, const Solved& solved, const std::optional<Errors>& errors);

/// As in "adaptive mesh, order 14, 105 nodes".
std::string describe_method(const BvpProblem& problem, const tercet::bvp::Report& report);

/// The lines under the summary of a success.
std::string details_of(const BvpProblem& problem, const tercet::bvp::Report& report,
                       const std::optional<Errors>& errors);

std::string describe_progress(const tercet::bvp::Progress& progress);

}  // namespace cli
