/// \file
/// The choices that make a variant of the paper's divide-and-conquer algorithm. Free of Kokkos.
#pragma once

#include <cstdint>
#include <string>

namespace paper {

/// Where row k of chunk j is, with r chunks of s rows.
enum class Storage : std::uint8_t {
  column_wise,  ///< At js + k, which is the natural order.
  row_wise,     ///< At kr + j.
  tiled,        ///< Each `tile_width` chunks are stored row-wise, and these tiles one after another.
};

inline constexpr int tile_width = 32;

enum class Summation : std::uint8_t { plain, kahan };

/// Who sums along the ends of the chunks.
enum class Join : std::uint8_t {
  in_space,  ///< One thread of the execution space.
  on_host,   ///< The CPU, to which the ends are copied: the heterogeneous version.
};

struct Variant {
  Storage storage = Storage::column_wise;
  Summation summation = Summation::plain;
  Join join = Join::in_space;
};

/// The words read and written for each row: two in each of four passes, and two more to transpose.
constexpr int words_per_row(const Variant& variant) {
  return variant.storage == Storage::column_wise ? 8 : 10;
}

inline std::string name_of(Summation summation) { return summation == Summation::kahan ? " + Kahan" : ""; }

inline std::string name_of(const Variant& variant) {
  std::string name = "tiled";
  if (variant.storage == Storage::column_wise) name = "column-wise";
  if (variant.storage == Storage::row_wise) name = "row-wise";
  return name + (variant.join == Join::on_host ? " heterogeneous" : "") + name_of(variant.summation);
}

}  // namespace paper
