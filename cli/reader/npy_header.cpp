#include "reader/npy_header.hpp"

#include <charconv>
#include <limits>
#include <system_error>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// Parses a Python dictionary such as {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }.
class DictionaryParser {
 public:
  DictionaryParser(const std::string& file, std::string_view text) : file_(file), rest_(text) {}

  NpyHeader parse() {
    NpyHeader header;
    bool has_order = false;
    bool has_shape = false;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = parse_string();
      expect(":");
      if (key == "descr") {
        header.type = parse_type();
      } else if (key == "fortran_order") {
        header.fortran_order = parse_bool();
        has_order = true;
      } else if (key == "shape") {
        header.shape = parse_shape();
        has_shape = true;
      } else {
        fail("has the unknown key " + quote(key));
      }
      accept(",");
    }
    if (header.type.empty() || !has_order || !has_shape) fail("lacks descr, fortran_order or shape");
    return header;
  }

 private:
  [[noreturn]] void fail(const std::string& problem) const {
    throw BadInput(file_, {}, "the .npy header " + problem);
  }
  [[noreturn]] void fail_here() const { fail("is damaged at " + quote(trim(rest_))); }

  bool accept(std::string_view token) {
    consume_while(rest_, is_blank);
    return consume(rest_, token);
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail_here();
  }

  std::string_view parse_string() {
    const char mark = accept("\"") ? '"' : '\'';
    if (mark == '\'') expect("'");
    const std::string_view text = consume_while(rest_, [&](char c) { return c != mark; });
    expect({&mark, 1});
    return text;
  }

  std::string_view parse_type() {
    if (accept("[")) fail("describes records; save a plain array of numbers");
    return parse_string();
  }

  bool parse_bool() {
    if (accept("True")) return true;
    expect("False");
    return false;
  }

  /// One too large to hold comes back as the largest, which is beyond every limit.
  std::size_t parse_extent() {
    const std::string_view digits = consume_while(rest_, is_digit);
    if (digits.empty()) fail_here();
    std::size_t extent = std::numeric_limits<std::size_t>::max();
    std::from_chars(digits.data(), digits.data() + digits.size(), extent);
    accept("L");  // As Python 2 wrote it.
    return extent;
  }

  std::vector<std::size_t> parse_shape() {
    constexpr std::size_t most_in_numpy = 64;
    std::vector<std::size_t> shape;
    expect("(");
    while (!accept(")")) {
      if (shape.size() == most_in_numpy) fail_here();
      shape.push_back(parse_extent());
      if (accept(")")) break;
      expect(",");
    }
    return shape;
  }

  const std::string& file_;
  std::string_view rest_;
};

}  // namespace

NpyHeader parse_npy_header(const Input& input) {
  std::string_view rest = input.bytes;
  const auto take = [&](std::size_t count) {
    if (count > rest.size()) throw BadInput(input.name, {}, "the .npy file is cut short in its header");
    const std::string_view front = rest.substr(0, count);
    rest.remove_prefix(count);
    return front;
  };
  const auto take_byte = [&]() -> std::size_t { return static_cast<unsigned char>(take(1).front()); };

  take(npy_magic.size());
  const std::size_t major = take_byte();
  const std::size_t minor = take_byte();
  if (major < 1 || major > 3 || minor != 0) {
    throw BadInput(
        input.name, {},
        "expected .npy version 1, 2 or 3 but found " + std::to_string(major) + '.' + std::to_string(minor));
  }
  std::size_t length = 0;
  for (std::size_t k = 0; k < (major == 1 ? 2U : 4U); ++k) length |= take_byte() << (8 * k);

  NpyHeader header = DictionaryParser(input.name, take(length)).parse();
  header.data_offset = input.bytes.size() - rest.size();
  return header;
}

}  // namespace cli
