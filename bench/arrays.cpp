#include "arrays.hpp"

#include <unistd.h>

#include <cstdint>
#include <map>
#include <sstream>

#include "problems.hpp"
#include "settings.hpp"
#include "unfit.hpp"

namespace bench {
namespace {

constexpr double gibibyte = 0x1p30;
constexpr std::size_t page = 4096;
constexpr Index most_for_one_thread = Index{1} << 16;

double usual_block_bytes(const Host& /*space*/) {
  return 0.5 * static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

#ifdef KOKKOS_ENABLE_CUDA
double usual_block_bytes(const Kokkos::Cuda& /*space*/) {
  std::size_t idle = 0;
  std::size_t total = 0;
  if (cudaMemGetInfo(&idle, &total) != cudaSuccess) throw std::runtime_error("cudaMemGetInfo failed");
  return 0.7 * static_cast<double>(idle);
}
#endif

/// Gives out the first gap that is large enough, so that the host maps only the pages that a case needs.
template <class Space>
class Block {
 public:
  Block()
      : size_(static_cast<std::size_t>(gibibyte *
                                       setting("TERCET_BENCH_GIB", usual_block_bytes(Space()) / gibibyte))),
        start_(static_cast<char*>(Kokkos::kokkos_malloc<Memory>("bench::block", size_ + page))) {
    Kokkos::push_finalize_hook([start = start_] { Kokkos::kokkos_free<Memory>(start); });
    start_ += (page - reinterpret_cast<std::uintptr_t>(start_) % page) % page;
  }

  std::shared_ptr<char> take(std::size_t count) {
    const std::size_t size = (count / page + 1) * page;
    std::size_t place = 0;
    for (const auto& [begin, end] : taken_) {
      if (begin - place >= size) break;
      place = end;
    }
    if (place > size_ || size > size_ - place) {
      std::ostringstream reason;
      reason.precision(3);
      reason << "needs more memory than the " << static_cast<double>(size_) / gibibyte
             << " GiB of TERCET_BENCH_GIB";
      throw Unfit(reason.str());
    }
    taken_[place] = place + size;
    return {start_ + place, [this, place](char* /*start*/) { taken_.erase(place); }};
  }

 private:
  using Memory = typename Space::memory_space;

  std::size_t size_;
  char* start_;
  std::map<std::size_t, std::size_t> taken_;  ///< The end of each part, by its beginning.
};

template <class Part>
struct Noise {
  Part* values;
  double low;
  double high;
  Index seed;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const auto bits = static_cast<std::int64_t>(mix(static_cast<std::uint64_t>((seed << 40U) + i)) >> 11U);
    values[i] = static_cast<Part>(low + (high - low) * 0x1p-53 * static_cast<double>(bits));
  }
};

template <class Part>
struct Copies {
  const Part* from;
  Part* to;
  Index pitch;
  int count;

  KOKKOS_FUNCTION void operator()(Index i) const {
    for (int k = 0; k < count; ++k) to[k * pitch + i] = from[i];
  }
};

template <class Space, class Body>
void for_all(const char* label, Index count, const Body& body) {
  if (is_host<Space> && count <= most_for_one_thread) {
    for (Index i = 0; i < count; ++i) body(i);
  } else {
    Kokkos::parallel_for(label, paper::all_rows(Space(), count), body);
  }
}

}  // namespace

template <class Space>
std::shared_ptr<char> take_bytes(std::size_t count) {
  static Block<Space> block;
  return block.take(count);
}

template <class Space, class Scalar>
void Fill<Space, Scalar>::noise(Scalar* values, Index count, double low, double high, Index seed) {
  using Part = Real<Scalar>;
  for_all<Space>("bench::noise", count * parts_in<Scalar>,
                 Noise<Part>{reinterpret_cast<Part*>(values), low, high, seed});
}

template <class Space, class Scalar>
void Fill<Space, Scalar>::copies(const Scalar* from, Scalar* to, Index count, int copies) {
  using Part = Real<Scalar>;
  for_all<Space>("bench::copies", count * parts_in<Scalar>,
                 Copies<Part>{reinterpret_cast<const Part*>(from), reinterpret_cast<Part*>(to),
                              pitch_of(count) * parts_in<Scalar>, copies});
}

template std::shared_ptr<char> take_bytes<Host>(std::size_t);
#ifdef KOKKOS_ENABLE_CUDA
template std::shared_ptr<char> take_bytes<Kokkos::Cuda>(std::size_t);
#endif

#define BENCH_INSTANTIATE(Space, Scalar) template struct Fill<Space, Scalar>;
BENCH_INSTANTIATE_ALL

}  // namespace bench
