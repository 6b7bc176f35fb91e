#include "write_table.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <ostream>
#include <string>

#include "bad_input.hpp"
#include "reader/numbers.hpp"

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
  const std::size_t parts = table.is_complex() ? 2 : 1;
  const std::size_t total = table.values.size() * parts;
  for (std::size_t first = 0; first < total; first += block.size()) {
    const std::size_t count = std::min(block.size(), total - first);
    for (std::size_t k = 0, cell = first / parts; k < count; k += parts, ++cell) {
      block[k] = static_cast<Scalar>(table.values[cell]);
      if (parts == 2) block[k + 1] = static_cast<Scalar>(table.imaginary[cell]);
    }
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
  for (std::size_t k = 0; k < table.values.size(); ++k) {
    const char after = (k + 1) % table.columns == 0 ? '\n' : separator;
    if (table.is_complex()) {
      // The brackets keep a spreadsheet from taking -1+2j for a formula.
      out << '(' << digits_of(table.values[k], table.precision)
          << (std::signbit(table.imaginary[k]) ? "" : "+") << digits_of(table.imaginary[k], table.precision)
          << "j)" << after;
      continue;
    }
    char* end = put_digits(table.values[k], table.precision, digits);
    *end = after;
    out.write(digits.data(), end + 1 - digits.data());
  }
}

void write_csv(const Table& table, std::ostream& out) {
  const auto text_of = [&](std::size_t row, const char* after_first) {
    std::string text = digits_of(table.at(row, 0), table.precision) + after_first;
    for (std::size_t k = 1; k < table.columns; ++k)
      text += ',' + digits_of(table.at(row, k), table.precision);
    return text;
  };
  bool is_ambiguous = table.columns > 1 && !table.is_complex();
  for (std::size_t row = 0; is_ambiguous && row < table.rows(); ++row)
    is_ambiguous = is_number(text_of(row, ""));
  if (!is_ambiguous) {
    write_text(table, ',', out);
    return;
  }
  const char* const zero =
      digits_of(table.values[0], table.precision).find('.') == std::string::npos ? ".0" : "0";
  for (std::size_t row = 0; row < table.rows(); ++row) out << text_of(row, row == 0 ? zero : "") << '\n';
}

std::string text_cell(std::string_view text) {
  const bool starts_formula = text.find_first_of("=+-@\t\r") == 0;
  const std::string guarded = (starts_formula ? "'" : "") + std::string(text);
  std::string cell(csv_write(nullptr, 0, guarded.data(), guarded.size()), '\0');
  csv_write(cell.data(), cell.size(), guarded.data(), guarded.size());
  return cell;
}

void write_npy_header(std::size_t rows, std::size_t columns, Precision precision, std::ostream& out,
                      bool is_complex) {
  const std::size_t bytes =
      (precision == Precision::float32 ? sizeof(float) : sizeof(double)) * (is_complex ? 2 : 1);
  const char order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
  const std::string shape = std::to_string(rows) + (columns == 1 ? "," : ", " + std::to_string(columns));
  std::string header = std::string("{'descr': '") + order + (is_complex ? 'c' : 'f') + std::to_string(bytes) +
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
  write_npy_header(table.rows(), table.columns, table.precision, out, table.is_complex());
  write_binary(table, out);
}

void check_output_path(const std::string& path) {
  const fs::path ending = fs::path(path).extension();
  if (ending != ".csv" && ending != ".npy")
    throw BadInput("--out: expected a .csv or .npy file but found " + path);
}

bool is_csv(const std::string& path) { return fs::path(path).extension() == ".csv"; }

}  // namespace cli
