#include <tercet/detail/scratch.hpp>
#include <tercet/detail/top_k/descent.hpp>
#include <tercet/detail/top_k/lanes.hpp>
#include <tercet/detail/top_k/task.hpp>

#include <cstdint>

namespace tercet::detail::top {
namespace {

/// Calls `use(source, target)`, with keys as wide as the items, unless there is nothing to write.
template <class Use>
void with_keys(const Task& task, const Use& use) {
  if (task.values.shape.size() == 0) return;
  const Batch batch(label, task.items, task.axis);
  const auto with = [&](auto key) {
    using Key = decltype(key);
    use(Source<Key>{batch.lines_of<const Word<Key>>(task.items), 0, batch.lines(), task.n(),
                    batch.is_interleaved(), Coding<Key>::of(task)},
        Target<Key>{batch.lines_of<Word<Key>>(task.values), batch.lines_of<Index>(task.indices), task.k()});
  };
  if (task.items.element == sizeof(std::int32_t)) {
    with(std::int32_t{});
  } else {
    with(std::int64_t{});
  }
}

}  // namespace

void require_valid(const Task& task) {
  Batch::require_axis(label, task.items.shape, task.axis);
  require_same_shape(label, "values", task.values.shape, "indices", task.indices.shape);
  Shape expected = task.items.shape;
  expected.extents[task.axis] = task.k();
  require_same_shape(label, "values", task.values.shape, "the top k of the items", expected);
  require_disjoint(label, "items", task.items, "values", task.values);
  require_disjoint(label, "items", task.items, "indices", task.indices);
  require_disjoint(label, "values", task.values, "indices", task.indices);
}

template <class Exec>
Index workspace_bytes(const Exec& exec, const Task& task) {
  Index bytes = 0;
  with_keys(task, [&](const auto& source, const auto& target) {
    if (!suits_lanes(exec, source, target.k)) bytes = Descent(exec, source, target).workspace_bytes();
  });
  return bytes;
}

template <class Exec>
void queue(const Exec& exec, const Task& task, void* workspace) {
  with_keys(task, [&](const auto& source, const auto& target) {
    if (suits_lanes(exec, source, target.k)) {
      queue_lanes(exec, source, target);
    } else {
      Descent(exec, source, target).queue(workspace);
    }
  });
}

template <class Exec>
void run(const Exec& exec, const Task& task) {
  const Scratch<Exec> workspace(label, exec, workspace_bytes(exec, task));
  queue(exec, task, workspace.data());
  fence(exec, label);
}

#define TERCET_INSTANTIATE(Exec)                            \
  template Index workspace_bytes(const Exec&, const Task&); \
  template void queue(const Exec&, const Task&, void*);     \
  template void run(const Exec&, const Task&);
TERCET_FOR_EACH_QUEUE(TERCET_INSTANTIATE)

}  // namespace tercet::detail::top
