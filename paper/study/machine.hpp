/// \file
/// The spaces of this build, and the hardware and versions that a result depends on.
#pragma once

#include <tercet/detail/compat.hpp>

#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "host_peers.hpp"

namespace paper {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;
inline constexpr bool has_gpu = !tercet::detail::is_host<Device>;

inline std::string cpu_model() {
  std::ifstream in("/proc/cpuinfo");
  for (std::string line; std::getline(in, line);) {
    const std::size_t colon = line.find(": ");
    if (line.substr(0, 10) == "model name" && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown";
}

inline std::vector<std::pair<std::string, std::string>> machine_facts(const std::string& commit) {
  using std::to_string;
  std::string gpu = has_gpu ? Device::name() : "none";
  std::string cuda = "none";
#ifdef KOKKOS_ENABLE_CUDA
  cudaDeviceProp properties{};
  if (cudaGetDeviceProperties(&properties, Device().cuda_device()) == cudaSuccess) gpu = properties.name;
  cuda = to_string(CUDART_VERSION / 1000) + "." + to_string(CUDART_VERSION % 1000 / 10);
#endif
  return {{"cpu", cpu_model()}, {"host_space", Host::name()}, {"threads", to_string(Host().concurrency())},
          {"gpu", gpu},         {"compiler", PAPER_COMPILER}, {"kokkos", PAPER_KOKKOS},
          {"cuda", cuda},       {"eigen", eigen_version()},   {"lapack", lapack_version()},
          {"commit", commit}};
}

}  // namespace paper
