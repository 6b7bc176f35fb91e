/// \file
/// Parts of the program whose cases are hard to reach from its command line.
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "draft_file.hpp"
#include "memory.hpp"
#include "plot/axis.hpp"
#include "plot/svg_text.hpp"
#include "program.hpp"
#include "progress_line.hpp"

namespace program {
namespace {

namespace plot = cli::plot;

std::string labels_of(const plot::Axis& axis) {
  std::string text;
  for (const plot::Tick& tick : axis.ticks)
    text += tick.label + (tick.exponent.empty() ? "" : '^' + tick.exponent) + ' ';
  return text;
}

TEST(CliAxis, TicksAreRound) {
  EXPECT_EQ(labels_of(plot::linear_axis(0, 0.3, 3)), "0.0 0.1 0.2 0.3 ");
  EXPECT_EQ(labels_of(plot::linear_axis(-230, 520, 4)), "−200 0 200 400 ");
  EXPECT_EQ(labels_of(plot::linear_axis(1000, 1000.001, 2)), "1000.0000 1000.0005 1000.0010 ");
  EXPECT_EQ(labels_of(plot::linear_axis(0, 1.6e-9, 4)), "0 5×10^−10 1×10^−9 1.5×10^−9 ");
  EXPECT_EQ(labels_of(plot::logarithmic_axis_around(3e-9, 2e-7, 4)), "10^−9 10^−8 10^−7 10^−6 ");
  EXPECT_EQ(labels_of(plot::logarithmic_axis_around(2, 5e8, 4)), "10^0 10^3 10^6 10^9 ");
}

TEST(CliAxis, AnyRangeHasTicksAndHoldsItsValues) {
  constexpr double largest = std::numeric_limits<double>::max();
  const std::vector<std::pair<double, double>> ranges{
      {0, 0},      {-3, -3},    {1, 1 + 3e-16},      {1, 1 + 1e-12},
      {0, 5e-324}, {0, 1e-310}, {-largest, largest}, {largest, largest}};
  for (const auto& [least, greatest] : ranges) {
    const plot::Axis axis = plot::linear_axis_around(least, greatest, 8);
    EXPECT_TRUE(axis.low <= least && greatest <= axis.high && axis.low < axis.high)
        << least << ' ' << greatest;
    ASSERT_GE(axis.ticks.size(), 2U) << least << ' ' << greatest;
    EXPECT_LE(axis.ticks.size(), 9U) << least << ' ' << greatest;
    EXPECT_GT(axis.fraction(axis.ticks.back().value) - axis.fraction(axis.ticks.front().value), 0.3)
        << greatest;
  }
}

TEST(CliSvgText, AnyBytesBecomeXml) {
  EXPECT_EQ(plot::escaped("a<b>&c\t\x1B é€😀"), "a&lt;b&gt;&amp;c   é€😀");
  // A stray byte, a long form, a surrogate, U+FFFF, one beyond Unicode, and one cut short.
  for (const std::string bytes :
       {"\x80", "\xC0\xBC", "\xED\xA0\x80", "\xEF\xBF\xBF", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    std::string expected;
    for (std::size_t k = 0; k < bytes.size(); ++k) expected += "\uFFFD";
    EXPECT_EQ(plot::escaped(bytes), expected);
  }
}

TEST(CliSvgText, LongTextIsCutBetweenCharacters) {
  EXPECT_EQ(plot::escaped("é<é", 3), "é&lt;é");
  EXPECT_EQ(plot::escaped("é<éé", 3), "é&lt;…");
}

class CliMemory : public Cli {
 protected:
  void put(const std::string& name, const std::string& text) const {
    fs::create_directories(path(name).parent_path());
    write(name, text);
  }

  [[nodiscard]] double available() const { return cli::available_memory(path(".")); }
};

TEST_F(CliMemory, IsTheLeastThatTheMachineAndTheGroupsLeave) {
  put("proc/meminfo", "MemTotal: 900 kB\nMemFree: 10 kB\nMemAvailable: 100 kB\n");
  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_EQ(available(), 102400);
  put("sys/fs/cgroup/job/memory.max", "50000\n");
  put("sys/fs/cgroup/job/memory.current", "30000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 18000\ninactive_file 7000\nactive_file 5000\n");
  EXPECT_EQ(available(), 32000);
}

// A container has its own group at the root, under the name that the host knows.
TEST_F(CliMemory, ReadsTheFirstVersionOfGroups) {
  put("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/abc\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "50000\n");
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", "30000\n");
  put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 7000\n");
  EXPECT_EQ(available(), 27000);
}

TEST_F(CliMemory, ObeysTheLimitOnAddressSpace) {
  put("proc/self/status", "VmPeak: 9 kB\nVmSize: 2 kB\n");
  rlimit old{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &old), 0);
  const rlimit lower{std::min(old.rlim_cur, rlim_t{1} << 50U), old.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &lower), 0);
  EXPECT_EQ(available(), static_cast<double>(lower.rlim_cur - 2048));
  setrlimit(RLIMIT_AS, &old);
}

using CliDraftDeathTest = Cli;

TEST_F(CliDraftDeathTest, ASignalLeavesTheOldFileAndNoDraft) {
  write("u.csv", "old");
  const cli::Writer interrupted = [](std::ostream& out) {
    out << "new" << std::flush;
    static_cast<void>(std::raise(SIGTERM));
  };
  EXPECT_EXIT(cli::DraftFile(path("u.csv"), interrupted).commit(), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(read("u.csv"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(path(".")), {}), 1);
}

/// While it lasts, standard error is `to`, and what goes there can be read at `from`.
class Redirection {
 public:
  Redirection(int from, int to) : from_(from) {
    dup2(to, STDERR_FILENO);
    close(to);
  }
  Redirection(const Redirection&) = delete;
  Redirection(Redirection&&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  Redirection& operator=(Redirection&&) = delete;
  ~Redirection() {
    dup2(saved_, STDERR_FILENO);
    close(saved_);
    close(from_);
  }

  /// Until `end` has come, or nothing for so many `milliseconds`.
  [[nodiscard]] std::string read_until(const std::string& end, int milliseconds) const {
    std::string text;
    pollfd waiting{from_, POLLIN, 0};
    char byte = 0;
    while (!contains(text, end) && poll(&waiting, 1, milliseconds) > 0 && ::read(from_, &byte, 1) == 1)
      text += byte;
    return text;
  }

 private:
  int from_;
  int saved_ = dup(STDERR_FILENO);
};

TEST(CliProgress, ShowsOnATerminalAndIsErased) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  std::array<char, 64> name{};
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0 ||
      ptsname_r(terminal, name.data(), name.size()) != 0)
    GTEST_SKIP() << "this machine has no terminals";
  const int device = open(name.data(), O_WRONLY | O_NOCTTY);
  if (device < 0) FAIL() << "cannot open " << name.data();
  const Redirection screen(terminal, device);
  cli::ProgressLine progress("starting");
  progress.set("solving");
  const std::string shown = screen.read_until("solving", 60'000);
  EXPECT_TRUE(contains(shown, "\rtercet: ") && contains(shown, " s, solving")) << shown;
  progress.close();
  const std::string blank = '\r' + std::string(std::string("tercet: 0.5 s, solving").size(), ' ');
  EXPECT_TRUE(contains(screen.read_until(blank, 60'000), blank));
}

TEST(CliProgress, ShowsNothingElsewhere) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Redirection log(ends[0], ends[1]);
  const cli::ProgressLine progress("solving");
  EXPECT_EQ(log.read_until("solving", 800), "");
}

}  // namespace
}  // namespace program
