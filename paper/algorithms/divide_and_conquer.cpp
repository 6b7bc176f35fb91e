#include "divide_and_conquer.hpp"

#include "cpu_passes.hpp"
#include "gpu_passes.hpp"

namespace paper {

template <class Exec, class T>
DivideAndConquer<Exec, T>::DivideAndConquer(const Exec& exec, const Variant& variant, Index n, Index chunks,
                                            Shape shape)
    : exec_(exec),
      variant_(variant),
      chunks_(cut(n, chunks, variant.storage)),
      shape_(shape),
      ends_("paper::ends", chunks + 2) {
  if (variant.join == Join::on_host) host_ends_ = Kokkos::View<T*, Pinned>("paper::host_ends", chunks + 2);
}

/// One running sum over the whole line, in two passes of two words a row each.
template <class Exec, class T>
template <class Passes, class Sum>
void DivideAndConquer<Exec, T>::sweep(int direction, T* x) const {
  T* const ends = ends_.data() + 1;

  // 1. Sum inside each chunk.
  Passes::template walk_chunks<Sum>(exec_, chunks_, direction, x, ends);

  // 2. Sum along the ends of the chunks.
  if (variant_.join == Join::on_host) {
    Kokkos::deep_copy(exec_, host_ends_, ends_);
    exec_.fence();
    running_sum<Sum>(host_ends_.data() + 1, chunks_.count, direction);
    Kokkos::deep_copy(exec_, ends_, host_ends_);
  } else {
    Passes::template join<Sum>(exec_, chunks_.count, direction, ends);
  }

  // 3. Add to each chunk the end of the one before it.
  if (chunks_.width == 1) {
    Passes::add_to_columns(exec_, chunks_, x, ends - direction);
  } else {
    Passes::template walk_chunks<AddCarry>(exec_, chunks_, direction, x, ends - direction);
  }
}

template <class Exec, class T>
template <class Action>
void DivideAndConquer<Exec, T>::with_passes(const Action& action) const {
  if constexpr (tercet::detail::is_host<Exec>) {
    if (shape_ == Shape::native) {
      action(CpuPasses<Exec>());
      return;
    }
  }
  action(GpuPasses<Exec>());
}

template <class Exec, class T>
void DivideAndConquer<Exec, T>::store(const T* b, T* stored) const {
  if (variant_.storage == Storage::column_wise) {
    using Memory = typename Exec::memory_space;
    const Index n = chunks_.count * chunks_.rows;
    Kokkos::deep_copy(exec_, Kokkos::View<T*, Memory>(stored, n), Kokkos::View<const T*, Memory>(b, n));
    return;
  }
  with_passes([&](auto passes) {
    passes.transpose(exec_, chunks_.count / chunks_.width, chunks_.width, chunks_.rows, b, stored);
  });
}

template <class Exec, class T>
T* DivideAndConquer<Exec, T>::solve(T* stored, T* spare) const {
  const bool is_natural = variant_.storage == Storage::column_wise;
  with_passes([&](auto passes) {
    using Passes = decltype(passes);
    for (const int direction : {1, -1}) {
      if (variant_.summation == Summation::kahan) {
        this->template sweep<Passes, KahanSum>(direction, stored);
      } else {
        this->template sweep<Passes, PlainSum>(direction, stored);
      }
    }
    if (is_natural) return;
    passes.transpose(exec_, chunks_.count / chunks_.width, chunks_.rows, chunks_.width, stored, spare);
  });
  return is_natural ? stored : spare;
}

#define PAPER_COMPILE_FOR(Exec)                 \
  template class DivideAndConquer<Exec, float>; \
  template class DivideAndConquer<Exec, double>;

PAPER_COMPILE_FOR(Kokkos::DefaultHostExecutionSpace)
TERCET_WITH_DEVICE(PAPER_COMPILE_FOR)

}  // namespace paper
