// tercet_paper_study: measures what paper/README.md reports. options.cpp has the usage.
#include <exception>
#include <iostream>
#include <stdexcept>

#include "study.hpp"

namespace {

int measure(const paper::Options& options) {
  paper::Results results(options.out);
  results.describe(paper::machine_facts(options.commit));
  paper::Study(options, results).run();
  if (results.wrong_answers() == 0) return 0;
  std::cerr << "tercet_paper_study: " << results.wrong_answers() << " answers were wrong\n";
  return 1;
}

}  // namespace

int main(int argc, char** argv) try {
  paper::Options options;
  try {
    options = paper::parse_options({argv + 1, argv + argc}, paper::has_gpu);
  } catch (const std::invalid_argument& error) {
    std::cerr << "tercet_paper_study: " << error.what() << "; see --help\n";
    return 2;
  }
  if (options.help) {
    std::cout << paper::usage;
    return 0;
  }
  int no_arguments = 1;
  const Kokkos::ScopeGuard kokkos(no_arguments, argv);
  return measure(options);
} catch (const std::exception& error) {
  std::cerr << "tercet_paper_study: " << error.what() << '\n';
  return 1;
}
