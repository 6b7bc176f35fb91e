#include "read_samples.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <string_view>
#include <utility>

#include "bad_input.hpp"
#include "columns.hpp"
#include "phrases.hpp"
#include "reader/strings.hpp"
#include "reader/table_file.hpp"

namespace cli {
namespace {

using Columns = std::vector<std::size_t>;

std::string key_of(std::string_view name) {
  std::string key = identifier_of(name);
  std::transform(key.begin(), key.end(), key.begin(), to_lower);
  return key;
}

/// A capital T is more often a temperature.
bool is_abscissa(std::string_view name) {
  return identifier_of(name) == "t" || is_one_of(key_of(name), {"x", "time"});
}

bool is_ordinate(std::string_view name) {
  const std::string key = key_of(name);
  const std::string stem = key.substr(0, key.find_last_not_of("_0123456789") + 1);
  return is_one_of(stem, {"y", "f", "f_x", "value"});
}

bool is_index(std::string_view name) {
  return name.empty() || identifier_of(name) == "i" ||
         is_one_of(key_of(name), {"id", "idx", "index", "row", "no", "nr", "unnamed_0"});
}

Vocabulary vocabulary_of(const SampleColumns& chosen) {
  const auto knows = [&chosen](std::string_view name) {
    const auto is_chosen = [&](const std::string& choice) { return names_column(choice, name); };
    return is_abscissa(name) || is_ordinate(name) || (chosen.x && is_chosen(*chosen.x)) ||
           std::any_of(chosen.y.begin(), chosen.y.end(), is_chosen);
  };
  return {knows, /*in_comments=*/2, /*refuses_totals=*/true, /*takes_doubtful_comment=*/true};
}

/// Sorts the columns of a file into x, y and the rest.
class Chooser {
 public:
  /// Messages point to the options of `chosen` if the command `has_options`.
  Chooser(const TableFile& file, const SampleColumns& chosen, bool has_options)
      : file_(file),
        outline_(file.outline()),
        chosen_(chosen),
        has_options_(has_options),
        free_(outline_.columns) {
    std::iota(free_.begin(), free_.end(), 0);
    for (const std::string& choice : chosen.y) y_.push_back(find_column(outline_, "--y", choice));
    take_if([&](std::size_t column) { return std::find(y_.begin(), y_.end(), column) != y_.end(); });
  }

  /// That of x, if there is one, and then those of y.
  Columns choose(Notes& notes) {
    Columns columns;
    if (chosen_.x) columns.push_back(take(find_column(outline_, "--x", *chosen_.x)));
    Columns left_out = take_if([&](std::size_t column) { return has_header() && is_index(name(column)); });
    if (chosen_.has_x && !chosen_.x) columns.push_back(take(default_x()));

    if (y_.empty()) {
      const Columns text = take_if([&](std::size_t column) { return is_text(column); });
      left_out.insert(left_out.end(), text.begin(), text.end());
      y_ = default_y();
      if (!left_out.empty()) {
        notes.push_back(
            located(outline_.file, {outline_.line, left_out.front() + 1},
                    "leaving out " + labels_of(outline_, left_out) + advice("; choose with --x and --y")));
      }
    }
    columns.insert(columns.end(), y_.begin(), y_.end());
    return columns;
  }

  /// For a file of x alone.
  std::size_t choose_only_x() {
    take_if(
        [&](std::size_t column) { return outline_.columns > 1 && has_header() && is_index(name(column)); });
    if (free_.size() == 1 || named_x()) return default_x();
    throw BadInput(outline_.file, {outline_.line, 0},
                   "expected one column, or one named x, but found " + count_of(outline_.columns, "column"));
  }

 private:
  [[nodiscard]] std::string advice(const char* text) const { return has_options_ ? text : ""; }
  [[nodiscard]] bool has_header() const { return !outline_.names.empty(); }
  [[nodiscard]] const std::string& name(std::size_t column) const { return outline_.names[column]; }

  /// A column that should hold samples is read whatever it holds, so that the fault is named.
  [[nodiscard]] bool is_text(std::size_t column) const {
    return free_.size() > 1 && !(has_header() && is_ordinate(name(column))) && !file_.holds_numbers(column);
  }

  template <class Predicate>
  Columns take_if(Predicate matches) {
    Columns taken;
    Columns kept;
    for (const std::size_t column : free_) (matches(column) ? taken : kept).push_back(column);
    free_ = kept;
    return taken;
  }

  std::size_t take(std::size_t column) {
    take_if([&](std::size_t other) { return other == column; });
    return column;
  }

  [[nodiscard]] std::optional<std::size_t> named_x() const {
    const auto found = std::find_if(free_.begin(), free_.end(), [&](std::size_t column) {
      return has_header() && is_abscissa(name(column));
    });
    return found == free_.end() ? std::nullopt : std::optional(*found);
  }

  [[noreturn]] void refuse_too_few() const {
    Notes unused;
    static_cast<void>(
        file_.read({}, unused));  // If only the first row is so short, that is the fault to name.
    throw BadInput(outline_.file, {outline_.line, 0},
                   chosen_.has_x
                       ? "expected the columns x and y" + advice("; for y alone, give --step or --on")
                       : "found no column of samples; choose one with --y");
  }

