/// \file
/// The sequential algorithm. The paper's matrix is L Lᵀ, where L has ones on its diagonal and minus ones
/// below it, so a solve is y[i] = d[i] + y[i-1] and then x[i] = y[i] + x[i+1].
#pragma once

#include "steps.hpp"
#include "variant.hpp"

namespace paper {

inline constexpr int sequential_words_per_row = 4;

/// Overwrites the right side `x`, of `n` rows in host memory, with the solution, on the calling thread.
template <class T>
void solve_sequentially(T* x, Index n, Summation summation) {
  for (const int direction : {1, -1}) {
    if (summation == Summation::kahan) {
      running_sum<KahanSum>(x, n, direction);
    } else {
      running_sum<PlainSum>(x, n, direction);
    }
  }
}

}  // namespace paper
