#include "write_table.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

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
void write_npy_of(const Table& table, std::ostream& out) {
  const char order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
  const std::string shape =
      std::to_string(table.rows()) + (table.columns == 1 ? "," : ", " + std::to_string(table.columns));
  std::string header = std::string("{'descr': '") + order + 'f' + std::to_string(sizeof(Scalar)) +
                       "', 'fortran_order': False, 'shape': (" + shape + "), }";

  // Format 1.0: a magic string, the header's length in two bytes, and the header, padded to align the data.
  const std::string magic("\x93NUMPY\x01\x00", 8);
  constexpr std::size_t header_bytes = 118;
  header.resize(header_bytes - 1, ' ');
  out << magic << static_cast<char>(header_bytes) << '\0' << header << '\n';
  for (const double value : table.values) {
    const auto scalar = static_cast<Scalar>(value);
    out.write(reinterpret_cast<const char*>(&scalar), sizeof scalar);
  }
}

/// Waits until the file is on the disk, so that a crash cannot leave part of it under its final name.
bool flush_to_disk(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool flushed = fsync(file) == 0 || errno == EINVAL;  // Some file systems have no such wait.
  close(file);
  return flushed;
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

void write_npy(const Table& table, std::ostream& out) {
  if (table.precision == Precision::float32) {
    write_npy_of<float>(table, out);
  } else {
    write_npy_of<double>(table, out);
  }
}

void check_output_path(const std::string& path) {
  const fs::path ending = fs::path(path).extension();
  if (ending != ".csv" && ending != ".npy")
    throw BadInput("--out: expected a .csv or .npy file but found " + path);
}

void write_file(const std::string& path, const Writer& as_csv, const Writer& as_npy) {
  const std::string draft = path + ".part" + std::to_string(getpid());
  std::ofstream out(draft, std::ios::binary);
  (fs::path(path).extension() == ".csv" ? as_csv : as_npy)(out);
  out.close();

  const bool written = out && flush_to_disk(draft);
  std::error_code error(written ? 0 : errno, std::generic_category());
  if (written) fs::rename(draft, path, error);
  if (written && !error) return;
  const std::string reason = error.message();
  fs::remove(draft, error);
  throw BadInput("cannot write " + path + ": " + reason);
}

}  // namespace cli
