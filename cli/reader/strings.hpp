/// \file
/// Small questions about text, whatever the locale.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace cli {

constexpr std::string_view no_break_space = "\xC2\xA0";

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_of_identifier(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
inline char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::transform(lower.begin(), lower.end(), lower.begin(), to_lower);
  return lower;
}

inline bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

inline bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

/// Removes `start` from the front of `text`, and says whether it was there.
inline bool consume(std::string_view& text, std::string_view start) {
  const bool found = starts_with(text, start);
  if (found) text.remove_prefix(start.size());
  return found;
}

/// Removes the characters that `matches` from the front of `text`, and returns them.
template <class Predicate>
std::string_view consume_while(std::string_view& text, Predicate matches) {
  std::size_t count = 0;
  while (count < text.size() && matches(text[count])) ++count;
  const std::string_view front = text.substr(0, count);
  text.remove_prefix(count);
  return front;
}

inline std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string_view trim(std::string_view text) {
  consume_while(text, is_blank);
  return trim_end(text);
}

/// `text` without blanks or a no-break space at its ends.
inline std::string_view without_padding(std::string_view text) {
  consume(text, no_break_space);
  if (ends_with(text, no_break_space)) text.remove_suffix(no_break_space.size());
  return trim(text);
}

}  // namespace cli
