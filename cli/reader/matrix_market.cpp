/// \file
/// The Matrix Market exchange format.
#include <charconv>
#include <utility>

#include "phrases.hpp"
#include "reader/formats.hpp"
#include "reader/records.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

class MatrixMarketFile final : public TableFile {
 public:
  MatrixMarketFile(Input input, const Expectations& expectations)
      : TableFile(std::move(input), expectations), entries_{input_.bytes} {
    Record record;
    while (record.read(entries_, ' ') && (record.is_empty() || !is_matrix_market(record.cells[0]))) continue;
    const auto word = [&](std::size_t k, std::initializer_list<std::string_view> choices) {
      std::string found = lower_case(k < record.cells.size() ? record.cells[k] : "");
      if (is_one_of(found, choices)) return found;
      fail(record, k,
           "expected one of " + list_of({choices.begin(), choices.end()}) + " but found " + quote(found));
    };
    word(1, {"matrix"});
    is_array_ = word(2, {"coordinate", "array"}) == "array";
    is_complex_ = word(3, {"real", "double", "integer", "unsigned-integer", "complex"}) == "complex";
    symmetry_ = word(4, {"general", "symmetric", "hermitian", "skew-symmetric"});

    if (!next(entries_, record, is_array_ ? 2 : 3)) throw BadInput(input_.name + " holds no numbers");
    constexpr std::size_t most = std::size_t{1} << 40U;
    const std::size_t rows = outline_.rows = integer_in(record, 0, 1, most);
    outline_.columns = integer_in(record, 1, 1, most);
    outline_.line = record.line;
    outline_.is_matrix = true;
    if (symmetry_ != "general" && rows != outline_.columns)
      fail(record, 1, "a " + symmetry_ + " matrix must be square");
    // A sparse matrix takes the memory of three diagonals and its columns beyond the square.
    const bool is_sparse = !is_array_ && outline_.columns >= rows && rows > 3;
    check_shape(input_, rows, is_sparse ? outline_.columns - rows + 3 : outline_.columns);
    const std::size_t triangle = rows * (rows + 1) / 2 - rows * first_row_of(0);
    count_ = symmetry_ == "general" ? rows * outline_.columns : triangle;
    if (!is_array_) count_ = integer_in(record, 2, 0, most);
  }

  [[nodiscard]] Table read(const std::vector<Pick>& picks, Notes& notes) const override {
    check_shape(input_, outline_.rows, outline_.columns);
    Table all{Precision::float64, outline_.columns, std::vector<double>(outline_.rows * outline_.columns)};
    for_each_entry([&](std::size_t row, std::size_t column, Number entry) { all.add(row, column, entry); },
                   notes);
    return collect(picks, [&](std::size_t row, const Pick& pick) { return all.number(row, pick.column); });
  }

  void for_each_entry(const Visitor& visit, Notes& /*notes*/) const override {
    const std::size_t first_part = is_array_ ? 0 : 2;
    const std::string announced =
        ", though line " + std::to_string(outline_.line) + " announces " + std::to_string(count_);
    std::optional<bool> is_lower;
    std::size_t row = first_row_of(0);
    std::size_t column = 0;
    std::size_t count = 0;
    Record record;
    for (Lines lines = entries_; next(lines, record, first_part + (is_complex_ ? 2 : 1)); ++row) {
      if (++count > count_) fail(record, 0, "there are more entries" + announced);
      if (!is_array_) {
        row = integer_in(record, 0, 1, outline_.rows) - 1;
        column = integer_in(record, 1, 1, outline_.columns) - 1;
      } else if (row == outline_.rows) {
        row = first_row_of(++column);
      }
      const Number entry{part_in(record, first_part), is_complex_ ? part_in(record, first_part + 1) : 0,
                         is_complex_};
      if (!accepts(entry)) fail(record, first_part, objection(entry));
      visit(row, column, entry);
      if (symmetry_ == "general") continue;

      const Number image = mirrored(entry);
      if (row == column) {
        if (image.real == entry.real && image.imaginary == entry.imaginary) continue;
        fail(record, first_part, "a " + symmetry_ + " matrix cannot have this on its diagonal");
      }
      if (is_lower == (row < column))
        fail(record, 0, "a " + symmetry_ + " file lists one triangle, but this has both");
      is_lower = row > column;
      visit(column, row, image);  // NOLINT(readability-suspicious-call-argument)
    }
    if (count < count_)
      throw BadInput(input_.name, {}, "the entries end after " + std::to_string(count) + announced);
  }

 private:
  [[noreturn]] void fail(const Record& record, std::size_t cell, const std::string& message) const {
    throw BadInput(input_.name, {record.line, cell + 1}, message);
  }

  /// Reads the next line that is neither empty nor a comment, which must have `width` cells.
  bool next(Lines& lines, Record& record, std::size_t width) const {
    while (record.read(lines, ' ')) {
      if (record.is_empty() || starts_with(trim(record.text), "%")) continue;
      if (record.cells.size() == width) return true;
      fail(record, 0, "expected " + count_of(width, "number") + " but found " + quote(record.text));
    }
    return false;
  }

  [[nodiscard]] std::size_t integer_in(const Record& record, std::size_t cell, std::size_t least,
                                       std::size_t most) const {
    const std::string_view text = record.cells[cell];
    const char* const end = text.data() + text.size();
    std::size_t value = most + 1;
    if (std::from_chars(end - text.size(), end, value).ptr == end && value >= least && value <= most)
      return value;
    fail(record, cell,
         "expected a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
             " but found " + quote(text));
  }

  [[nodiscard]] double part_in(const Record& record, std::size_t cell) const {
    const std::string_view text = record.cells[cell];
    const std::optional<Number> part = parse_number(text);
    if (!part || part->is_complex || contains(text, ','))
      fail(record, cell, "expected a number but found " + quote(text));
    if (!accepts(*part)) fail(record, cell, objection(*part, text));
    return part->real;
  }

  /// An array that is not general lists its lower triangle.
  [[nodiscard]] std::size_t first_row_of(std::size_t column) const {
    if (symmetry_ == "general") return 0;
    return symmetry_ == "skew-symmetric" ? column + 1 : column;
  }

  [[nodiscard]] Number mirrored(Number entry) const {
    if (symmetry_ == "skew-symmetric") entry.real = -entry.real;
    if (symmetry_ != "symmetric") entry.imaginary = -entry.imaginary;
    return entry;
  }

  Lines entries_;
  std::size_t count_ = 0;
  bool is_array_ = false;
  bool is_complex_ = false;
  std::string symmetry_;
};

}  // namespace

bool is_matrix_market(std::string_view text) {
  for (;;) {
    consume_while(text, [](char c) { return contains(" \t\n", c); });
    if (consume_while(text, [](char c) { return c == '%' || c == '#'; }).empty()) return false;
    if (lower_case(consume_while(text, [](char c) { return c != '\n'; }).substr(0, 12)) == "matrixmarket")
      return true;
  }
}

std::unique_ptr<TableFile> open_matrix_market(Input input, const Expectations& expectations) {
  return std::make_unique<MatrixMarketFile>(std::move(input), expectations);
}

}  // namespace cli