  [[nodiscard]] std::size_t default_x() const {
    if (free_.empty()) refuse_too_few();
    const std::size_t x = named_x().value_or(free_.front());
    if (file_.holds_numbers(x)) return x;
    throw file_.fault_at(
        0, x,
        "expected x in " + label_of(outline_, x) + " but found no numbers" + advice("; choose it with --x"));
  }

  [[nodiscard]] Columns default_y() const {
    if (free_.empty()) refuse_too_few();
    if (const std::optional<std::size_t> x = named_x(); x && !chosen_.has_x) {
      throw BadInput(outline_.file, {outline_.line, *x + 1},
                     label_of(outline_, *x) +
                         " seems to be the grid; leave out --step and --on, or choose columns with --y");
    }
    return free_;
  }

  const TableFile& file_;
  const Outline& outline_;
  const SampleColumns& chosen_;
  bool has_options_;
  Columns free_;
  Columns y_;
};

/// A float holds times such as 1700000200 only to the nearest 128, so positions count from the one nearest
/// zero.
void round_from_origin(Table& x) {
  const auto [least, greatest] = std::minmax_element(x.values.begin(), x.values.end());
  const double origin = std::clamp(0.0, *least, *greatest);
  for (double& position : x.values) position = static_cast<float>(position - origin);
}

void check_monotone(const TableFile& file, const Table& x, std::size_t column, bool may_jump = false) {
  const std::size_t second = may_jump && x.values.size() > 2 && x.values[1] == x.values[0] ? 2 : 1;
  const bool rises = x.values[second] > x.values[0];
  for (std::size_t row = 1; row < x.values.size(); ++row) {
    const double step = x.values[row] - x.values[row - 1];
    if (rises ? step > 0 : step < 0) continue;
    if (step == 0 && may_jump) {
      if (row == 1 || x.values[row - 2] != x.values[row]) continue;
      throw file.fault_at(row, column, "an x may come twice, for a jump, but this is the third time");
    }
    std::string found = rises ? "falls" : "rises";
    if (step == 0) found = x.precision == Precision::float32 ? "repeats, as a float," : "repeats";
    throw file.fault_at(row, column, "x must rise throughout or fall throughout, but it " + found + " here");
  }
}

void check_two_rows(const TableFile& file) {
  if (file.outline().rows < 2)
    throw file.fault_at(0, 0, "expected a row for each of 2 samples or more but found 1");
}

Samples read_columns(const TableFile& file, const SampleColumns& chosen, bool is_function, Notes& notes) {
  const Outline& outline = file.outline();
  const Columns columns = Chooser(file, chosen, /*has_options=*/!is_function).choose(notes);

  Samples samples;
  std::vector<Pick> picks = pick_each(columns);
  picks.front().is_rounded = !chosen.has_x;
  samples.y = file.read(picks, notes);
  check_two_rows(file);
  if (outline.rows == 2 && outline.columns > 3 && outline.names.empty()) {
    notes.push_back(
        located(outline.file, {}, "taking the 2 rows as samples; if they are x and y, transpose"));
  }
  if (!chosen.has_x && outline.empty_line > 0) {
    notes.push_back(
        located(outline.file, {outline.empty_line, 0},
                "skipping this empty row; if a sample is missing here, those below are out of step"));
  }
  if (chosen.has_x) {
    samples.x = samples.y.take_first_columns(1);
    samples.x_label = label_of(outline, columns.front());
    if (samples.x.precision == Precision::float32) round_from_origin(samples.x);
    check_monotone(file, samples.x, columns.front(), /*may_jump=*/is_function);
  }
  for (std::size_t k = chosen.has_x ? 1 : 0; k < columns.size(); ++k) {
    samples.labels.push_back(label_of(outline, columns[k]));
  }
  return samples;
}

}  // namespace

Samples read_samples(Input input, const SampleColumns& chosen, Notes& notes) {
  const auto file = open_table(std::move(input), vocabulary_of(chosen), notes);
  return read_columns(*file, chosen, /*is_function=*/false, notes);
}

Samples read_function(Input input, const std::string& name, Notes& notes) {
  SampleColumns chosen{true, std::nullopt, {name}};
  const auto file = open_table(std::move(input), vocabulary_of(chosen), notes);
  const Outline& outline = file->outline();
  const auto is_it = [&](const std::string& column) { return names_column(name, column); };
  if (is_abscissa(name) || std::count_if(outline.names.begin(), outline.names.end(), is_it) != 1)
    chosen.y.clear();

  Samples samples = read_columns(*file, chosen, /*is_function=*/true, notes);
  if (samples.y.columns == 1) return samples;
  throw BadInput(
      outline.file, {outline.line, 0},
      "expected one column besides x, or one named " + name + ", but found " + list_of(samples.labels));
}

std::vector<double> read_positions(Input input, Notes& notes) {
  const SampleColumns chosen;
  const auto file = open_table(std::move(input), vocabulary_of(chosen), notes);
  const std::size_t column = Chooser(*file, chosen, /*has_options=*/false).choose_only_x();
  Table x = file->read(pick_each({column}), notes);
  check_two_rows(*file);
  check_monotone(*file, x, column);
  return std::move(x.values);
}

}  // namespace cli
