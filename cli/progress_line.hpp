#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace cli {

/// A line on standard error that says what is being done and for how long. It appears only on a terminal and
/// after half a second, and is erased with this object. Nothing else may write to the terminal meanwhile.
class ProgressLine {
 public:
  explicit ProgressLine(std::string text);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine(ProgressLine&&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ProgressLine& operator=(ProgressLine&&) = delete;
  ~ProgressLine() { close(); }

  /// It is cheap: the text is shown at the next tick.
  void set(std::string text);

  /// Erases the line for good.
  void close();

 private:
  void tick();

  std::mutex mutex_;
  std::condition_variable closing_;
  std::string text_;
  bool is_closed_ = false;
  std::thread ticker_;  // Its own, since one kernel may run for seconds.
};

}  // namespace cli
