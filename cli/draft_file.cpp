#include "draft_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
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

/// Such as a FIFO or a device.
bool is_stream(const std::string& path) {
  std::error_code is_absent;
  return std::filesystem::is_other(path, is_absent);
}

/// Writes `file`, which messages call `path`.
void write_file(const std::string& file, const std::string& path, const Writer& write) {
  std::ofstream out(file, std::ios::binary);
  if (!out) refuse(path, errno);
  write(out);
  out.close();
  if (!out) refuse(path, errno);
}

}  // namespace

std::string follow_links(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  // That leaves a link to a file that does not exist yet.
  for (int links = 0; !error && fs::is_symlink(fs::symlink_status(target)); ++links) {
    if (links == 40) refuse(path, ELOOP);
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target), error);
  }
  if (error) refuse(path, error.value());
  return target;
}

DraftFile::DraftFile(std::string path) : path_(std::move(path)) { catch_signals(); }

// Since it delegates, the destructor runs if it throws.
DraftFile::DraftFile(std::string path, const Writer& write) : DraftFile(std::move(path)) {
  if (is_stream(path_)) {
    write_file(path_, path_, write);
    return;
  }
  create();
  write_file(draft_, path_, write);
  if (!flush_to_disk(draft_)) refuse(path_, errno);
}

void DraftFile::create() {
  target_ = follow_links(path_);
  struct stat old = {};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (exists && S_ISDIR(old.st_mode)) refuse(path_, EISDIR);
  if (exists && access(target_.c_str(), W_OK) != 0) refuse(path_, errno);

  const std::string name = target_ + ".part" + std::to_string(std::random_device()());
  const int file = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
  if (file < 0) refuse(path_, errno);
  draft_ = name;
  replace_draft(nullptr, draft_.c_str());
  is_copied_ = exists && (old.st_nlink > 1 || fchown(file, old.st_uid, old.st_gid) != 0 ||
                          fchmod(file, old.st_mode & ~S_IFMT) != 0);
  close(file);
}

DraftFile::~DraftFile() {
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  replace_draft(draft_.c_str(), nullptr);
}

void DraftFile::commit() const {
  if (is_copied_) {
    std::ifstream draft(draft_, std::ios::binary);
    write_file(target_, path_, [&](std::ostream& out) {
      out << draft.rdbuf();
      if (draft.peek() != EOF) out.setstate(std::ios::badbit);
    });
  } else if (!draft_.empty() && std::rename(draft_.c_str(), target_.c_str()) != 0) {
    refuse(path_, errno);
  }
}

void check_writable(const std::string& path) {
  // To open a FIFO would end the wait of its reader.
  if (is_stream(path)) return;
  const DraftFile empty(path, [](std::ostream& /*out*/) {});
}

}  // namespace cli
