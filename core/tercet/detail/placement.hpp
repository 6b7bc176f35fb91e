#pragma once

#include <tercet/detail/host_queue.hpp>

namespace tercet::detail {

/// What a public call needs to know of its first argument. This is for an execution space. Whatever else can
/// stand there specialises it.
template <class Exec>
struct Placement {
  /// The execution space that must be able to reach the caller's Views.
  using Local = Exec;
  /// Whether the Views hold whole lines.
  static constexpr bool has_whole_lines = true;

  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): callers hold what they pass.
  static const Local& local(const Exec& exec) { return exec; }

  /// What the compiled library takes in place of `exec`.
  static auto queue(const Exec& exec) { return queue_of(exec); }

  /// Calls `check`, which may throw. Where several processes make the call, they all throw if one does.
  template <class Check>
  static void together(const Exec& /*exec*/, const char* /*call*/, const Check& check) {
    check();
  }
};

template <class Exec>
struct Placement<const Exec> : Placement<Exec> {};

template <class Exec>
using LocalSpace = typename Placement<Exec>::Local;

template <class Exec>
const LocalSpace<Exec>& local_space(const Exec& exec) {
  return Placement<Exec>::local(exec);
}

/// The same, for a call that runs in that space alone.
template <class Exec>
const LocalSpace<Exec>& whole_lines_space(const Exec& exec) {
  static_assert(Placement<Exec>::has_whole_lines,
                "tercet: expected an execution space or a Hybrid for this call");
  return local_space(exec);
}

}  // namespace tercet::detail
