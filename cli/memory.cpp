#include "memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <fstream>
#include <limits>
#include <optional>

#include "bad_input.hpp"
#include "phrases.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();
constexpr double kibibyte = 1024;

/// The number after the word `key` in `file`, or with no key the one that starts it.
std::optional<double> number_in(const fs::path& file, const std::string& key = "") {
  std::ifstream in(file);
  std::string word;
  while (in && word != key) in >> word;
  double number = 0;
  return in >> number ? std::optional(number) : std::nullopt;
}

/// Where a version of control groups keeps its figures.
struct Layout {
  const char* mark;  ///< What stands before the group in /proc/self/cgroup.
  const char* folder;
  const char* limit;
  const char* usage;
  const char* statistics_prefix;
};

constexpr std::array<Layout, 2> layouts{
    {{"0::/", "sys/fs/cgroup", "memory.max", "memory.current", ""},
     {":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}}};

/// Cached files count as used, but give way.
double left_in_group(const fs::path& folder, const Layout& layout) {
  const auto cached = [&](const std::string& list) {
    return number_in(folder / "memory.stat", layout.statistics_prefix + list).value_or(0);
  };
  const double used =
      number_in(folder / layout.usage).value_or(0) - cached("active_file") - cached("inactive_file");
  return number_in(folder / layout.limit).value_or(unlimited) - std::max(used, 0.0);
}

/// The limit of every group above this one holds too.
double left_in_groups(const fs::path& root) {
  double left = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const Layout& layout : layouts) {
      const std::size_t mark = line.find(layout.mark);
      if (mark == std::string::npos) continue;
      fs::path folder = root / layout.folder;
      left = std::min(left, left_in_group(folder, layout));
      for (const fs::path& part : fs::path(line.substr(line.find('/', mark) + 1)))
        left = std::min(left, left_in_group(folder /= part, layout));
    }
  }
  return left;
}

template <class Resource>
double left_under_limit(const fs::path& root, Resource resource, const char* usage) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur) -
         kibibyte * number_in(root / "proc/self/status", usage).value_or(0);
}

std::string size_of(double bytes, int digits) {
  constexpr std::array units{" bytes", " kB", " MB", " GB", " TB", " PB", " EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return roughly(bytes, digits) + units.at(unit);
}

}  // namespace

double available_memory(const fs::path& root) {
  const double least = std::min(
      {kibibyte * number_in(root / "proc/meminfo", "MemAvailable:").value_or(unlimited), left_in_groups(root),
       left_under_limit(root, RLIMIT_AS, "VmSize:"), left_under_limit(root, RLIMIT_DATA, "VmData:")});
  return std::max(least, 0.0);
}

void require_memory(const std::string& subject, double needed, double available, const std::string& kind) {
  if (needed <= available) return;
  const int digits = size_of(needed, 3) == size_of(available, 3) ? 6 : 3;
  throw BadInput(subject + " would take about " + size_of(needed, digits) + " of " + kind + ", but only " +
                 size_of(available, digits) + " is available");
}

}  // namespace cli
