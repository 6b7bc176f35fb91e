/// \file
/// Numbers in text, whatever the locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "table.hpp"

namespace cli {

/// The number that is the whole of `text`, if it is one as C writes it. "nan" and "inf" count, and so does a
/// number too large for a double, as an infinity.
std::optional<double> parse_number(std::string_view text);

/// The same as people write it: with `decimal` ('.' or ',') for its decimal mark, and perhaps with thousands
/// set apart, a typographic minus or Fortran's exponent.
std::optional<double> parse_written_number(std::string_view text, char decimal);

/// Whether `text` is a number with `decimal` for its mark or, if none is given, with either.
bool is_number(std::string_view text, std::optional<char> decimal = std::nullopt);

/// `value` rounded to `precision`, if it is finite there.
std::optional<double> finite_in(Precision precision, double value);

/// The message for a number of which `finite_in` has nothing.
std::string not_finite(std::string_view number, Precision precision);

}  // namespace cli
