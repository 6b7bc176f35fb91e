/// \file
/// Files that appear whole or not at all.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace cli {

using Writer = std::function<void(std::ostream&)>;

/// The next contents of a file, under another name beside it. Unless it is committed it is removed, also when
/// a signal ends the program. Two may exist at a time. Links are followed, and the file keeps its mode, its
/// owner and its other names. A FIFO or a device gets no draft, and is written at once.
class DraftFile {
 public:
  /// Writes the draft, and waits for the disk. Throws BadInput if it cannot, or if `path` is a folder.
  DraftFile(std::string path, const Writer& write);
  DraftFile(const DraftFile&) = delete;
  DraftFile(DraftFile&&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  DraftFile& operator=(DraftFile&&) = delete;
  ~DraftFile();

  /// Puts it in the place of `path`. Throws BadInput if it cannot.
  void commit() const;

 private:
  explicit DraftFile(std::string path);
  void create();

  std::string path_;
  std::string target_;      ///< Where `path_` leads.
  std::string draft_;       ///< Empty until it exists.
  bool is_copied_ = false;  ///< Whether the file must be overwritten, since a new one could not stand for it.
};

/// The absolute path that `path` leads to, whether or not there is a file yet. Throws BadInput.
std::string follow_links(const std::string& path);

/// Throws BadInput if `path` could not be written now. Leaves it as it is.
void check_writable(const std::string& path);

}  // namespace cli
