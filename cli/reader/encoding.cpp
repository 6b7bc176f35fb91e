#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "bad_input.hpp"
#include "reader/input.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// CR CR LF is what becomes of CR LF that is written in Windows's text mode.
void unify_line_ends(std::string& text) {
  char* to = text.data();
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\r'));
    to = std::char_traits<char>::move(to, line.data(), line.size()) + line.size();
    rest.remove_prefix(line.size());
    if (consume(rest, "\r\n") || consume(rest, "\r\r\n") || consume(rest, "\r")) *to++ = '\n';
  }
  text.resize(to - text.data());
}

}  // namespace

void decode(Input& input) {
  std::string& bytes = input.bytes;
  constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
  UErrorCode error = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const char* const encoding = ucnv_detectUnicodeSignature(
      bytes.data(), static_cast<std::int32_t>(std::min(bytes.size(), most)), &mark, &error);
  bytes.erase(0, mark);
  if (encoding != nullptr && encoding != std::string_view("UTF-8")) {
    if (bytes.size() > most) throw BadInput(input.name, {}, "it is too large to convert; save it in UTF-8");
    const icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding);
    bytes.clear();
    text.toUTF8String(bytes);
  }
  if (contains(bytes, '\0')) {
    throw BadInput(input.name, {},
                   "this is not text, or is UTF-16 with no byte order mark; save it as CSV or text in UTF-8");
  }
  unify_line_ends(bytes);
}

}  // namespace cli
