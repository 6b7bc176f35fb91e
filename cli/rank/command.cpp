#include "rank/command.hpp"

#include <cmath>
#include <cstddef>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "answer.hpp"
#include "bad_input.hpp"
#include "destinations.hpp"
#include "formula_text.hpp"
#include "phrases.hpp"
#include "rank/read_cases.hpp"
#include "rank/read_formulas.hpp"
#include "write_table.hpp"

namespace cli {
namespace {

struct Entry {
  long double score;
  const FormulaText* formula;
};

/// Whether `score` has a size that `Real` has not.
template <class Real>
bool is_beyond(long double score) {
  return std::isnormal(score) && !std::isnormal(static_cast<Real>(score));
}

std::string digits_of_score(long double score, Precision precision) {
  const bool is_float = precision == Precision::float32;
  if (!(is_float ? is_beyond<float>(score) : is_beyond<double>(score)))
    return digits_of(static_cast<double>(score), precision);
  std::ostringstream text;
  text.precision(is_float ? 7 : 16);
  text << score;
  return text.str();
}

/// `entries` must outlive the result.
Result as_result(const std::vector<Entry>& entries, Precision precision) {
  const auto as_text = [&entries, precision](std::ostream& out) {
    for (const auto& [score, formula] : entries)
      out << digits_of_score(score, precision) << '\t' << formula->text << '\n';
  };
  const auto as_csv = [&entries, precision](std::ostream& out) {
    out << "score,line,formula\n";
    for (const auto& [score, formula] : entries) {
      out << digits_of_score(score, precision) << ',' << formula->line << ',' << text_cell(formula->text)
          << '\n';
    }
  };
  const auto as_npy = [&entries](std::ostream& out) {
    Table table{Precision::float64, 2, {}};
    for (const auto& [score, formula] : entries) {
      table.values.insert(table.values.end(),
                          {static_cast<double>(score), static_cast<double>(formula->line)});
    }
    write_npy(table, out);
  };
  const auto add_to_json = [&entries](Json& object) {
    Json& best = object["best"] = Json::array();
    for (const auto& [score, formula] : entries) {
      best.push_back(
          {{"formula", formula->text}, {"score", static_cast<double>(score)}, {"line", formula->line}});
      if (is_beyond<double>(score)) best.back()["log10_score"] = static_cast<double>(std::log10(score));
    }
  };
  return {as_text, as_csv, as_npy, add_to_json};
}

}  // namespace

bool run(const RankArguments& arguments) {
  const CommonArguments& common = arguments.common;
  const tercet::Index top = evaluate_count(formula_in("--top", arguments.top), 0, largest_count);
  if (arguments.formulas_file == "-" && arguments.data_file == "-") {
    throw BadInput("only one of the two files can be standard input");
  }

  check_destinations({common.out}, {arguments.formulas_file, arguments.data_file});

  Notes notes;
  Input file = load(arguments.formulas_file, common.reading);
  const std::vector<FormulaText> formulas = read_formulas(file);
  const Cases cases =
      read_cases(load(arguments.data_file, common.reading), arguments.target, formulas, notes);
  print_notes(notes);

  const Ranking ranking = score_formulas(cases, arguments.loss, static_cast<std::size_t>(top), common.space);

  std::vector<Entry> entries(ranking.scores.size());
  for (std::size_t k = 0; k < entries.size(); ++k)
    entries[k] = {ranking.scores[k], &formulas[ranking.formulas[k]]};
  const std::string loss = arguments.loss == Loss::absolute ? "absolute" : "squared";
  const std::size_t rows = cases.targets.rows();
  const Answer answer{ranking.outcome,
                      "ranked " + count_of(formulas.size(), "formula") + " by the sum of " + loss +
                          " errors over " + count_of(rows, "row"),
                      {{"formulas", formulas.size()}, {"rows", rows}, {"loss", loss}},
                      cases.columns};
  return publish(common, answer, as_result(entries, common.precision()), notes);
}

}  // namespace cli
