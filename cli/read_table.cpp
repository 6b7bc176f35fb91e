#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "bad_input.hpp"
#include "numbers.hpp"
#include "table.hpp"

namespace cli {
namespace {

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// A comment starts at a '#' that begins a field, unless that is how a spreadsheet writes an error.
std::string_view without_comment(std::string_view line) {
  const std::size_t start = line.find('#');
  if (start == std::string_view::npos || (start > 0 && !trim(line.substr(start - 1, 1)).empty())) return line;
  const std::string_view word = line.substr(start, line.find_first_of(" \t,;", start) - start);
  const bool is_error = word == "#N/A" || (word.size() > 3 && (word.back() == '!' || word.back() == '?'));
  return is_error ? line : line.substr(0, start);
}

/// Whether two tabs stand between the same two numbers, as a spreadsheet writes an empty cell.
bool has_empty_tab_field(std::string_view line) { return trim(line).find("\t\t") != std::string_view::npos; }

/// Takes the lines of a file one by one. The first that holds numbers fixes the separator and the columns.
class TableReader {
 public:
  TableReader(std::string name, Precision precision) : name_(std::move(name)) {
    table_.precision = precision;
  }

  void take(std::string_view line) {
    ++line_number_;
    if (line_number_ == 1) line = without_byte_order_mark(line);
    line = without_comment(line);
    if (line.find_first_not_of(" \t,;") == std::string_view::npos) return;
    if (has_empty_tab_field(line)) fail("expected a number but found an empty field");
    line = trim(line);

    if (table_.columns == 0) separator_ = separator_of(line);
    split(line, separator_, fields_);
    if (fields_.back().empty()) fields_.pop_back();  // A separator may end a line.
    if (table_.columns == 0) table_.columns = fields_.size();
    for (const std::string_view field : fields_) table_.values.push_back(to_number(field));
    if (fields_.size() != table_.columns) {
      fail("the number of columns is " + std::to_string(fields_.size()) + " here but " +
           std::to_string(table_.columns) + " in the rows above");
    }
    if (separator_ == ',') look_for_commas_in_numbers(line);
  }

  Table finish(std::ostream& notes) && {
    if (table_.values.empty()) throw BadInput(name_ + " holds no numbers");
    if (separator_ == ',' && could_be_single_numbers_) {
      notes << "tercet: note: reading the commas in " << name_ << " as separators, not as parts of numbers\n";
    }
    return std::move(table_);
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw BadInput(name_, line_number_, message); }

  static char separator_of(std::string_view line) {
    if (line.find(';') != std::string_view::npos) return ';';
    return line.find(',') != std::string_view::npos ? ',' : ' ';
  }

  [[nodiscard]] std::string_view without_byte_order_mark(std::string_view line) const {
    if (starts_with(line, "\xFF\xFE") || starts_with(line, "\xFE\xFF"))
      fail("this is UTF-16; save it as UTF-8");
    return starts_with(line, "\xEF\xBB\xBF") ? line.substr(3) : line;
  }

  [[nodiscard]] double to_number(std::string_view field) const {
    if (field.size() >= 2 && field.front() == '"' && field.back() == '"')
      field = field.substr(1, field.size() - 2);
    const std::optional<double> number = parse_number(field);
    if (!number) fail("expected a number but found " + (field.empty() ? "an empty field" : quote(field)));
    const bool single = table_.precision == Precision::float32;
    const double value = single ? static_cast<float>(*number) : *number;
    if (!std::isfinite(value)) fail(quote(field) + " is not a finite " + (single ? "float" : "double"));
    return value;
  }

  /// "1,5" may be one number or two, but "1,05" and "1,000.5" are one.
  void look_for_commas_in_numbers(std::string_view line) {
    const auto has_leading_zero = [](std::string_view field) {
      return field.size() > 1 && field[0] == '0' && is_digits(field.substr(1, 1));
    };
    if (std::any_of(fields_.begin() + 1, fields_.end(), has_leading_zero)) {
      fail(quote(line) + " seems to have a comma inside a number; use a decimal point and no grouping");
    }
    const bool could_be_one = fields_.size() == 2 && is_digits(line.substr(fields_[0].size() + 1, 1)) &&
                              std::count(line.begin(), line.end(), '.') <= 1;
    if (!could_be_one) could_be_single_numbers_ = false;
  }

  std::string name_;
  Table table_;
  std::size_t line_number_ = 0;
  char separator_ = ' ';
  bool could_be_single_numbers_ = true;
  std::vector<std::string_view> fields_;
};

Table read_stream(std::istream& in, const std::string& name, Precision precision, std::ostream& notes) {
  TableReader reader(name, precision);
  for (std::string text; std::getline(in, text);) {
    // Lines end in LF, CR LF or CR.
    std::string_view rest = text;
    do {  // NOLINT(*-avoid-do-while): an empty line counts too.
      const std::size_t end = std::min(rest.find('\r'), rest.size());
      reader.take(rest.substr(0, end));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    } while (!rest.empty());
  }
  if (in.bad()) throw BadInput("cannot read " + name + ": " + std::generic_category().message(errno));
  return std::move(reader).finish(notes);
}

}  // namespace

Table read_table(const std::string& path, Precision precision, std::ostream& notes) {
  if (path == "-") return read_stream(std::cin, "standard input", precision, notes);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw BadInput("cannot open " + path + ": " + std::generic_category().message(errno));
  return read_stream(file, path, precision, notes);
}

}  // namespace cli
