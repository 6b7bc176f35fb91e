/// \file
/// The command line of tercet_paper_study.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace paper {

extern const char* const usage;

struct Options {
  std::filesystem::path out;
  std::vector<int> sizes{15, 16, 18, 20, 22, 24, 26, 28};  ///< log2 of the rows, ascending.
  std::vector<int> chunks;  ///< log2 of the chunk counts for both problems. Empty for the usual sweep.
  bool host = true;
  bool device = true;
  bool hybrid = true;
  int repeats = 1;
  double memory_bytes = 0;  ///< 0 stands for what is available.
  std::string commit = "unknown";
  bool help = false;
};

/// Throws std::invalid_argument for what `usage` does not allow, and for a space that needs a missing GPU.
Options parse_options(const std::vector<std::string>& arguments, bool has_gpu);

}  // namespace paper
