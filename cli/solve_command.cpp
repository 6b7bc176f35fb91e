#include "solve_command.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <cstddef>
#include <iostream>
#include <optional>
#include <utility>
#include <vector>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "read_system.hpp"
#include "reader/cells.hpp"
#include "reader/numbers.hpp"
#include "solve_table.hpp"
#include "table.hpp"
#include "write_table.hpp"

namespace cli {
namespace {

template <std::size_t Count>
std::array<double, Count> parse_entries(const char* option, const char* form, const std::string& text) {
  const Cells fields = split(text, ',');
  std::array<double, Count> entries{};
  for (std::size_t k = 0; k < Count; ++k) {
    const auto number = fields.size() == Count ? parse_number(fields[k]) : std::nullopt;
    if (!number) {
      throw BadInput(std::string(option) + ": expected " + std::to_string(Count) + " numbers " + form +
                     " but found " + quote(text));
    }
    entries.at(k) = *number;
  }
  return entries;
}

std::optional<ToeplitzEntries> parse_toeplitz(const SolveArguments& arguments) {
  if (!arguments.toeplitz) return std::nullopt;
  ToeplitzEntries entries{
      parse_entries<3>("--toeplitz", "L,D,U", *arguments.toeplitz), {}, {}, arguments.periodic};
  if (arguments.first) entries.first = parse_entries<2>("--first", "D,U", *arguments.first);
  if (arguments.last) entries.last = parse_entries<2>("--last", "L,D", *arguments.last);
  return entries;
}

/// The character that `name`, a value of --separator or --decimal, stands for.
char mark_named(const std::string& name) {
  if (name == "comma") return ',';
  if (name == "semicolon") return ';';
  if (name == "tab") return '\t';
  return name == "point" ? '.' : ' ';
}

Space space_named(const std::string& name) {
  if (name == "hybrid") return Space::hybrid;
  return name == "host" ? Space::host : Space::device;
}

ReadOptions read_options(const SolveArguments& arguments) {
  ReadOptions options;
  if (arguments.separator) options.separator = mark_named(*arguments.separator);
  if (arguments.decimal) options.decimal = mark_named(*arguments.decimal);
  options.precision = arguments.precision == "float" ? Precision::float32 : Precision::float64;
  options.max_bytes = arguments.max_size;
  return options;
}

struct Problem {
  MatrixEntries matrix;
  Table right_sides;
};

Problem read_problem(const SolveArguments& arguments, Notes& notes) {
  const std::optional<ToeplitzEntries> toeplitz = parse_toeplitz(arguments);
  Input input = load(arguments.file, read_options(arguments));
  if (toeplitz) return {*toeplitz, read_right_sides(std::move(input), notes)};
  System system = read_system(std::move(input), arguments.periodic, notes);
  return {TridiagonalEntries{std::move(system.diagonals), arguments.periodic}, std::move(system.right_sides)};
}

void print_json(const SolveArguments& arguments, const Report& report, const Table& table,
                const Notes& notes) {
  nlohmann::ordered_json object{{"status", report.status},
                                {"message", report.message},
                                {"rows", table.rows()},
                                {"columns", table.columns},
                                {"precision", arguments.precision},
                                {"space", report.space},
                                {"method", report.method},
                                {"seconds", report.seconds},
                                {"workspace_bytes", report.workspace_bytes}};
  if (report.device_share) object["device_share"] = *report.device_share;
  if (report.row >= 0) object["row"] = report.row;
  if (!notes.empty()) object["notes"] = notes;
  if (report.solved && !arguments.out) {
    auto& solution = object["solution"];
    const auto columns = static_cast<std::ptrdiff_t>(table.columns);
    for (auto row = table.values.begin(); row != table.values.end(); row += columns) {
      solution.push_back(std::vector<double>(row, row + columns));
    }
  }
  std::cout << object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

}  // namespace

bool run_solve(const SolveArguments& arguments) {
  if (arguments.out) check_output_path(*arguments.out);
  Notes notes;
  auto [matrix, table] = read_problem(arguments, notes);
  for (const std::string& note : notes) std::cerr << "tercet: note: " << note << '\n';

  const Report report = solve_table(matrix, space_named(arguments.space), table);

  if (report.solved && arguments.out) write_file(table, *arguments.out);
  if (arguments.json) {
    print_json(arguments, report, table, notes);
  } else if (report.solved && !arguments.out) {
    write_text(table, ' ', std::cout);
  }
  if (!std::cout.flush()) throw BadInput("cannot write to standard output");

  std::cerr << "tercet: " << report.message;
  if (report.solved) {
    std::cerr.precision(3);
    std::cerr << ' ' << count_of(table.rows(), "row") << " for " << count_of(table.columns, "right side")
              << " in " << arguments.precision << " on " << report.space << " in " << report.seconds * 1e3
              << " ms";
  }
  std::cerr << '\n';
  return report.solved;
}

}  // namespace cli
