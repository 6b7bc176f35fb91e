/// \file
/// NumPy's .npy format, versions 1 to 3.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

#include "phrases.hpp"
#include "reader/formats.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

template <class Scalar>
double load_scalar(const char* from, bool reversed) {
  std::array<char, sizeof(Scalar)> bytes{};
  std::copy_n(from, bytes.size(), bytes.begin());
  if (reversed) std::reverse(bytes.begin(), bytes.end());
  Scalar value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  return static_cast<double>(value);
}

struct ScalarType {
  std::string_view code;
  std::size_t size;
  double (*load)(const char* from, bool reversed);  ///< Loads one part, if it is complex.
};

constexpr std::array<ScalarType, 12> scalar_types{{{"f4", 4, load_scalar<float>},
                                                   {"f8", 8, load_scalar<double>},
                                                   {"c8", 8, load_scalar<float>},
                                                   {"c16", 16, load_scalar<double>},
                                                   {"i1", 1, load_scalar<std::int8_t>},
                                                   {"i2", 2, load_scalar<std::int16_t>},
                                                   {"i4", 4, load_scalar<std::int32_t>},
                                                   {"i8", 8, load_scalar<std::int64_t>},
                                                   {"u1", 1, load_scalar<std::uint8_t>},
                                                   {"u2", 2, load_scalar<std::uint16_t>},
                                                   {"u4", 4, load_scalar<std::uint32_t>},
                                                   {"u8", 8, load_scalar<std::uint64_t>}}};

class NpyFile final : public TableFile {
 public:
  NpyFile(Input input, const Expectations& expectations)
      : TableFile(std::move(input), expectations), data_(input_.bytes) {
    take(npy_magic.size());
    const std::size_t major = take_integer(1);
    const std::size_t minor = take_integer(1);
    if (major < 1 || major > 3 || minor != 0)
      fail("expected .npy version 1, 2 or 3 but found " + std::to_string(major) + '.' +
           std::to_string(minor));
    header_ = take(take_integer(major == 1 ? 2 : 4));
    read_type();
    read_shape();
    is_by_columns_ = starts_with(value_of("fortran_order"), "True");
    if (!is_by_columns_ && !starts_with(value_of("fortran_order"), "False"))
      fail_at(value_of("fortran_order"));

    const std::size_t expected = outline_.rows * outline_.columns * type_.size;
    if (data_.size() == expected) return;
    fail(std::string("the .npy file ") +
         (data_.size() < expected ? "is cut short" : "goes on after its array") + ": expected " +
         count_of(expected, "byte") + " of data but found " + std::to_string(data_.size()));
  }

  [[nodiscard]] Table read(const std::vector<Pick>& picks, Notes& /*notes*/) const override {
    const bool is_complex = type_.code[0] == 'c';
    return collect(picks, [&](std::size_t row, const Pick& pick) {
      const std::size_t index =
          is_by_columns_ ? pick.column * outline_.rows + row : row * outline_.columns + pick.column;
      const char* const from = &data_[index * type_.size];
      return Number{type_.load(from, is_reversed_),
                    is_complex ? type_.load(from + type_.size / 2, is_reversed_) : 0, is_complex};
    });
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw BadInput(input_.name, {}, message); }
  [[noreturn]] void fail_at(std::string_view text) const {
    fail("the .npy header is damaged at " + quote(text));
  }

  std::string_view take(std::size_t count) {
    if (count > data_.size()) fail("the .npy file is cut short in its header");
    const std::string_view front = data_.substr(0, count);
    data_.remove_prefix(count);
    return front;
  }

  std::size_t take_integer(std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t k = 0; k < bytes; ++k)
      value |= std::size_t{static_cast<unsigned char>(take(1)[0])} << (8 * k);
    return value;
  }

  /// What follows `key` in a header such as {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }.
  [[nodiscard]] std::string_view value_of(const char* key) const {
    const std::size_t colon = header_.find(':', header_.find(key));
    if (colon == std::string_view::npos) fail(std::string("the .npy header lacks ") + key);
    return trim(header_.substr(colon + 1));
  }

  void read_type() {
    constexpr char foreign_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<';
    std::string_view rest = value_of("descr");
    if (starts_with(rest, "[")) fail("the .npy header describes records; save a plain array of numbers");
    if (!consume(rest, "'") && !consume(rest, "\"")) fail_at(rest);
    const std::string_view type = rest.substr(0, rest.find_first_of("'\""));
    std::string_view code = type;
    is_reversed_ = contains(consume_while(code, [](char c) { return contains("<>|=", c); }), foreign_order);
    for (const ScalarType& known : scalar_types) {
      if (known.code == code) type_ = known;
    }
    if (type_.size > 0) return;
    fail("expected float32, float64, complex64, complex128 or integers but found " +
         (starts_with(code, "O") ? "pickled Python objects" : "the type " + quote(type)));
  }

  void read_shape() {
    std::string_view rest = value_of("shape");
    std::vector<std::size_t> shape;
    if (!consume(rest, "(")) fail_at(rest);
    while (!consume(rest, ")")) {
      const std::string_view digits = consume_while(rest, is_digit);
      if (digits.empty()) fail_at(rest);
      // One too large to hold stays the largest, which is beyond every limit. Python 2 wrote an L after it.
      std::from_chars(&digits.front(), &digits.back() + 1,
                      shape.emplace_back(std::numeric_limits<std::size_t>::max()));
      consume_while(rest, [](char c) { return contains("L, ", c); });
    }
    if (shape.empty() || shape.size() > 2)
      fail("expected 1 or 2 dimensions but found " + std::to_string(shape.size()));
    outline_.rows = shape[0];
    outline_.columns = shape.size() == 2 ? shape[1] : 1;
    check_shape(input_, outline_.rows, outline_.columns);
  }

  std::string_view data_;
  std::string_view header_;
  ScalarType type_{};
  bool is_reversed_ = false;
  bool is_by_columns_ = false;
};

}  // namespace

std::unique_ptr<TableFile> open_npy(Input input, const Expectations& expectations) {
  return std::make_unique<NpyFile>(std::move(input), expectations);
}

}  // namespace cli
