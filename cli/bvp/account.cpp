#include "bvp/account.hpp"

#include <cmath>
#include <cstddef>
#include <vector>

#include "phrases.hpp"

namespace cli {
namespace {

namespace bvp = tercet::bvp;

std::string counted(Index count, const std::string& noun) {
  return count_of(static_cast<std::size_t>(count), noun);
}

std::string kind_of(const BvpProblem& problem) {
  if (!problem.equation.is_linear()) return "a nonlinear equation";
  const std::string coefficients = problem.equation.has_constant_coefficients() ? "constant" : "variable";
  return "a linear equation with " + coefficients + " coefficients" +
         (problem.has_linear_ends() ? "" : " and a nonlinear end");
}

/// The library's advice, followed by the options for what it speaks of.
std::string with_options(const BvpProblem& problem, const std::string& advice) {
  std::vector<std::string> options;
  const auto add_for = [&](const char* word, const char* option) {
    if (advice.find(word) != std::string::npos) options.emplace_back(option);
  };
  if (!problem.is_linear()) add_for("guess", "--guess");
  add_for("break", "--break");
  if (problem.is_adaptive()) {
    add_for("nodes", "--max-nodes");
  } else {
    add_for("grid", problem.grid.empty() ? "--n" : "--grid");
  }
  add_for("tolerance", "--tol");
  add_for("raw", "--raw");
  return options.empty() ? advice : advice + " (see " + list_of(options) + ")";
}

}  // namespace

Json absent_solution(bool has_exact) {
  Json object;
  for (const char* key : {"nodes", "error_estimate", "scale", "at", "at_derivative"}) object[key] = nullptr;
  if (!has_exact) return object;
  for (const char* key : {"error_max", "error_l2", "error_max_scaled"}) object[key] = nullptr;
  return object;
}

Answer answer_of(const BvpProblem& problem, const Solved& solved, const std::optional<Errors>& errors) {
  const bvp::Report& report = solved.report;
  Answer answer{solved.outcome, "solved " + kind_of(problem), absent_solution(problem.exact.has_value())};
  Json& facts = answer.facts;
  facts.update({{"method", to_string(report.method)},
                {"order", report.order},
                {"linear", problem.equation.is_linear()},
                {"constant_coefficients", problem.equation.has_constant_coefficients()},
                {"newton_steps", report.newton_steps},
                {"continuation_steps", report.continuation_steps},
                {"zero_mean", report.has_zero_mean}});
  if (!answer.outcome.ok) {
    answer.outcome.message = with_options(problem, report.message);
    return answer;
  }

  facts["nodes"] = report.nodes;
  facts["error_estimate"] = report.error_estimate;
  facts["scale"] = report.scale;
  facts["at"] = Json::array();
  facts["at_derivative"] = Json::array();
  for (const double x : problem.at) {
    facts["at"].push_back(solved.u->value_at(x));
    facts["at_derivative"].push_back(solved.u->slope_at(x));
  }
  if (errors) {
    facts.update({{"error_max", errors->max_absolute},
                  {"error_l2", errors->l2},
                  {"error_max_scaled", errors->max_mixed}});
  }
  return answer;
}

std::string describe_method(const BvpProblem& problem, const bvp::Report& report) {
  std::string method = "adaptive mesh";
  if (report.method != bvp::Method::adaptive) {
    method = report.method == bvp::Method::toeplitz ? "Toeplitz solver" : "tridiagonal solver";
    method += problem.grid.empty() ? " on a uniform grid" : " on the given grid";
  }
  return method + ", order " + std::to_string(report.order) + ", " + counted(report.nodes, "node");
}

std::string details_of(const BvpProblem& problem, const bvp::Report& report,
                       const std::optional<Errors>& errors) {
  std::string text = "  method: " + describe_method(problem, report) + ", " +
                     counted(report.newton_steps, problem.is_linear() ? "linear solve" : "Newton step");
  if (report.continuation_steps > 0) text += ", " + counted(report.continuation_steps, "continuation step");
  if (report.has_zero_mean) text += "\n  any constant could be added; this solution has zero mean";
  text +=
      "\n  estimated error: " + (std::isnan(report.error_estimate) ? "none" : roughly(report.error_estimate));
  if (problem.is_adaptive()) text += ", for a tolerance of " + roughly(problem.options.tolerance, 6);
  if (errors) {
    text += "\n  true error: " + roughly(errors->max) + (problem.is_adaptive() ? "" : " at the nodes") +
            (errors->is_l2_relative ? "; relative 2-norm " : "; root mean square ") + roughly(errors->l2);
  }
  return text + '\n';
}

std::string describe_progress(const bvp::Progress& progress) {
  std::string text =
      "solving on " + counted(progress.nodes, "node") + ", step " + std::to_string(progress.newton_steps + 1);
  if (progress.diffusion != 1) text += ", with u'' times " + roughly(progress.diffusion);
  return text;
}

}  // namespace cli
