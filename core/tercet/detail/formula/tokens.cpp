#include <tercet/detail/formula/syntax.hpp>
#include <tercet/detail/formula/tokens.hpp>

#include <algorithm>
#include <charconv>
#include <limits>
#include <system_error>

namespace tercet::detail::formula {
namespace {

// Those of <cctype> depend on the locale.
bool is_digit(char c) { return '0' <= c && c <= '9'; }
bool is_letter(char c) { return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || c == '_'; }

/// The name that `text` starts with, if any.
std::string_view leading_name(std::string_view text) {
  if (text.empty() || !is_letter(text[0])) return {};
  std::size_t end = 1;
  while (end < text.size() && (is_letter(text[end]) || is_digit(text[end]))) ++end;
  return text.substr(0, text.find_first_not_of('\'', end));
}

Token number_token(std::string_view rest, int column) {
  double number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error == std::errc::invalid_argument) throw FormulaError(column, "a digit beside the point", "none");
  const std::string_view text = rest.substr(0, end - rest.data());
  if (error != std::errc()) throw FormulaError(column, "0 or a number from 5e-324 to 1.79e308", quoted(text));
  return {Token::Kind::number, text, column, number};
}

Token word_token(std::string_view word, int column) {
  if (word.size() > Expression::max_name_length) {
    throw FormulaError(column,
                       "a name of at most " + std::to_string(Expression::max_name_length) + " characters",
                       quoted(word));
  }
  if (word == "inf") return {Token::Kind::number, word, column, std::numeric_limits<double>::infinity()};
  if (word == "nan") return {Token::Kind::number, word, column, std::numeric_limits<double>::quiet_NaN()};
  return {Token::Kind::name, word, column};
}

}  // namespace

std::string Token::description() const { return kind == Kind::end ? "the end" : quoted(text); }

Token token_at(std::string_view text, std::size_t position) {
  position = std::min(text.find_first_not_of(" \t\r\n", position), text.size());
  const std::string_view rest = text.substr(position);
  const int column = static_cast<int>(position) + 1;
  if (rest.empty()) return {Token::Kind::end, rest, column};
  if (is_digit(rest[0]) || rest[0] == '.') return number_token(rest, column);
  if (is_letter(rest[0])) return word_token(leading_name(rest), column);

  // All before it is ASCII, so the column counts characters in any encoding.
  const auto byte = static_cast<unsigned char>(rest[0]);
  if (byte > 127)
    throw FormulaError(column, "ASCII text, such as - for minus and pi for pi", "another character");
  if (byte < ' ' || byte == 127) throw FormulaError(column, "printable text", "a control character");
  const bool is_pair = look_up(infix_operators, &Spelling::text, rest.substr(0, 2)) != nullptr;
  return {Token::Kind::symbol, rest.substr(0, is_pair ? 2 : 1), column};
}

bool is_name(std::string_view text) {
  return !text.empty() && text.size() <= Expression::max_name_length && leading_name(text) == text &&
         word_token(text, 0).kind == Token::Kind::name;
}

std::string quoted(std::string_view text) {
  constexpr std::size_t longest = Expression::max_name_length;
  return '"' + std::string(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace tercet::detail::formula
