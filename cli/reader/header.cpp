#include "reader/header.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/lines.hpp"
#include "reader/separator.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// Between blanks, "mass [kg]" is one name.
void drop_units(Cells& names) {
  const auto is_unit = [](std::string_view name) { return starts_with(name, "[") || starts_with(name, "("); };
  names.erase(std::remove_if(names.begin() + 1, names.end(), is_unit), names.end());
}

class HeaderFinder {
 public:
  HeaderFinder(const Input& input, const Preamble& preamble, const Vocabulary& vocabulary,
               const Widths& widths)
      : input_(input), preamble_(preamble), vocabulary_(vocabulary), widths_(widths) {}

  [[nodiscard]] std::optional<Header> find(char separator, Notes& notes) const {
    std::optional<Header> header = header_above_rows(separator);
    if (header && header->is_mostly_known()) return header;
    refuse_known_names_in_titles(header.has_value());
    if (header || vocabulary_.in_comments == 0) return header;
    return header_in_comments(notes);
  }

 private:
  /// The line above the rows, if it has a name for each column. Known names may have another separator.
  [[nodiscard]] std::optional<Header> header_above_rows(char separator) const {
    if (preamble_.lines.empty()) return std::nullopt;
    const Line& line = preamble_.lines.back();
    if (Header header = as_header(line.number, line.text, vocabulary_, separator); widths_.allow(header))
      return header;
    Header header = as_header(line.number, line.text, vocabulary_);
    if (header.is_mostly_known() && widths_.allow(header)) return header;
    return std::nullopt;
  }

  /// Known names are not skipped as a title, for the order of the columns would be lost with them.
  void refuse_known_names_in_titles(bool has_header) const {
    const std::vector<Line>& lines = preamble_.lines;
    for (std::size_t k = 0; k < lines.size(); ++k) {
      const Header header = as_header(lines[k].number, lines[k].text, vocabulary_);
      if (!header.is_mostly_known()) continue;
      if (!widths_.allow(header) && !has_header) refuse_width(header);
      if (widths_.allow(header) && k + 1 < lines.size()) {
        throw BadInput(input_.name, {lines[k + 1].number, 1},
                       "expected numbers below the header but found " + quote(lines[k + 1].text) +
                           advice_on_quotes(lines[k + 1].text));
      }
    }
  }

  /// A comment read as a header, without a label such as "columns:" before its names.
  [[nodiscard]] Header comment_as_header(const Line& line) const {
    Header whole = as_header(line.number, trim(line.comment), vocabulary_);
    const std::size_t colon = line.comment.find(':');
    if (colon == std::string_view::npos) return whole;
    Header after_label = as_header(line.number, trim(line.comment.substr(colon + 1)), vocabulary_);
    if (2 * after_label.known > whole.known) return after_label;
    return whole;
  }

  /// The last comment above the rows that names their columns. One that has the wrong number of names is
  /// refused if it is little but known names, and noted if it may be prose.
  [[nodiscard]] std::optional<Header> header_in_comments(Notes& notes) const {
    std::optional<Header> fitting;
    std::optional<Header> misfit;
    std::optional<Header> doubtful;
    std::size_t prose = 0;
    const std::size_t enough = vocabulary_.in_comments;
    for (Lines lines(input_.bytes); const std::optional<Line> line = lines.next_line();) {
      if (line->number == preamble_.first_row.number) break;
      const Header header = comment_as_header(*line);
      if (header.known >= enough && widths_.allow(header)) fitting = header;
      if (header.known >= enough && !widths_.allow(header)) misfit = header;
      if (header.known > 0 && widths_.allow(header)) doubtful = header;
      if (as_header(line->number, line->comment, vocabulary_, ' ').known >= enough) prose = line->number;
    }
    if (fitting) return fitting;
    if (misfit && misfit->known + 1 >= misfit->names.size()) refuse_width(*misfit);
    if (doubtful && vocabulary_.takes_doubtful_comment) {
      notes.push_back(located(input_.name, {doubtful->line, 0}, "taking this comment as the header"));
      return doubtful;
    }
    if (misfit || prose > 0) {
      notes.push_back(
          located(input_.name, {misfit ? misfit->line : prose, 0},
                  "not taking this comment as a header, since it does not have one name for each column"));
    }
    return std::nullopt;
  }

  [[noreturn]] void refuse_width(const Header& header) const {
    throw BadInput(input_.name, {header.line, std::min(header.names.size(), widths_.likeliest) + 1},
                   "the header has " + count_of(header.names.size(), "name") + " but line " +
                       std::to_string(preamble_.first_row.number) + " has " +
                       count_of(widths_.likeliest, "column") +
                       "; give each column one name and each row every cell");
  }

  const Input& input_;
  const Preamble& preamble_;
  const Vocabulary& vocabulary_;
  Widths widths_;
};

}  // namespace

Header as_header(std::size_t line, std::string_view text, const Vocabulary& vocabulary,
                 std::optional<char> separator) {
  const char mark = separator ? *separator : separator_of_line(text, {});
  Header header{line, split(text, mark), 0};
  if (mark == ' ') drop_units(header.names);
  header.names.resize(filled_width(header.names));
  std::transform(header.names.begin(), header.names.end(), header.names.begin(), content);
  header.known = static_cast<std::size_t>(
      std::count_if(header.names.begin(), header.names.end(), std::cref(vocabulary.knows)));
  return header;
}

std::optional<Header> find_header(const Input& input, const Preamble& preamble, const Vocabulary& vocabulary,
                                  char separator, const Widths& widths, Notes& notes) {
  return HeaderFinder(input, preamble, vocabulary, widths).find(separator, notes);
}

}  // namespace cli
