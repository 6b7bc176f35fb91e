#include "phrases.hpp"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <cstdint>

namespace cli {

std::string quote(std::string_view text) {
  constexpr std::int32_t longest = 40;
  constexpr UChar32 undecodable = 0xFFFD;
  const std::string_view start = text.substr(0, std::size_t{4} * (longest + 1));
  const auto decoded = icu::UnicodeString::fromUTF8({start.data(), static_cast<std::int32_t>(start.size())});
  icu::UnicodeString shown;
  for (std::int32_t at = 0; at < std::min(decoded.length(), longest); at = decoded.moveIndex32(at, 1)) {
    const UChar32 c = decoded.char32At(at);
    const UChar32 substitute = c == ' ' || c == '\t' || c == '\n' ? u' ' : u'?';
    shown.append(u_isgraph(c) != 0 && c != undecodable ? c : substitute);
  }
  std::string quoted = "\"";
  return shown.toUTF8String(quoted) + (decoded.length() > longest ? "...\"" : "\"");
}

}  // namespace cli
