/// \file
/// The bytes of files for tests.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace files {

/// `values` as a file holds them, in the byte order '<' or '>'.
template <class Scalar>
std::string bytes_of(const std::vector<Scalar>& values, char order = '<') {
  const char native = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
  std::string bytes;
  for (const Scalar value : values) {
    std::string one(sizeof value, '\0');
    std::memcpy(one.data(), &value, sizeof value);
    if (order != native) std::reverse(one.begin(), one.end());
    bytes += one;
  }
  return bytes;
}

inline std::string utf16(std::u16string_view text, char order = '<') {
  return bytes_of<char16_t>({u'\xFEFF'}, order) + bytes_of<char16_t>({text.begin(), text.end()}, order);
}

inline std::string npy_with_header(const std::string& header, const std::string& data, char version = 1) {
  const std::string length = bytes_of<std::size_t>({header.size() + 1}).substr(0, version == 1 ? 2 : 4);
  return std::string("\x93NUMPY") + version + '\0' + length + header + '\n' + data;
}

inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       bool fortran_order = false, char version = 1) {
  const std::string order = fortran_order ? "True" : "False";
  return npy_with_header(
      "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }   ", data,
      version);
}

}  // namespace files
