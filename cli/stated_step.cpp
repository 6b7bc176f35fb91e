#include "stated_step.hpp"

#include <string>
#include <string_view>

#include "reader/numbers.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// A number must follow the word for a step, with one short word between at most: "Interval (ms): 2".
bool gives_step(std::string_view line) {
  const std::string text = lower_case(line);
  const bool is_of_sampling = text.find("sampl") != std::string::npos;
  int words_left = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word = consume_while(rest, is_letter);
    if (is_one_of(word, {"step", "timestep", "interval", "increment", "spacing", "delta", "dt", "dx", "fs",
                         "sampled", "sampling", "samplerate", "sampleinterval"}) ||
        (is_of_sampling && is_one_of(word, {"rate", "period", "frequency", "every"}))) {
      words_left = 2;
    } else {
      words_left = word.size() > 4 ? 0 : words_left - 1;
    }
    const std::string_view gap = consume_while(rest, [](char c) { return !is_letter(c) && !is_digit(c); });
    const std::string_view digits =
        consume_while(rest, [](char c) { return is_digit(c) || contains(".e-", c); });
    if (digits.empty()) continue;
    const std::optional<Number> number = parse_number(digits);
    if (words_left > 0 && (!number || number->real != 1 || ends_with(gap, "."))) return true;
    words_left = 0;
  }
  return false;
}

}  // namespace

std::size_t line_of_step(Lines lines, bool in_comments) {
  for (Record record; record.read(lines, ',', /*needs_cells=*/false);) {
    if ((in_comments || !record.is_marked) && gives_step(record.text)) return record.line;
  }
  return 0;
}

}  // namespace cli
