/// \file
/// How every command answers: its result on standard output or in a file, or one JSON object, and a summary
/// on standard error.
#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <string>

#include "common_arguments.hpp"
#include "draft_file.hpp"
#include "outcome.hpp"
#include "reader/input.hpp"
#include "table.hpp"
#include "write_table.hpp"

namespace cli {

using Json = nlohmann::ordered_json;

struct Answer {
  Outcome outcome;
  std::string deed;  ///< How the summary of a success starts, such as "solved 3 rows".
  Json facts;        ///< The command's own keys, for success and failure alike.
  // NOLINTNEXTLINE(readability-redundant-member-init): it lets a command that reads no table leave it out.
  std::string columns = {};  ///< Which columns of its files it used, for the summary.
};

/// What a success computed, in each form that can be asked for. Only that one is made.
struct Result {
  Writer as_text;
  Writer as_csv;
  Writer as_npy;
  std::function<void(Json& object)> add_to_json;
};

/// `table`, which must outlive the result. In JSON it is an array of rows under `key`, or absent with no key,
/// and a complex number is an array of its two parts.
Result as_result(const Table& table, const char* key = nullptr);

/// The common keys, and the command's own.
Json to_object(const Answer& answer, Precision precision, const Notes& notes);

/// On one line of standard output. A number that is not finite becomes null.
void print_json(const Json& object);

void print_notes(const Notes& notes);

/// Ends standard output, and sums up on standard error. Throws BadInput if the output could not be written.
void conclude(const Answer& answer, Precision precision);

/// Returns whether the answer is a success. A failure has no result. Throws BadInput if it cannot write.
bool publish(const CommonArguments& arguments, const Answer& answer, const Result& result,
             const Notes& notes);

}  // namespace cli
