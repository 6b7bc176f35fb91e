#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace cli {

/// A line of a file and a column of the table in it. Both count from 1, and 0 is none in particular.
struct Place {
  std::size_t line = 0;
  std::size_t column = 0;
};

/// `message` after its place, as in "rhs.txt, line 3, column 2: ...".
inline std::string located(const std::string& file, Place place, const std::string& message) {
  std::string text = file;
  if (place.line > 0) text += ", line " + std::to_string(place.line);
  if (place.column > 0) text += ", column " + std::to_string(place.column);
  return text + ": " + message;
}

/// Something that the user gave cannot be used. The program exits with status 2.
class BadInput : public std::runtime_error {
 public:
  explicit BadInput(const std::string& message, Place place = {})
      : std::runtime_error(message), place_(place) {}

  BadInput(const std::string& file, Place place, const std::string& message)
      : BadInput(located(file, place, message), place) {}

  [[nodiscard]] Place place() const { return place_; }

 private:
  Place place_;
};

}  // namespace cli
