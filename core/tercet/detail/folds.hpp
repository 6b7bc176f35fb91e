#pragma once

#include <tercet/detail/arguments.hpp>
#include <tercet/detail/fold.hpp>

namespace tercet::detail {

/// Reduce and scan for arguments that have been checked. Both wait. This is for an execution space. Whatever
/// else can stand for one specialises it.
template <class Exec>
struct Folds {
  template <class View, class Monoid>
  static auto reduce(const Exec& exec, const View& values, const Monoid& monoid) {
    using Value = typename Monoid::value_type;
    using Chunks = ChunksFor<Exec, Value>;
    const Index n = length(values);
    if (n == 0) return Value(monoid.identity());
    const auto work = allocate<Value>("tercet::reduce", exec, scan_workspace<Chunks>(n) + 1);
    return download("tercet::reduce", exec,
                    queue_reduce<Chunks>(exec, n, monoid, ReadFrom<Value, View>{values}, work.data()));
  }

  template <bool Inclusive, class In, class Out, class Monoid>
  static void scan(const char* call, const Exec& exec, const In& in, const Out& out, const Monoid& monoid) {
    using Value = typename Monoid::value_type;
    using Chunks = ChunksFor<Exec, Value>;
    const Index n = length(in);
    if (n == 0) return;
    const auto work = allocate<Value>(call, exec, scan_workspace<Chunks>(n));
    queue_scan<Chunks, Inclusive>(exec, n, monoid, ReadFrom<Value, In>{in}, WriteTo<Value, Out>{out},
                                  work.data());
    fence(exec, call);
  }
};

}  // namespace tercet::detail
