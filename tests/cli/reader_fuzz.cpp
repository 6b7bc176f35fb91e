/// \file
/// A libFuzzer target for the reader; scripts/fuzz runs it. Any exception but BadInput is a finding.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "bad_input.hpp"
#include "files.hpp"
#include "read_system.hpp"
#include "reader/formats.hpp"

namespace {

void require(bool holds, const char* invariant) {
  if (holds) return;
  std::cerr << "broken invariant: " << invariant << '\n';
  std::abort();
}

enum class Kind : std::uint8_t { right_sides, system, periodic_system };

struct Outcome {
  std::optional<cli::System> system;  ///< With no diagonals for right sides alone.
  cli::Place fault;
  cli::Notes notes;
};

Outcome read(const std::string& bytes, Kind kind, const cli::ReadOptions& options = {}) {
  Outcome outcome;
  const cli::Input input{"file", bytes, options};
  try {
    cli::System system;
    if (kind == Kind::right_sides) {
      system = cli::read_right_sides(input, outcome.notes);
    } else {
      system = cli::read_system(input, {kind == Kind::periodic_system}, outcome.notes);
    }
    outcome.system = system;
  } catch (const cli::BadInput& error) {
    const std::string message = error.what();
    require(
        std::all_of(message.begin(), message.end(), [](unsigned char c) { return c >= ' ' && c != 0x7F; }),
        "a message is one printable line");
    outcome.fault = error.place();
  }
  return outcome;
}

bool same_numbers(const Outcome& a, const Outcome& b) {
  if (!a.system || !b.system) return !a.system && !b.system;
  return a.system->diagonals.values == b.system->diagonals.values &&
         a.system->right_sides.values == b.system->right_sides.values &&
         a.system->right_sides.imaginary == b.system->right_sides.imaginary &&
         a.system->right_sides.columns == b.system->right_sides.columns;
}

bool same(const Outcome& a, const Outcome& b) {
  return same_numbers(a, b) && a.fault.line == b.fault.line && a.fault.column == b.fault.column &&
         a.notes == b.notes;
}

void check_table(const cli::Table& table) {
  require(table.rows() > 0 && table.values.size() == table.rows() * table.columns, "a table is a rectangle");
  require(!table.is_complex() || table.imaginary.size() == table.values.size(), "each number has both parts");
  require(std::all_of(table.values.begin(), table.values.end(), [](double x) { return std::isfinite(x); }),
          "every number is finite");
}

std::string as_text(const cli::Table& table, char separator, char decimal) {
  std::string text;
  for (std::size_t k = 0; k < table.values.size(); ++k) {
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), &digits.back(), table.values[k]);
    std::replace(digits.begin(), digits.end(), '.', decimal);
    text.append(digits.data()) += (k + 1) % table.columns == 0 ? '\n' : separator;
  }
  return text;
}

/// What was read comes back the same from each way to save it.
void check_round_trips(const cli::Table& table) {
  if (table.is_complex()) return;
  const Outcome original{cli::System{{}, table, false, {}}, {}, {}};
  for (const char separator : {' ', ',', ';', '\t'}) {
    cli::ReadOptions marks;
    marks.separator = separator;
    marks.decimal = '.';
    require(same_numbers(read(as_text(table, separator, '.'), Kind::right_sides, marks), original),
            "text reads back");
    for (const char decimal : {'.', ','}) {
      if (decimal == separator) continue;
      const Outcome unaided = read(as_text(table, separator, decimal), Kind::right_sides);
      require(!unaided.system || same_numbers(unaided, original),
              "with no option, text reads back or is refused");
    }
  }
  const std::string shape = '(' + std::to_string(table.rows()) + ", " + std::to_string(table.columns) + ')';
  const std::string npy = files::npy(">f8", shape, files::bytes_of(table.values, '>'));
  require(same_numbers(read(npy, Kind::right_sides), original), ".npy reads back");
}

/// For text in ASCII, whose lines can be counted and whose encoding changed.
void check_text(const std::string& text, Kind kind, const cli::ReadOptions& options, const Outcome& outcome) {
  const auto ends = std::count_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
  require(outcome.fault.line <= static_cast<std::size_t>(ends) + 1 || cli::is_matrix_market(text),
          "a fault is in a line of the file");
  require(same(read("\xEF\xBB\xBF" + text, kind, options), outcome), "a byte order mark changes nothing");
  require(same(read(files::utf16(std::u16string(text.begin(), text.end()), '>'), kind, options), outcome),
          "UTF-16 changes nothing");
  require(same_numbers(read("\n\n" + text + "\n\n", kind, options), outcome) || !outcome.system,
          "empty rows change no number");
  if (text.find('\r') != std::string::npos) return;
  std::string windows;
  for (const char c : text) windows += c == '\n' ? "\r\n" : std::string(1, c);
  require(same(read(windows, kind, options), outcome), "CR LF changes nothing");
}

/// The options that the bits of `choice` stand for. Most choices leave the marks to be found.
cli::ReadOptions options_for(unsigned choice) {
  constexpr std::array<std::optional<char>, 8> separators{{{}, {}, {}, {}, ',', ';', '\t', ' '}};
  constexpr std::array<std::optional<char>, 4> decimals{{{}, {}, '.', ','}};
  cli::ReadOptions options;
  options.max_bytes = 1U << 16U;  // A short sparse file may stand for a vast table.
  options.separator = separators.at(choice % 8);
  options.decimal = decimals.at(choice / 8 % 4);
  options.precision = choice / 32 % 2 == 0 ? cli::Precision::float64 : cli::Precision::float32;
  return options;
}

}  // namespace

/// The first byte chooses the options, and the rest is the file.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const cli::ReadOptions options = options_for(data[0]);
  const std::string bytes(data + 1, data + size);
  const bool is_ascii = std::all_of(data + 1, data + size, [](std::uint8_t byte) { return byte < 128; });

  for (const Kind kind : {Kind::right_sides, Kind::system, Kind::periodic_system}) {
    const Outcome outcome = read(bytes, kind, options);
    if (is_ascii && kind != Kind::periodic_system) check_text(bytes, kind, options, outcome);
    if (!outcome.system) continue;
    const auto& [diagonals, right_sides, periodic, columns] = *outcome.system;
    check_table(right_sides);
    if (kind == Kind::right_sides) {
      check_round_trips(right_sides);
      continue;
    }
    check_table(diagonals);
    require(diagonals.columns == 3 && diagonals.rows() == right_sides.rows(), "each row has its equation");
    require(periodic || (diagonals.values.front() == 0 && diagonals.values.back() == 0),
            "unused corners are 0");
  }
  return 0;
}
