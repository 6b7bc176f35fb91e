#pragma once

#include <array>

#include "bad_input.hpp"
#include "reader/numbers.hpp"

namespace cli {

/// Finds the decimal mark of a file from its numbers. "0,5" shows a comma and "1,234.5" a point, but "1,234"
/// shows neither.
class DecimalMarkFinder {
 public:
  /// The number in `text`, with the mark that it shows. If it shows neither, its own is taken as decimal.
  std::optional<Number> parse(std::string_view text, Place place);

  /// The decimal mark, if a number must be parsed again with it. Throws BadInput if the numbers disagree, or
  /// leave a value open. Where none has a comma, a point is decimal unless there is cause to `doubt_points`.
  [[nodiscard]] std::optional<char> correction(const std::string& file, bool doubt_points) const;

 private:
  struct Example {
    std::string text;
    Place place;
  };

  /// The first numbers in which a point [0] or a comma [1] must be decimal, and may or may not be.
  std::array<std::optional<Example>, 2> certain_;
  std::array<std::optional<Example>, 2> open_;
  bool groups_thousands_ = false;  ///< Whether some number certainly does, with a point or a comma.
};

}  // namespace cli
