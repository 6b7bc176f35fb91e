#pragma once

#include <tercet/detail/scratch.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace tercet::detail {

/// `Scratch` that only grows, for a call that goes round many times.
template <class Place>
class Room {
 public:
  /// Room for `count` values. If that is more than there was, the earlier ones are gone.
  template <class T, class Exec>
  T* reserve(const char* label, const Exec& exec, Index count) {
    if (!scratch_ || bytes_ < count * sizeof(T)) {
      bytes_ = std::max(count * sizeof(T), bytes_ + (bytes_ / 2));
      scratch_.emplace(label, exec, bytes_);
    }
    return scratch_->template data<T>();
  }

 private:
  std::optional<Scratch<Place>> scratch_;
  std::size_t bytes_ = 0;
};

}  // namespace tercet::detail
