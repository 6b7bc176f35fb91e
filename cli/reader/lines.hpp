/// \file
/// Text cut into lines, without comments and empty rows.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace cli {

struct Line {
  std::size_t number = 0;    ///< From 1.
  std::string_view text;     ///< From the start of the line to its comment or its end.
  std::string_view comment;  ///< What follows the sign that starts it.
};

/// A cursor over lines that end in LF, CR LF or CR. A copy goes on by itself.
class Lines {
 public:
  Lines() = default;
  explicit Lines(std::string_view text) : rest_(text) {}

  /// The next line, whatever it holds.
  std::optional<Line> next_line();

  /// The next line that holds more than separators and a comment.
  std::optional<Line> next();

  /// A cursor whose next line is `line`, which must be of the same text.
  [[nodiscard]] Lines from(const Line& line) const;

  /// The text that is still to come.
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::size_t passed_ = 0;
};

/// The number of the line that a character after `text` would be in.
std::size_t line_at_end(std::string_view text);

}  // namespace cli
