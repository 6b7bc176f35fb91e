#include <tercet/detail/process.hpp>

#include <pthread.h>
#include <Kokkos_Core.hpp>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#include <atomic>
#include <stdexcept>
#include <string>

namespace tercet::detail {
namespace {

std::atomic<bool> forks_with_threads = false;
// Only a new child writes these, while it has one thread.
bool lost_threads = false;
bool inherited_kokkos = false;

void before_fork() {
#if __has_include(<sys/single_threaded.h>)
  forks_with_threads = __libc_single_threaded == 0;
#else
  forks_with_threads = true;
#endif
}

void in_child() {
  lost_threads = lost_threads || forks_with_threads;
  inherited_kokkos = Kokkos::is_initialized();
}

[[maybe_unused]] const int registration = pthread_atfork(before_fork, nullptr, in_child);

}  // namespace

bool has_lost_threads() { return lost_threads; }

bool has_inherited_kokkos() { return inherited_kokkos; }

void require_running_kokkos() {
  if (Kokkos::is_initialized()) return;
  throw std::runtime_error(
      "tercet: Kokkos is not running; call this between Kokkos::initialize and finalize");
}

void require_own_kokkos(const char* what) {
  if (inherited_kokkos)
    throw std::runtime_error(std::string("tercet: the child of a fork cannot use its parent's ") + what);
}

}  // namespace tercet::detail
