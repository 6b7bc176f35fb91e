#include "bvp/command.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "answer.hpp"
#include "bad_input.hpp"
#include "bvp/account.hpp"
#include "bvp/errors.hpp"
#include "bvp/figure.hpp"
#include "bvp/problem.hpp"
#include "bvp/solve_problem.hpp"
#include "bvp/write_solution.hpp"
#include "destinations.hpp"
#include "draft_file.hpp"
#include "formula_text.hpp"
#include "progress_line.hpp"
#include "write_table.hpp"

namespace cli {
namespace {

void check_files(const BvpArguments& arguments) {
  if (arguments.plot && std::filesystem::path(*arguments.plot).extension() != ".svg")
    throw BadInput("--plot: expected a .svg file but found " + *arguments.plot);
  std::vector<std::optional<std::string>> inputs{arguments.grid};
  for (const std::string& table : arguments.tables)
    inputs.emplace_back(split_setting(formula_in("--table", table), "NAME=FILE", {}).right.text);
  check_destinations({arguments.plot, arguments.common.out}, inputs);
}

/// Anything else may end on the terminal.
bool prints_to_file() {
  struct stat output = {};
  return fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
}

/// What follows the solve.
class Delivery {
 public:
  Delivery(const BvpArguments& arguments, const BvpProblem& problem, const Solved& solved,
           ProgressLine& progress)
      : arguments_(arguments), problem_(problem), solved_(solved), progress_(progress) {}

  /// `earlier` are the notes that have been printed.
  bool deliver(Notes earlier) {
    const bool ok = solved_.outcome.ok;
    if (ok) {
      if (!solved_.report.message.empty()) notes_.push_back(solved_.report.message);
      measure();
      write_files();
      print_rows();
    }
    progress_.close();
    print_notes(notes_);

    Answer answer = answer_of(problem_, solved_, errors_);
    answer.columns = problem_.columns;
    earlier.insert(earlier.end(), notes_.begin(), notes_.end());
    if (arguments_.common.json) print_json(to_object(answer, arguments_.common.precision(), earlier));
    conclude(answer, Precision::float64);
    if (ok) std::cerr << details_of(problem_, solved_.report, errors_);
    return ok;
  }

 private:
  void measure() {
    if (!problem_.exact) return;
    progress_.set("measuring the error");
    errors_ = measure_errors(
        Comparison(*solved_.u, *problem_.exact, problem_.is_adaptive(), solved_.report.scale), notes_);
  }

  void write_rows(Format format, std::ostream& out) const {
    write_solution(*solved_.u, format, arguments_.common.precision(), out, [this](double done) {
      progress_.set("writing the solution, " + std::to_string(static_cast<int>(100 * done)) + "%");
    });
  }

  /// Neither is replaced until both are written.
  void write_files() const {
    std::optional<DraftFile> figure;
    std::optional<DraftFile> table;
    if (arguments_.plot) {
      progress_.set("drawing");
      const plot::Chart chart = figure_of(arguments_, problem_, solved_, errors_);
      figure.emplace(*arguments_.plot, [&](std::ostream& out) { write_svg(chart, out); });
    }
    if (const std::optional<std::string>& path = arguments_.common.out) {
      const Format format = is_csv(*path) ? Format::csv : Format::npy;
      table.emplace(*path, [&](std::ostream& out) { write_rows(format, out); });
    }
    if (table) table->commit();
    if (figure) figure->commit();
  }

  void print_rows() const {
    if (arguments_.common.json) return;
    if (!prints_to_file()) progress_.close();
    if (arguments_.at) {
      write_points(*solved_.u, problem_.at, arguments_.common.precision(), std::cout);
    } else if (!arguments_.common.out && !arguments_.plot) {
      write_rows(Format::text, std::cout);
    }
    std::cout.flush();
  }

  const BvpArguments& arguments_;
  const BvpProblem& problem_;
  const Solved& solved_;
  ProgressLine& progress_;
  std::optional<Errors> errors_;
  Notes notes_;
};

}  // namespace

bool run(const BvpArguments& arguments) {
  Notes notes;
  BvpProblem problem = problem_of(arguments, notes);
  check_files(arguments);
  print_notes(notes);

  ProgressLine progress("solving");
  problem.options.progress = [&](const tercet::bvp::Progress& step) {
    progress.set(describe_progress(step));
  };
  // A mesh that adapts is too small to pay for a GPU's launches.
  const Space space =
      problem.is_adaptive() && !arguments.is_space_given ? Space::host : arguments.common.space;
  return solve_problem(problem, space, [&](const Solved& solved) {
    return Delivery(arguments, problem, solved, progress).deliver(notes);
  });
}

}  // namespace cli
