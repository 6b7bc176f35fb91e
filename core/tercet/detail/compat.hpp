/// \file
/// The only place that asks which version of Kokkos this is. It also says which back ends Kokkos has.
#pragma once

#include <tercet/detail/process.hpp>

#include <Kokkos_Core.hpp>

#include <type_traits>
#include <vector>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

#if KOKKOS_VERSION < 30400
#error "Tercet needs Kokkos 3.4 or later"
#endif

#if KOKKOS_VERSION < 40000 && \
    (defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL))
#error "Tercet needs Kokkos 4.0 or later on a GPU"
#endif

#ifdef KOKKOS_ENABLE_SERIAL
#define TERCET_WITH_SERIAL(apply) apply(Kokkos::Serial)
#else
#define TERCET_WITH_SERIAL(apply)
#endif

#if defined(KOKKOS_ENABLE_OPENMP) || defined(KOKKOS_ENABLE_THREADS) || defined(KOKKOS_ENABLE_HPX)
#define TERCET_WITH_THREADS(apply) apply(Kokkos::DefaultHostExecutionSpace)
#else
#define TERCET_WITH_THREADS(apply)
#endif

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define TERCET_WITH_DEVICE(apply) apply(Kokkos::DefaultExecutionSpace)
#else
#define TERCET_WITH_DEVICE(apply)
#endif

/// Keeps statements, given in a second pair of parentheses, out of the code for a GPU.
#if KOKKOS_VERSION >= 40000
#define TERCET_IF_ON_HOST(code) KOKKOS_IF_ON_HOST(code)
#else
#define TERCET_WITHOUT_PARENTHESES(...) __VA_ARGS__
#define TERCET_IF_ON_HOST(code) {TERCET_WITHOUT_PARENTHESES code}
#endif

namespace tercet::detail {

/// Whether the kernels of `Exec` run on the CPU.
template <class Exec>
inline constexpr bool is_host = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;

/// Whether `Exec` has finished each kernel when the launch returns, so that the caller may do its work.
template <class Exec>
inline constexpr bool is_blocking_host = is_host<Exec>;

#ifdef KOKKOS_ENABLE_HPX
template <>
inline constexpr bool is_blocking_host<Kokkos::Experimental::HPX> = false;
#endif

/// Waits for the one instance `exec`. A host space that blocks is not asked: it would wait for the kernels of
/// other threads, or for the one that this is called from.
template <class Exec>
void fence([[maybe_unused]] const Exec& exec, [[maybe_unused]] const char* label) {
  if constexpr (!is_blocking_host<Exec>) {
    require_own_kokkos("execution space");
#if KOKKOS_VERSION >= 30500
    exec.fence(label);
#else
    exec.fence();
#endif
  }
}

/// Host memory that the kernels of `Exec` can reach too.
template <class Exec, bool = is_host<Exec>>
struct SharedMemory {
  using memory_space = Kokkos::HostSpace;  // NOLINT(readability-identifier-naming): as Kokkos spells it.
};

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
template <class Exec>
struct SharedMemory<Exec, false> {
  using memory_space = Kokkos::SharedHostPinnedSpace;
};
#endif

/// `count` instances of a space. Those of a GPU run beside each other.
template <class Exec>
std::vector<Exec> instances_of(const Exec& exec, int count) {
#if KOKKOS_VERSION >= 40000
  if constexpr (!is_host<Exec>) {
    std::vector<int> weights(count, 1);  // Kokkos 4.0 takes no constant.
    return Kokkos::Experimental::partition_space(exec, weights);
  } else
#endif
  {
    return std::vector<Exec>(count, exec);
  }
}

/// Whether Kokkos has ended for good. An old one does not say, and may start again.
inline bool has_kokkos_ended() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;
#endif
}

/// Whether the caller is in an OpenMP region, even of one thread, where Kokkos must neither start nor end.
inline bool is_in_parallel_region() {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_get_level() > 0;
#else
  return false;
#endif
}

/// Whether the calling thread can launch a kernel on the host space `exec`, here and now.
template <class Exec>
bool can_launch(const Exec& /*exec*/) {
  return !is_in_parallel_region();
}

#ifdef KOKKOS_ENABLE_OPENMP
inline bool can_launch(const Kokkos::OpenMP& exec) {
#if KOKKOS_VERSION < 40000
  // Kokkos keeps to the calling thread in a region, but deals items to threads that OpenMP need not provide.
  return omp_get_dynamic() == 0 && omp_get_max_active_levels() > 0 &&
         omp_get_thread_limit() >= exec.concurrency();
#else
  // A region is for the instances of `partition_space`. The default one may be busy with the caller's kernel.
  return !is_in_parallel_region() ||
         (omp_get_level() == 1 && omp_get_max_active_levels() > 1 && exec != Kokkos::OpenMP());
#endif
}
#endif

#ifdef KOKKOS_ENABLE_THREADS
#if KOKKOS_VERSION < 40300
using ThreadPool = Kokkos::Impl::ThreadsExec;
#else
using ThreadPool = Kokkos::Impl::ThreadsInternal;
#endif

/// Only the thread that started Kokkos can, and Kokkos has no public way to say which that is.
inline bool can_launch(const Kokkos::Threads& /*exec*/) { return ThreadPool::is_process(); }
#endif

/// Whether the calling thread can free a View. From Kokkos 3.6 on, that fences every execution space: in the
/// child of a `fork` it may hang, and it breaks a kernel of the Threads back end that another thread runs.
inline bool can_free_views() {
#if KOKKOS_VERSION < 30600
  return true;
#elif defined(KOKKOS_ENABLE_THREADS)
  return !has_inherited_kokkos() && ThreadPool::is_process();
#else
  return !has_inherited_kokkos();
#endif
}

/// Lets a process exit while Kokkos is running. The Threads back end would crash as it frees its scratch, in
/// a static destructor, so that is kept from being freed.
inline void abandon_kokkos() {
#ifdef KOKKOS_ENABLE_THREADS
  using Record = Kokkos::Impl::SharedAllocationRecord<Kokkos::HostSpace, void>;
  if (void* scratch = ThreadPool::root_reduce_scratch()) Record::increment(Record::get_record(scratch));
#endif
}

}  // namespace tercet::detail
