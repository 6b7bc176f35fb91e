/// \file
/// Numbers in text, whatever the locale.
#pragma once

#include <optional>
#include <string_view>

#include "precision.hpp"

namespace cli {

/// The real or complex number that is the whole of `text`, with `decimal` ('.' or ',') for its decimal mark,
/// and perhaps with thousands set apart, a typographic minus or Fortran's exponent. "nan" and "inf" count. A
/// number too large for a double is infinite, and one too small is NaN.
std::optional<Number> parse_number(std::string_view text, char decimal = '.');

/// Whether `text` is a number with either decimal mark.
bool is_number(std::string_view text);

}  // namespace cli
