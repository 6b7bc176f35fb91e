#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <new>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "answer.hpp"
#include "bad_input.hpp"
#include "bvp/account.hpp"
#include "command_line.hpp"
#include "formula_text.hpp"

namespace {

constexpr int success = 0;
constexpr int numerical_failure = 1;
constexpr int bad_input = 2;

/// It looks at the `words` of the command line itself, so that those that do not parse are answered in JSON
/// too.
int refuse(const std::vector<std::string_view>& words, const cli::BadInput& error, const char* excerpt = "") {
  std::cerr << "tercet: " << error.what() << '\n' << excerpt;
  if (std::find(words.begin(), words.end(), "--json") == words.end()) return bad_input;

  cli::Json object{{"status", "bad_input"}, {"message", error.what()}};
  if (error.place().line > 0) object["line"] = error.place().line;
  if (error.place().column > 0) object["column"] = error.place().column;
  if (words.size() > 1 && words[1] == "integrate") {
    for (const char* key : {"value", "error_estimate", "evaluations"}) object[key] = nullptr;
  }
  if (words.size() > 1 && words[1] == "bvp") {
    const auto is_exact = [](std::string_view word) { return word.substr(0, word.find('=')) == "--exact"; };
    object.update(cli::absent_solution(std::any_of(words.begin(), words.end(), is_exact)));
    object["seconds"] = nullptr;
  }
  cli::print_json(object);
  return bad_input;
}

int run(int argc, char** argv) {
  const std::optional<cli::Command> command = cli::parse_command_line(argc, argv);
  if (!command) return success;
  const bool succeeded = std::visit([](const auto& arguments) { return cli::run(arguments); }, *command);
  return succeeded ? success : numerical_failure;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to report a failure escapes.
int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  // A write beyond the limit on file size then fails like any other, and its draft is removed.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  const std::vector<std::string_view> words(argv, argv + argc);
  try {
    return run(argc, argv);
  } catch (const cli::BadFormula& error) {
    return refuse(words, error, error.excerpt());
  } catch (const cli::BadInput& error) {
    return refuse(words, error);
  } catch (const std::bad_alloc&) {
    return refuse(words, cli::BadInput("there is not enough memory for this input"));
  } catch (const std::exception& error) {
    return refuse(words, cli::BadInput(error.what()));
  }
}
