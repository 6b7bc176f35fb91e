#include <tercet/detail/cpu/widest.hpp>
#include <tercet/detail/top_k/vectors.hpp>

#include <cstdint>

namespace tercet::detail::top {

template <class Key>
const Vectors<Key>& best_vectors() {
  static const auto vectors = cpu::pick_widest([](auto bytes) { return vectors_of_width<Key, bytes>(); },
                                               cpu::UnknownName::is_baseline);
  return vectors;
}

template const Vectors<std::int32_t>& best_vectors();
template const Vectors<std::int64_t>& best_vectors();

}  // namespace tercet::detail::top
