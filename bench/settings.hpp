/// \file
/// The settings that tercet_bench takes from the environment. scripts/bench lists them.
#pragma once

#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace bench {

/// The variable `name`, or `usual` if it is not set. Throws unless it is a number of at least 0.
inline double setting(const char* name, double usual) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it
  if (text == nullptr || *text == '\0') return usual;
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (*end != '\0' || !std::isfinite(value) || value < 0)
    throw std::invalid_argument(std::string(name) + " is '" + text + "' but must be a number of at least 0");
  return value;
}

}  // namespace bench
