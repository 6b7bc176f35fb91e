#include "draft_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "bad_input.hpp"

namespace cli {
namespace {

/// The names of the drafts that exist, or null.
std::array<std::atomic<const char*>, 2> drafts{};

void replace_draft(const char* from, const char* to) {
  for (std::atomic<const char*>& draft : drafts) {
    const char* expected = from;
    if (draft.compare_exchange_strong(expected, to)) return;
  }
}

void remove_drafts_and_end(int number) {
  for (const std::atomic<const char*>& draft : drafts) {
    if (const char* name = draft.load()) unlink(name);
  }
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

void catch_signals() {
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    // One that was ignored, as under nohup, stays so.
    if (std::signal(number, remove_drafts_and_end) == SIG_IGN)
      static_cast<void>(std::signal(number, SIG_IGN));
  }
}

/// Waits until the file is on the disk, so that a crash cannot leave part of it under its final name.
bool flush_to_disk(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool flushed = fsync(file) == 0 || errno == EINVAL;  // Some file systems have no such wait.
  close(file);
  return flushed;
}

[[noreturn]] void refuse(const std::string& path, int error) {
  throw BadInput("cannot write " + path + ": " + std::generic_category().message(error));
}

}  // namespace

DraftFile::DraftFile(std::string path)
    : path_(std::move(path)), draft_(path_ + ".part" + std::to_string(getpid())) {
  replace_draft(nullptr, draft_.c_str());
  catch_signals();
}

// Since it delegates, the destructor runs if it throws.
DraftFile::DraftFile(std::string path, const Writer& write) : DraftFile(std::move(path)) {
  std::error_code is_absent;
  if (std::filesystem::is_directory(path_, is_absent)) refuse(path_, EISDIR);
  std::ofstream out(draft_, std::ios::binary);
  if (!out) refuse(path_, errno);
  write(out);
  out.close();
  if (!out || !flush_to_disk(draft_)) refuse(path_, errno);
}

DraftFile::~DraftFile() {
  unlink(draft_.c_str());
  replace_draft(draft_.c_str(), nullptr);
}

void DraftFile::commit() const {
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) refuse(path_, errno);
}

void check_writable(const std::string& path) {
  const DraftFile empty(path, [](std::ostream& /*out*/) {});
}

}  // namespace cli
