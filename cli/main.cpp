#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <string_view>

#include "bad_input.hpp"
#include "solve_command.hpp"

namespace {

constexpr int solved = 0;
constexpr int numerical_failure = 1;
constexpr int bad_input = 2;

void declare_solve(CLI::App& app, cli::SolveArguments& arguments) {
  CLI::App* solve = app.add_subcommand("solve", "Solve a tridiagonal system for each right side in a file");
  CLI::Option* toeplitz =
      solve->add_option("--toeplitz", arguments.toeplitz, "Lower, diagonal and upper entry of every row")
          ->type_name("L,D,U");
  solve->add_option("--first", arguments.first, "Replace the first row")->type_name("D,U")->needs(toeplitz);
  solve->add_option("--last", arguments.last, "Replace the last row")->type_name("L,D")->needs(toeplitz);
  solve->add_flag("--periodic", arguments.periodic,
                  "Put the first lower and the last upper entry in the corners");
  solve->add_option("--precision", arguments.precision, "The type to solve in")
      ->check(CLI::IsMember({"float", "double"}))
      ->capture_default_str();
  solve
      ->add_option("--space", arguments.space,
                   "Where to solve; hybrid uses both, and in a build with no GPU, device is the host")
      ->check(CLI::IsMember({"host", "device", "hybrid"}))
      ->capture_default_str();
  solve
      ->add_option("--separator", arguments.separator, "What separates the columns, if the file leaves doubt")
      ->check(CLI::IsMember({"comma", "semicolon", "tab", "space"}));
  solve->add_option("--decimal", arguments.decimal, "The decimal mark, if the file leaves doubt")
      ->check(CLI::IsMember({"point", "comma"}));
  solve->add_option("--max-size", arguments.max_size, "The limit on the file, and on its cells as doubles")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/true).description(""))
      ->type_name("SIZE")
      ->default_str("4GiB");
  solve->add_option("--out", arguments.out, "Write the solution to a .csv or .npy file")->type_name("FILE");
  solve->add_flag("--json", arguments.json, "Print one JSON object");
  solve
      ->add_option("FILE", arguments.file,
                   "Text or .npy with the columns lower, diag, upper, rhs..., or with --toeplitz only "
                   "rhs...; - is standard input")
      ->required();
}

int refuse(const std::string& message, cli::Place place, bool json) {
  std::cerr << "tercet: " << message << '\n';
  if (json) {
    nlohmann::ordered_json object{{"status", "bad_input"}, {"message", message}};
    if (place.line > 0) object["line"] = place.line;
    if (place.column > 0) object["column"] = place.column;
    std::cout << object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
  }
  return bad_input;
}

int run(int argc, char** argv) {
  CLI::App app("Tridiagonal systems at memory speed", "tercet");
  app.set_version_flag("--version", "tercet " TERCET_VERSION);
  app.footer("Exit status: 0 solved, 1 numerical failure, 2 bad input.");
  app.require_subcommand(1);
  cli::SolveArguments arguments;
  declare_solve(app, arguments);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw cli::BadInput(std::string(error.what()) + " (see --help)");
  }
  return cli::run_solve(arguments) ? solved : numerical_failure;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to report a failure escapes.
int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  // A write beyond the limit on file size then fails like any other, and its draft is removed.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  // Looked for here, so that arguments that do not parse are answered in JSON too.
  const bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
  try {
    return run(argc, argv);
  } catch (const cli::BadInput& error) {
    return refuse(error.what(), error.place(), json);
  } catch (const std::bad_alloc&) {
    return refuse("there is not enough memory for this file", {}, json);
  } catch (const std::exception& error) {
    return refuse(error.what(), {}, json);
  }
}
