#include "reader/encoding.hpp"

#include <iconv.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "bad_input.hpp"
#include "reader/lines.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

using namespace std::string_view_literals;

std::string to_utf8(Input& input, const std::string& encoding) {
  std::string text(input.bytes.size() / 2 * 3, '\0');  // Two bytes become three at most.
  char* from = input.bytes.data();
  char* to = text.data();
  std::size_t unread = input.bytes.size();
  std::size_t room = text.size();

  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw BadInput(input.name, {}, "this system cannot convert " + encoding + "; save the file as UTF-8");
  }
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);

  text.resize(text.size() - room);
  if (unread > 0) {
    throw BadInput(input.name, {line_at_end(text), 0}, "the " + encoding + " text is damaged or cut short");
  }
  return text;
}

}  // namespace

void decode(Input& input) {
  constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
  const std::string_view start = std::string_view(input.bytes).substr(0, 4);
  if (is_one_of(start, {"\xFF\xFE\0\0"sv, "\0\0\xFE\xFF"sv})) {
    input.bytes = to_utf8(input, "UTF-32");
  } else if (is_one_of(start.substr(0, 2), {"\xFF\xFE", "\xFE\xFF"})) {
    input.bytes = to_utf8(input, "UTF-16");
  }
  if (starts_with(input.bytes, utf8_mark)) input.bytes.erase(0, utf8_mark.size());
}

}  // namespace cli
