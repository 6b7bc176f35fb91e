#include <tercet/detail/distributed/hybrid/split.hpp>
#include <tercet/detail/distributed/hybrid/sub_batch.hpp>

#include <cstddef>

namespace tercet::detail {
namespace {

template <class T>
LineValues<T> part_of(const LineValues<T>& all, const Batch& batch, const Box& box) {
  if (!all.shape) return all;
  const Index lines = box.shape.size() / batch.rows();
  LineValues<T> part{Shape::of_line(lines), std::vector<T>(lines)};
  for (Index line = 0; line < lines; ++line) part.values[line] = all.values[number_in(batch, box, line)];
  return part;
}

}  // namespace

Index number_in(const Batch& batch, const Box& box, Index line) {
  Index number = 0;
  Index step = 1;
  for (int k = highest_rank - 1; k >= 0; --k) {
    if (k == batch.axis()) continue;
    number += (box.begins[k] + (line % box.shape.extents[k])) * step;
    line /= box.shape.extents[k];
    step *= batch.shape().extents[k];
  }
  return number;
}

bool has_line_values(const MatrixDescription& matrix) { return matrix.shifts.shape.has_value(); }

bool has_line_values(const TridiagonalDescription& matrix) {
  return matrix.shifts.shape || matrix.begins.shape || matrix.ends.shape;
}

std::optional<Operand> state_operand(const RecurrenceDescription& recurrence, const Batch& batch) {
  if (!recurrence.state) return Operand{};
  ArrayDescriptor state = recurrence.state->descriptor;
  const Index order = recurrence.order();
  if (state.shape.rank == 1) state.strides = {state.strides[0] * order, state.strides[0]};
  state.shape = {2, {batch.lines(), order, 1, 1}};
  for (int k = 0; k < highest_rank; ++k) {
    if (k != batch.axis() && batch.shape().extents[k] == batch.lines()) return Operand{state, state, {k, -1}};
  }
  return {};
}

MatrixDescription part_of(const MatrixDescription& matrix, const Batch& batch, const Box& box,
                          const Chunk& /*chunk*/) {
  MatrixDescription part(static_cast<const MatrixEntries&>(matrix));
  part.shifts = part_of(matrix.shifts, batch, box);
  return part;
}

TridiagonalDescription part_of(const TridiagonalDescription& matrix, const Batch& batch, const Box& box,
                               const Chunk& chunk) {
  TridiagonalDescription part{matrix.diagonals,
                              matrix.are_sums,
                              matrix.periodic,
                              matrix.dominant,
                              matrix.transposed,
                              part_of(matrix.shifts, batch, box),
                              part_of(matrix.begins, batch, box),
                              part_of(matrix.ends, batch, box)};
  part.may_probe = part.probes_again = false;
  for (std::size_t k = 0; k < part.diagonals.size(); ++k) {
    if (auto& view = part.diagonals[k].view) view->descriptor = views_in(chunk)[k];
  }
  return part;
}

RecurrenceDescription part_of(const RecurrenceDescription& recurrence, const Batch& /*batch*/,
                              const Box& /*box*/, const Chunk& chunk) {
  RecurrenceDescription part = recurrence;
  if (part.variable) part.variable->descriptor = views_in(chunk)[0];
  if (part.state) part.state->descriptor = chunk.views[extra_operand].from;
  return part;
}

}  // namespace tercet::detail
