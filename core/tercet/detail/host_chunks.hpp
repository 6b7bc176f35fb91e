#pragma once

#include <tercet/detail/launch.hpp>

namespace tercet::detail {

/// Folds and scans chunks on a CPU: one thread walks each chunk. See `fold.hpp` for the interface.
template <class Value>
struct HostChunks {
  static constexpr Index size = 512;

  template <class Exec, class Monoid, class Read>
  static void fold(const Exec& exec, Index n, const Monoid& monoid, const Read& read, Value* totals) {
    for_each("tercet::fold", exec, ceil_div(n, size), inline_chunks, [=](Index chunk) {
      const Index end = lesser(n, (chunk + 1) * size);
      Value total = read(chunk * size);
      for (Index i = (chunk * size) + 1; i < end; ++i) total = monoid(total, read(i));
      totals[chunk] = total;
    });
  }

  template <bool Inclusive, class Exec, class Monoid, class Read, class Write>
  static void scan(const Exec& exec, Index n, const Monoid& monoid, const Read& read, const Write& write,
                   const Value* prefixes) {
    for_each("tercet::scan", exec, ceil_div(n, size), inline_chunks, [=](Index chunk) {
      // The chunk's own running value stays apart from the prefix, or a large sum would absorb small terms.
      const auto with_prefix = [&](const Value& local) -> Value {
        return chunk == 0 ? local : monoid(prefixes[chunk - 1], local);
      };
      const Index begin = chunk * size;
      const Index end = lesser(n, begin + size);
      Value local = monoid.identity();
      for (Index i = begin; i < end; ++i) {
        const Value next = i == begin ? read(i) : monoid(local, read(i));
        write(i, with_prefix(Inclusive ? next : local));
        local = next;
      }
    });
  }

 private:
  static constexpr Index inline_chunks = 1;
};

}  // namespace tercet::detail
