/// \file
/// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reader/input.hpp"

namespace cli {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::string type;  ///< Such as "<f8".
  bool fortran_order = false;
  std::vector<std::size_t> shape;
  std::size_t data_offset = 0;  ///< Not beyond the end of the file.
};

/// The header of bytes that start with `npy_magic`. Throws BadInput.
NpyHeader parse_npy_header(const Input& input);

}  // namespace cli
