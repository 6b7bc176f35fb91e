#include "write_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <ostream>
#include <string>

#include "bad_input.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

using Digits = std::array<char, 32>;

/// Returns the end of the digits, which leave room for one more character.
char* put_digits(double value, Precision precision, Digits& digits) {
  return precision == Precision::float32
             ? std::to_chars(digits.data(), &digits.back(), static_cast<float>(value)).ptr
             : std::to_chars(digits.data(), &digits.back(), value).ptr;
}

template <class Scalar>
void write_binary_as(const Table& table, std::ostream& out) {
  std::array<Scalar, 1024> block{};
  for (std::size_t first = 0; first < table.values.size(); first += block.size()) {
    const std::size_t count = std::min(block.size(), table.values.size() - first);
    for (std::size_t k = 0; k < count; ++k) block[k] = static_cast<Scalar>(table.values[first + k]);
    out.write(reinterpret_cast<const char*>(block.data()),
              static_cast<std::streamsize>(count * sizeof(Scalar)));
  }
}

}  // namespace

std::string digits_of(double value, Precision precision) {
  Digits digits{};
  return {digits.data(), put_digits(value, precision, digits)};
}

void write_text(const Table& table, char separator, std::ostream& out) {
  Digits digits{};
  std::size_t count = 0;
  for (const double value : table.values) {
    char* end = put_digits(value, table.precision, digits);
    *end = ++count % table.columns == 0 ? '\n' : separator;
    out.write(digits.data(), end + 1 - digits.data());
  }
}

void write_npy_header(std::size_t rows, std::size_t columns, Precision precision, std::ostream& out) {
  const char order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
  const std::string shape = std::to_string(rows) + (columns == 1 ? "," : ", " + std::to_string(columns));
  std::string header = std::string("{'descr': '") + order + (precision == Precision::float32 ? "f4" : "f8") +
                       "', 'fortran_order': False, 'shape': (" + shape + "), }";

  // Format 1.0: a magic string, the header's length in two bytes, and the header, padded to align the data.
  const std::string magic("\x93NUMPY\x01\x00", 8);
  constexpr std::size_t header_bytes = 118;
  header.resize(header_bytes - 1, ' ');
  out << magic << static_cast<char>(header_bytes) << '\0' << header << '\n';
}

void write_binary(const Table& table, std::ostream& out) {
  if (table.precision == Precision::float32) {
    write_binary_as<float>(table, out);
  } else {
    write_binary_as<double>(table, out);
  }
}

void write_npy(const Table& table, std::ostream& out) {
  write_npy_header(table.rows(), table.columns, table.precision, out);
  write_binary(table, out);
}

void check_output_path(const std::string& path) {
  const fs::path ending = fs::path(path).extension();
  if (ending != ".csv" && ending != ".npy")
    throw BadInput("--out: expected a .csv or .npy file but found " + path);
}

bool is_csv(const std::string& path) { return fs::path(path).extension() == ".csv"; }

}  // namespace cli
