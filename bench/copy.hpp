#pragma once

#include <tercet/detail/launch.hpp>

#include <cstring>

#include "problems.hpp"

namespace bench {

using tercet::Index;

/// The limit of a solve: the time to read and write a line once. It is the faster of a Kokkos loop and the
/// system's own copy, which on a CPU is `memcpy` on every thread.
template <class Exec, class View>
struct Copy {
  static void by_loop(const Exec& exec, const View& from, const View& to) {
    Kokkos::parallel_for(
        "bench::copy", paper::all_rows(exec, static_cast<Index>(from.size())),
        KOKKOS_LAMBDA(Index i) { to(i) = from(i); });
  }

  static void by_system(const Exec& exec, const View& from, const View& to) {
    if constexpr (tercet::detail::is_host<Exec>) {
      const auto n = static_cast<Index>(from.size());
      const Index parts = exec.concurrency();
      tercet::detail::for_each("bench::memcpy", exec, parts, 1, [&](Index part) {
        const Index begin = n * part / parts;
        const Index end = n * (part + 1) / parts;
        std::memcpy(to.data() + begin, from.data() + begin, (end - begin) * sizeof(*from.data()));
      });
    } else {
      Kokkos::deep_copy(exec, to, from);
    }
  }
};

}  // namespace bench
