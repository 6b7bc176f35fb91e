/// \file
/// Text for an SVG file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cli::plot {

/// Any bytes as the content of an XML element. Control characters become spaces, and what is not UTF-8 or not
/// allowed in XML becomes U+FFFD. More than `most` characters are cut to that many, the last an ellipsis.
std::string escaped(std::string_view text, std::size_t most = std::string::npos);

/// `value` with so many `decimals`.
std::string fixed(double value, int decimals);

}  // namespace cli::plot
