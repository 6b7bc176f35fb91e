#include <tercet/detail/teams.hpp>

namespace tercet::detail {

struct EmptyKernel {
  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& /*team*/) const {}
};

template <class Device>
int device_team_limit(const Device& device) {
  return Kokkos::TeamPolicy<Device>(device, 1, 1).team_size_max(EmptyKernel{}, Kokkos::ParallelForTag());
}

#define TERCET_INSTANTIATE(Device) template int device_team_limit(const Device&);
TERCET_WITH_DEVICE(TERCET_INSTANTIATE)

}  // namespace tercet::detail
