#include "progress_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <utility>

namespace cli {
namespace {

using namespace std::chrono_literals;

/// A line that wraps could not be overwritten.
std::size_t usable_width() {
  winsize window{};
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  return (is_known ? window.ws_col : 80) - 1;
}

/// Not through std::cerr, which belongs to the main thread. Every terminal knows a carriage return.
void overwrite(const std::string& line) {
  const std::string bytes = '\r' + line + '\r';
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, bytes.data(), bytes.size());
}

}  // namespace

ProgressLine::ProgressLine(std::string text) : text_(std::move(text)) {
  if (isatty(STDERR_FILENO) != 0) ticker_ = std::thread([this] { tick(); });
}

void ProgressLine::set(std::string text) {
  const std::scoped_lock lock(mutex_);
  text_ = std::move(text);
}

void ProgressLine::close() {
  if (!ticker_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
  }
  closing_.notify_one();
  ticker_.join();
}

void ProgressLine::tick() {
  const auto start = std::chrono::steady_clock::now();
  std::size_t shown = 0;
  std::unique_lock lock(mutex_);
  while (!closing_.wait_for(lock, shown == 0 ? 500ms : 100ms, [this] { return is_closed_; })) {
    const auto tenths = (std::chrono::steady_clock::now() - start) / 100ms;
    std::string line =
        "tercet: " + std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + " s, " + text_;
    shown = std::min(std::max(shown, line.size()), usable_width());
    line.resize(shown, ' ');
    overwrite(line);
  }
  if (shown > 0) overwrite(std::string(shown, ' '));
}

}  // namespace cli
