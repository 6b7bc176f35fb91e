#include "sample_columns.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "bad_input.hpp"
#include "columns.hpp"
#include "phrases.hpp"
#include "reader/strings.hpp"
#include "stated_step.hpp"

namespace cli {
namespace {

using Columns = std::vector<std::size_t>;

std::string key_of(std::string_view name) { return lower_case(identifier_of(name)); }

bool is_ordinate(std::string_view name) {
  const std::string key = key_of(name);
  const std::string stem = key.substr(0, key.find_last_not_of("_0123456789") + 1);
  return is_one_of(stem, {"y", "f", "f_x", "value"});
}

bool is_index(std::string_view name) {
  return name.empty() || identifier_of(name) == "i" ||
         is_one_of(key_of(name), {"id", "idx", "index", "row", "no", "nr", "unnamed_0"});
}

bool is_counter(std::string_view name) {
  return is_one_of(key_of(name), {"n", "k", "sample", "samples", "sample_number", "sample_no", "sample_index",
                                  "seq", "sequence", "count", "counter", "number", "point", "points", "pt",
                                  "step", "scan", "frame"});
}

/// A name such as "Time(s)" or "t/ms" in its two parts.
std::pair<std::string_view, std::string> stem_and_unit(std::string_view name) {
  const std::size_t end = std::min(name.find_first_of("([/_"), name.size());
  return {trim(name.substr(0, end)), lower_case(identifier_of(name.substr(end)))};
}

/// These too are called X and t.
bool is_reactance_or_temperature(std::string_view name) {
  return is_one_of(stem_and_unit(name).second, {"ohm", "ohms", "c", "degc", "k"}) ||
         name.find("\u03a9") != std::string_view::npos || name.find("\u00b0C") != std::string_view::npos;
}

/// Sorts the columns of a file into x, y and the rest.
class Chooser {
 public:
  Chooser(const TableFile& file, const SampleColumns& chosen, bool has_options)
      : file_(file),
        outline_(file.outline()),
        chosen_(chosen),
        has_options_(has_options),
        free_(outline_.columns) {
    std::iota(free_.begin(), free_.end(), 0);
    for (const std::string& choice : chosen.y) y_.push_back(find_column(file_, "--y", choice));
    take_if([&](std::size_t column) { return std::find(y_.begin(), y_.end(), column) != y_.end(); });
  }

  Columns choose(Notes& notes) {
    Columns columns;
    if (chosen_.x) columns.push_back(take(find_column(file_, "--x", *chosen_.x)));
    Columns left_out;
    if (const std::size_t line = chosen_.x ? 0 : line_above_counter(); line > 0) {
      if (chosen_.has_x) refuse_counter(line);
      left_out.push_back(take(0));
    } else if (chosen_.has_x && free_.size() > 2 && free_.front() == 0 && named_x() && !chosen_.x &&
               is_counter(name(0)) && first_counts()) {
      left_out.push_back(take(0));
    }
    const Columns indices =
        take_if([&](std::size_t column) { return has_header() && is_index(name(column)); });
    left_out.insert(left_out.end(), indices.begin(), indices.end());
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
    file_.check_widths();  // If only the first row is so short, that is the fault to name.
    throw BadInput(outline_.file, {outline_.line, 0},
                   chosen_.has_x
                       ? "expected the columns x and y" + advice("; for y alone, give --step or --on")
                       : "found no column of samples; choose one with --y");
  }

  /// An instrument that gives its step above the table writes the number of each sample in the place of x.
  /// Returns the line that may give it, or 0. Only a title that surely does outweighs the name X.
  [[nodiscard]] std::size_t line_above_counter() const {
    if (free_.empty() || free_.front() != 0 || outline_.columns < 2) return 0;
    const bool is_x = has_header() && key_of(name(0)) == "x";
    if (!is_x && (named_x() || (has_header() && !is_counter(name(0)) && !is_index(name(0))))) return 0;
    std::size_t line = line_of_step(outline_.preamble, /*in_comments=*/!is_x);
    if (line == 0 && !is_x) line = outline_.settings_line;
    return line > 0 && first_counts() ? line : 0;
  }

