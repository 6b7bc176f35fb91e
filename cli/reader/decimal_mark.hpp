#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bad_input.hpp"
#include "reader/input.hpp"

namespace cli {

/// Finds the decimal mark of a file from its numbers. "0,5" shows a comma and "1,234.5" a point, but "1,234"
/// shows neither.
class DecimalMarkFinder {
 public:
  void see(std::string_view text, Place place);

  /// '.' or ','. Throws BadInput if the numbers disagree, or leave the value of one of them open. In a file
  /// with no comma in a number, a point is a decimal point; `doubt_points` adds a note if nothing shows that.
  [[nodiscard]] char decide(const std::string& file, bool doubt_points, Notes& notes) const;

 private:
  struct Example {
    std::string_view text;
    Place place;
  };

  /// The first numbers in which a mark must be decimal, and in which it may or may not be.
  struct Evidence {
    std::optional<Example> certain;
    std::optional<Example> open;
  };

  Evidence point_;
  Evidence comma_;
  bool groups_thousands_ = false;  ///< Whether some number certainly does, with a point or a comma.
};

}  // namespace cli
