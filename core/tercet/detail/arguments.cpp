#include <tercet/detail/arguments.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <string>

namespace tercet::detail {

void require_same_length(const char* call, const char* first, Index first_length, const char* second,
                         Index second_length) {
  if (first_length == second_length) return;
  throw std::invalid_argument(std::string(call) + ": " + first + " has length " +
                              std::to_string(first_length) + " but " + second + " has length " +
                              std::to_string(second_length));
}

void require_same_or_disjoint(const char* call, const Footprint& input, const Footprint& output) {
  if (input.length == 0 || output.length == 0) return;
  const auto offset = static_cast<Index>(reinterpret_cast<std::uintptr_t>(output.start) -
                                         reinterpret_cast<std::uintptr_t>(input.start));
  if (offset == 0 && (input.step == output.step || input.length == 1)) return;

  const auto span = [](const Footprint& line) { return ((line.length - 1) * line.step) + line.element; };
  if (offset >= span(input) || -offset >= span(output)) return;

  // Columns of one matrix interleave without touching.
  const Index period = std::max<Index>(std::gcd(input.step, output.step), 1);
  const Index phase = ((offset % period) + period) % period;
  if (phase >= input.element && phase + output.element <= period) return;

  throw std::invalid_argument(std::string(call) + ": input and output overlap without being the same View (" +
                              std::to_string(offset) + " bytes apart, with steps of " +
                              std::to_string(input.step) + " and " + std::to_string(output.step) + " bytes)");
}

}  // namespace tercet::detail