  [[nodiscard]] bool first_counts() const {
    if (!file_.holds_numbers(0)) return false;
    Notes unused;
    const Table first = file_.read({Pick{0}}, unused);
    return counts_up(first.rows(), [&](std::size_t row) { return first.values[row]; });
  }

  [[noreturn]] void refuse_counter(std::size_t line) const {
    throw BadInput(outline_.file, {line, 0},
                   "this line may give the step, and " + label_of(outline_, 0) +
                       " only counts the samples; " +
                       (has_options_ ? "give --step, or choose x with --x"
                                     : "if the file has an x, name it so and remove this line"));
  }

  /// Whether the names leave it open if the grid is column `x` or the `other`.
  [[nodiscard]] bool rivals(std::size_t other, std::size_t x) const {
    const auto [stem, unit] = stem_and_unit(name(other));
    const std::string word = lower_case(stem);
    if (!named_x()) {
      if (word == "x") return is_one_of(unit, {"m", "km", "cm", "mm", "um", "nm"});
      return is_counter(name(x)) && is_one_of(word, {"time", "timestamp"}) && file_.holds_numbers(other);
    }
    const bool is_an_axis = word == "timestamp" && name(x) == "X";
    return other == free_.front() && (is_an_axis || is_reactance_or_temperature(name(x))) &&
           file_.holds_numbers(other);
  }

  [[nodiscard]] std::size_t default_x() const {
    if (free_.empty()) refuse_too_few();
    const std::size_t x = named_x().value_or(free_.front());
    for (const std::size_t other : has_header() ? free_ : Columns()) {
      if (other == x || !rivals(other, x)) continue;
      throw BadInput(outline_.file, {outline_.line, other + 1},
                     "x may be " + label_of(outline_, x) + " or " + label_of(outline_, other) +
                         advice("; choose it with --x"));
    }
    if (file_.holds_numbers(x)) return x;
    throw file_.fault_at(
        0, x,
        "expected x in " + label_of(outline_, x) + " but found no numbers" + advice("; choose it with --x"));
  }

  [[nodiscard]] Columns default_y() const {
    if (free_.empty()) refuse_too_few();
    // R calls any lone vector x.
    if (const std::optional<std::size_t> x = named_x();
        x && !chosen_.has_x && (free_.size() > 1 || name(*x) != "x")) {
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

}  // namespace

/// A capital T is more often a temperature.
bool is_abscissa(std::string_view name) {
  const auto [stem, unit] = stem_and_unit(name);
  const bool is_in_time = is_one_of(unit, {"s", "sec", "seconds", "ms", "us", "ns", "min", "h"});
  if (lower_case(stem) == "time" ? is_in_time || unit.empty() : stem == "t" && is_in_time) return true;
  return identifier_of(name) == "t" || is_one_of(key_of(name), {"x", "time"});
}

Expectations expectations_of(const SampleColumns& chosen) {
  const auto knows = [&chosen](std::string_view name) {
    const auto is_chosen = [&](const std::string& choice) { return names_column(choice, name); };
    return is_abscissa(name) || is_ordinate(name) || (chosen.x && is_chosen(*chosen.x)) ||
           std::any_of(chosen.y.begin(), chosen.y.end(), is_chosen);
  };
  const bool takes_one_column =
      !chosen.has_x && (chosen.y.empty() || (chosen.y.size() == 1 && chosen.y[0] != "2"));
  return {knows, /*in_comments=*/2, /*takes_doubtful_comment=*/true, takes_one_column};
}

std::vector<std::size_t> choose_columns(const TableFile& file, const SampleColumns& chosen, bool has_options,
                                        Notes& notes) {
  return Chooser(file, chosen, has_options).choose(notes);
}

std::size_t choose_only_x(const TableFile& file) {
  const SampleColumns chosen;
  return Chooser(file, chosen, /*has_options=*/false).choose_only_x();
}

}  // namespace cli
