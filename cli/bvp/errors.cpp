#include "bvp/errors.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "bad_input.hpp"
#include "write_table.hpp"

namespace cli {
namespace {

/// A 2-norm, as scale * sqrt(squares), so that it neither overflows nor underflows.
struct Norm {
  double scale = 0;
  double squares = 0;

  void add(double value) {
    const double size = std::abs(value);
    if (size > scale) rescale(size);
    if (size > 0) squares += (size / scale) * (size / scale);
  }

  void add(Norm other) {
    if (other.scale > scale) rescale(other.scale);
    if (other.scale > 0) squares += other.squares * (other.scale / scale) * (other.scale / scale);
  }

  void rescale(double larger) {
    squares *= (scale / larger) * (scale / larger);
    scale = larger;
  }
};

struct Tally {
  double max = 0;
  double max_absolute = 0;
  double max_mixed = 0;
  Norm error;
  Norm exact;
  Index nodes = 0;
  Index fault = -1;  ///< The first point where the exact value is not finite.

  void add(const Tally& later) {
    max = std::max(max, later.max);
    max_absolute = std::max(max_absolute, later.max_absolute);
    max_mixed = std::max(max_mixed, later.max_mixed);
    error.add(later.error);
    exact.add(later.exact);
    nodes += later.nodes;
    if (fault < 0) fault = later.fault;
  }
};

Tally tally_of(const Comparison& comparison, Index begin, Index end) {
  Tally tally;
  for (Index first = begin; first < end; first += Comparison::block_size) {
    const Index count = std::min(Comparison::block_size, end - first);
    const Comparison::Block block = comparison.block(first, count);
    for (Index k = 0; k < count; ++k) {
      const double u = block.u[k];
      const double exact = block.exact[k];
      if (!std::isfinite(exact)) return {0, 0, 0, {}, {}, 0, first + k};
      tally.max = std::max(tally.max, comparison.error(u, exact));
      tally.max_absolute = std::max(tally.max_absolute, std::abs(u - exact));
      tally.max_mixed = std::max(tally.max_mixed, std::abs(u - exact) / (1 + std::abs(exact)));
      if (!comparison.is_node(first + k)) continue;
      tally.error.add(u - exact);
      tally.exact.add(exact);
      ++tally.nodes;
    }
  }
  return tally;
}

std::string not_finite_at(double x) { return "--exact is not finite at x = " + digits_of(x); }

}  // namespace

double Comparison::point(Index k) const {
  if (stride_ == 1) return u_.node(k);
  const double left = u_.node(k / 2);
  return is_node(k) ? left : left + (u_.node(k / 2 + 1) - left) / 2;
}

Comparison::Block Comparison::block(Index first, Index count) const {
  Block block{};
  double* const x = block.exact.data();
  const double* const values = u_.values();
  for (Index k = 0; k < count; ++k) {
    x[k] = point(first + k);
    block.u[k] = stride_ == 1 ? values[first + k] : u_.value_at(x[k]);
  }
  exact_.evaluate(&x, block.exact.data(), count);
  return block;
}

Errors measure_errors(const Comparison& comparison, Notes& notes) {
  constexpr Index piece = 32 * Comparison::block_size;
  const Index last = comparison.size() - 1;
  std::vector<Tally> pieces(static_cast<std::size_t>(last / piece + 1));
  comparison.profile().in_parallel(static_cast<Index>(pieces.size()), [&](Index k) {
    pieces[k] = tally_of(comparison, std::max<Index>(k * piece, 1), std::min((k + 1) * piece, last));
  });
  Tally all;
  for (const Tally& tally : pieces) all.add(tally);
  if (all.fault >= 0) {
    throw BadInput(not_finite_at(comparison.point(all.fault)) +
                   ", inside the interval; if it has a limit there, write (x == X ? LIMIT : F)");
  }
  for (const Index end : {Index{0}, last}) {
    const Tally tally = tally_of(comparison, end, end + 1);
    all.add(tally);
    if (tally.fault >= 0)
      notes.push_back(not_finite_at(comparison.point(end)) + ", so the errors leave out that end");
  }
  if (all.nodes == 0) throw BadInput("--exact is not finite at any node");

  const bool is_relative = all.exact.scale > 0;
  const Norm size = is_relative ? all.exact : Norm{1, static_cast<double>(all.nodes)};
  return {all.max, all.max_absolute, all.max_mixed,
          all.error.scale / size.scale * std::sqrt(all.error.squares / size.squares), is_relative};
}

}  // namespace cli
