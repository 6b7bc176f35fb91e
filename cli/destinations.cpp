#include "destinations.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "bad_input.hpp"
#include "draft_file.hpp"

namespace cli {
namespace {

/// Whether `path` is the regular file `other`, or that open as `stream` if `other` is "-".
bool is_same_file(const std::string& path, const std::string& other, int stream) {
  struct stat a = {};
  struct stat b = {};
  return stat(path.c_str(), &a) == 0 && (other == "-" ? fstat(stream, &b) : stat(other.c_str(), &b)) == 0 &&
         S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

[[noreturn]] void refuse(const std::string& path, const std::string& other) {
  throw BadInput("cannot write " + path + ": it is " + other + "; choose another file");
}

}  // namespace

void check_destinations(const std::vector<std::optional<std::string>>& outputs,
                        const std::vector<std::optional<std::string>>& inputs) {
  std::vector<std::string> earlier;
  for (const std::optional<std::string>& output : outputs) {
    if (!output) continue;
    const std::string& path = *output;
    for (const std::optional<std::string>& input : inputs) {
      if (input && is_same_file(path, *input, STDIN_FILENO))
        refuse(path, *input == "-" ? "the file on standard input" : "the input " + *input);
    }
    if (is_same_file(path, "-", STDOUT_FILENO)) refuse(path, "where standard output goes");
    check_writable(path);
    for (const std::string& other : earlier) {
      if (is_same_file(path, other, STDOUT_FILENO) || follow_links(path) == follow_links(other))
        refuse(path, "also the output " + other);
    }
    earlier.push_back(path);
  }
}

}  // namespace cli
