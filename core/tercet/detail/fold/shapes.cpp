#include <tercet/detail/fold/shapes.hpp>
#include <tercet/detail/lines.hpp>

#include <stdexcept>
#include <string>

namespace tercet::detail {

Footprint checked_results(const Footprint& items, int axis, const Footprint& results) {
  constexpr const char* call = "tercet::reduce";
  require_same_shape(call, "the input without its axis", Batch(call, items, axis).shape_of_lines(),
                     "the output", results.shape);
  if (items.start != nullptr) require_disjoint(call, "the input", items, "the output", results);
  Footprint lines{results.start, results.element, {items.shape.rank}};
  for (int k = 0; k < results.shape.rank; ++k) {
    lines.shape.extents[k < axis ? k : k + 1] = results.shape.extents[k];
    lines.strides[k < axis ? k : k + 1] = results.strides[k];
  }
  return lines;
}

void check_scan(const char* call, const Footprint& items, int axis, const Footprint& out, bool may_be_same) {
  Batch::require_axis(call, items.shape, axis);
  require_same_shape(call, "the input", items.shape, "the output", out.shape);
  if (items.start == nullptr) return;
  if (may_be_same) {
    require_same_or_disjoint(call, items, out);
  } else {
    require_disjoint(call, "the input", items, "the output", out);
  }
}

Footprint computed_layout(const Shape& shape, Index item_bytes) {
  for (const Index extent : shape.extents) {
    if (extent >= 0) continue;
    throw std::invalid_argument("tercet::generated: a count is " + std::to_string(extent) +
                                " but must be at least 0");
  }
  return {nullptr, item_bytes, shape, {shape.extents[1], 1}};
}

}  // namespace tercet::detail
