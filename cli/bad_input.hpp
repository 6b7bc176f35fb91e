#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace cli {

/// Something that the user gave cannot be used. The program exits with status 2.
class BadInput : public std::runtime_error {
 public:
  explicit BadInput(const std::string& message) : std::runtime_error(message) {}

  /// A fault at `line` of `file`, counted from 1.
  BadInput(const std::string& file, std::size_t line, const std::string& message)
      : std::runtime_error(file + ", line " + std::to_string(line) + ": " + message), line_(line) {}

  /// The line at fault, or 0.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  std::size_t line_ = 0;
};

}  // namespace cli
