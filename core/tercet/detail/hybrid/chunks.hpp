/// \file
/// How a View is cut into the chunks that the two sides of a `Hybrid` take. Free of Kokkos.
#pragma once

#include <tercet/detail/footprint.hpp>

#include <array>
#include <optional>
#include <vector>

namespace tercet::detail {

/// A range in each dimension.
struct Box {
  std::array<Index, highest_rank> begins{};
  Shape shape;
};

/// For each dimension of a View, the dimension of a box that cuts it, or -1.
using Dimensions = std::array<int, highest_rank>;
inline constexpr Dimensions same_dimensions{0, 1, 2, 3};

/// The part of `view` in `box`.
Footprint slice(const Footprint& view, const Box& box, const Dimensions& dimensions = same_dimensions);

/// The dimensions of `view` in the order of memory, innermost first. Those of one entry come last.
Dimensions memory_order(const Footprint& view);

/// A View at `start` with the shape and the order of `view`, but no gaps.
Footprint packed(const Footprint& view, const void* start);

/// Boxes that cover a View, in the order of its memory.
struct Cover {
  std::vector<Box> boxes;
  std::optional<Index> first_on_device;  ///< If the share is fixed.

  /// Cuts only dimension `along`, into ranges of at most `most` entries.
  static Cover across(const Footprint& view, int along, Index most, std::optional<double> device_share);

  /// Cuts any dimension but `whole`, into boxes of at most `most` values, or else of one line.
  static Cover beside(const Footprint& view, int whole, Index most, std::optional<double> device_share);

  [[nodiscard]] Index count() const { return static_cast<Index>(boxes.size()); }
  /// The last chunk among the largest that the device may take.
  [[nodiscard]] Index largest() const;
};

}  // namespace tercet::detail
