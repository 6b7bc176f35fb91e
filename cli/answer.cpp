#include "answer.hpp"

#include <cstddef>
#include <iostream>
#include <vector>

#include "bad_input.hpp"

namespace cli {

Json to_object(const Answer& answer, Precision precision, const Notes& notes) {
  const Outcome& outcome = answer.outcome;
  Json object{{"status", outcome.status}, {"message", outcome.message}};
  object.update(answer.facts);
  object["precision"] = name_of(precision);
  object["space"] = outcome.space;
  object["seconds"] = outcome.seconds;
  if (outcome.device_share) object["device_share"] = *outcome.device_share;
  if (!notes.empty()) object["notes"] = notes;
  return object;
}

void conclude(const Answer& answer, Precision precision) {
  if (!std::cout.flush()) throw BadInput("cannot write to standard output");
  const Outcome& outcome = answer.outcome;
  std::cerr << "tercet: " << (outcome.ok ? answer.deed : outcome.message);
  if (outcome.ok) {
    const bool is_brief = outcome.seconds < 0.9995;
    std::cerr.precision(outcome.seconds < 999.5 ? 3 : 6);
    std::cerr << " in " << name_of(precision) << " on " << outcome.space << " in "
              << outcome.seconds * (is_brief ? 1e3 : 1) << (is_brief ? " ms" : " s");
  }
  std::cerr << '\n';
  if (!answer.columns.empty()) std::cerr << "  columns: " << answer.columns << '\n';
}

Result as_result(const Table& table, const char* key) {
  return {[&table](std::ostream& out) { write_text(table, ' ', out); },
          [&table](std::ostream& out) { write_csv(table, out); },
          [&table](std::ostream& out) { write_npy(table, out); },
          [&table, key](Json& object) {
            if (key == nullptr) return;
            Json& rows = object[key];
            for (std::size_t row = 0; row < table.rows(); ++row) {
              Json& cells = rows.emplace_back();
              for (std::size_t column = 0; column < table.columns; ++column) {
                const Number cell = table.number(row, column);
                cells.push_back(cell.is_complex ? Json::array({cell.real, cell.imaginary}) : Json(cell.real));
              }
            }
          }};
}

void print_json(const Json& object) {
  std::cout << object.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

void print_notes(const Notes& notes) {
  for (const std::string& note : notes) std::cerr << "tercet: note: " << note << '\n';
}

bool publish(const CommonArguments& arguments, const Answer& answer, const Result& result,
             const Notes& notes) {
  const bool ok = answer.outcome.ok;
  const bool shows_result = ok && !arguments.out;
  if (ok && arguments.out) {
    DraftFile(*arguments.out, is_csv(*arguments.out) ? result.as_csv : result.as_npy).commit();
  }
  if (arguments.json) {
    Json object = to_object(answer, arguments.precision(), notes);
    if (shows_result) result.add_to_json(object);
    print_json(object);
  } else if (shows_result) {
    result.as_text(std::cout);
  }
  conclude(answer, arguments.precision());
  return ok;
}

}  // namespace cli
