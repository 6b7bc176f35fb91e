/// \file
/// The checks on the shapes of a reduction and a scan.
#pragma once

#include <tercet/detail/footprint.hpp>

namespace tercet::detail {

/// Returns `results` with the axis put back, as a dimension of one entry. Throws std::invalid_argument unless
/// they have the shape of the items without the axis, and no memory in common with them.
Footprint checked_results(const Footprint& items, int axis, const Footprint& results);

/// Throws std::invalid_argument unless `out` has the shape of the items, and shares no memory with them. If
/// `may_be_same`, it may also be the same elements.
void check_scan(const char* call, const Footprint& items, int axis, const Footprint& out, bool may_be_same);

/// The layout of computed items. Throws std::invalid_argument if an extent is negative.
Footprint computed_layout(const Shape& shape, Index item_bytes);

}  // namespace tercet::detail
