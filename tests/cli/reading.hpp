/// \file
/// Reads files in memory, and puts the outcome in words that a test can compare.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <charconv>
#include <cstddef>
#include <string>

#include "bad_input.hpp"
#include "read_system.hpp"

namespace reading {

struct Outcome {
  std::string result;   ///< Rows such as "1 2 / 3 4", or "refused at LINE:COLUMN".
  std::string message;  ///< That of the refusal, or the notes.
};

inline std::string digits_of(double value) {
  std::array<char, 32> digits{};
  std::to_chars(digits.data(), &digits.back(), value);
  return digits.data();
}

inline std::string row_of(const cli::Table& table, std::size_t row) {
  std::string text;
  for (std::size_t column = 0; column < table.columns; ++column) {
    const cli::Number number = table.number(row, column);
    text += (column > 0 ? " " : "") + digits_of(number.real);
    if (number.imaginary != 0) text += (number.imaginary > 0 ? "+" : "") + digits_of(number.imaginary) + 'j';
  }
  return text;
}

template <class Read>
Outcome outcome_of(Read read) {
  try {
    cli::Notes notes;
    Outcome outcome{read(notes), {}};
    for (const std::string& note : notes) outcome.message += note + '\n';
    return outcome;
  } catch (const cli::BadInput& error) {
    return {"refused at " + std::to_string(error.place().line) + ':' + std::to_string(error.place().column),
            error.what()};
  }
}

inline Outcome right_sides(const std::string& bytes, const cli::ReadOptions& options = {}) {
  return outcome_of([&](cli::Notes& notes) {
    const cli::Table table = cli::read_right_sides({"file", bytes, options}, notes).right_sides;
    std::string text;
    for (std::size_t row = 0; row < table.rows(); ++row) text += (row > 0 ? " / " : "") + row_of(table, row);
    return text;
  });
}

/// Rows such as "0 4 1 = 6".
inline Outcome system(const std::string& bytes, const cli::SystemOptions& options = {}) {
  return outcome_of([&](cli::Notes& notes) {
    const cli::System read = cli::read_system({"file", bytes, {}}, options, notes);
    std::string text;
    for (std::size_t row = 0; row < read.diagonals.rows(); ++row) {
      text += (row > 0 ? " / " : "") + row_of(read.diagonals, row) + " = " + row_of(read.right_sides, row);
    }
    return text;
  });
}

/// Whether `outcome` has `result`, and `words` in its message. No `words` means no message.
inline testing::AssertionResult is(const Outcome& outcome, const std::string& result,
                                   const std::string& words = "") {
  const bool says =
      words.empty() ? outcome.message.empty() : outcome.message.find(words) != std::string::npos;
  if (outcome.result == result && says) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "found " << outcome.result << " (" << outcome.message << ")";
}

}  // namespace reading
