#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "outcome.hpp"
#include "rank/read_cases.hpp"

namespace cli {

enum class Loss : std::uint8_t { absolute, squared };

struct Ranking {
  Outcome outcome;                    ///< A failure if no score is finite.
  std::vector<long double> scores;    ///< From the best down, with room for squares. +infinity if not finite.
  std::vector<std::size_t> formulas;  ///< Whose they are, from 0. Of equals, the earlier is first.
};

/// The `top` best formulas, or all if there are fewer. Starts and stops Kokkos.
Ranking score_formulas(const Cases& cases, Loss loss, std::size_t top, Space space);

}  // namespace cli
