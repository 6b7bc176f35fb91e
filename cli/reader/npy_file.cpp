#include "reader/npy_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/npy_header.hpp"
#include "reader/numbers.hpp"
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
  double (*load)(const char* from, bool reversed);
};

template <class Scalar>
constexpr ScalarType scalar_type(std::string_view code) {
  return {code, sizeof(Scalar), load_scalar<Scalar>};
}

constexpr std::array scalar_types{scalar_type<float>("f4"),         scalar_type<double>("f8"),
                                  scalar_type<std::int8_t>("i1"),   scalar_type<std::int16_t>("i2"),
                                  scalar_type<std::int32_t>("i4"),  scalar_type<std::int64_t>("i8"),
                                  scalar_type<std::uint8_t>("u1"),  scalar_type<std::uint16_t>("u2"),
                                  scalar_type<std::uint32_t>("u4"), scalar_type<std::uint64_t>("u8")};

ScalarType find_scalar_type(const std::string& file, std::string_view type) {
  const std::string_view code = type.substr(contains("<>|=", type.front()) ? 1 : 0);
  for (const ScalarType& known : scalar_types) {
    if (known.code == code) return known;
  }
  std::string found = "the type " + quote(type);
  if (starts_with(code, "c")) found = "complex numbers";
  if (starts_with(code, "O")) found = "pickled Python objects";
  throw BadInput(file, {}, "expected float32, float64 or integers but found " + found);
}

class NpyFile final : public TableFile {
 public:
  explicit NpyFile(Input input)
      : input_(std::move(input)),
        header_(parse_npy_header(input_)),
        type_(find_scalar_type(input_.name, header_.type)) {
    const std::vector<std::size_t>& shape = header_.shape;
    if (shape.size() != 1 && shape.size() != 2) {
      throw BadInput(input_.name, {}, "expected 1 or 2 dimensions but found " + std::to_string(shape.size()));
    }
    outline_ = {input_.name, shape[0], shape.size() == 2 ? shape[1] : 1, {}, 0, 0};
    check_shape(input_, outline_.rows, outline_.columns);
    check_length();
  }

  [[nodiscard]] const Outline& outline() const override { return outline_; }

  [[nodiscard]] Table read(const std::vector<Pick>& picks, Notes& /*notes*/) const override {
    Table table{input_.options.precision, picks.size(), {}};
    table.values.reserve(outline_.rows * picks.size());
    for (std::size_t row = 0; row < outline_.rows; ++row) {
      for (const Pick& pick : picks) {
        const double number = at(row, pick.column);
        const std::optional<double> value = finite_in(table.precision, number);
        if (!value && !pick.is_spare(row, outline_.rows)) refuse_cell(row, pick.column);
        table.values.push_back(pick.is_rounded ? value.value_or(0) : number);
      }
    }
    return table;
  }

  [[nodiscard]] bool holds_numbers(std::size_t /*column*/) const override { return true; }

  [[nodiscard]] BadInput fault_at(std::size_t row, std::size_t column,
                                  const std::string& message) const override {
    const Place place{row + 1, column + 1};
    return BadInput(input_.name + ", row " + std::to_string(place.line) + ", column " +
                        std::to_string(place.column) + ": " + message,
                    place);
  }

 private:
  void check_length() const {
    const std::size_t expected = outline_.rows * outline_.columns * type_.size;
    const std::size_t found = input_.bytes.size() - header_.data_offset;
    if (found == expected) return;
    throw BadInput(input_.name, {},
                   std::string("the .npy file ") +
                       (found < expected ? "is cut short" : "goes on after its array") + ": expected " +
                       count_of(expected, "byte") + " of data but found " + std::to_string(found));
  }

  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    constexpr char foreign_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<';
    const std::size_t index =
        header_.fortran_order ? column * outline_.rows + row : row * outline_.columns + column;
    return type_.load(&input_.bytes[header_.data_offset + index * type_.size],
                      header_.type.front() == foreign_order);
  }

  [[noreturn]] void refuse_cell(std::size_t row, std::size_t column) const {
    std::array<char, 32> text{};
    std::to_chars(text.data(), &text.back(), at(row, column));
    throw fault_at(row, column, not_finite(text.data(), input_.options.precision));
  }

  Input input_;
  NpyHeader header_;
  ScalarType type_;
  Outline outline_;
};

}  // namespace

bool is_npy(std::string_view bytes) { return starts_with(bytes, npy_magic); }

std::unique_ptr<TableFile> open_npy(Input input) { return std::make_unique<NpyFile>(std::move(input)); }

}  // namespace cli
