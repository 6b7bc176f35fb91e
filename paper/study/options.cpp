#include "options.hpp"

#include <charconv>
#include <cstddef>
#include <set>
#include <sstream>
#include <stdexcept>

namespace paper {

const char* const usage = R"(Usage: tercet_paper_study --out DIR [OPTION]...
Measures the paper's algorithms, Tercet and its peers on the problems P1 and P2.
Writes DIR/results.csv, a row at a time, and DIR/machine.csv. paper/draw.py draws them.

  --sizes K,...    log2 of the rows, each from 10 to 30 (default 15,16,18,20,22,24,26,28)
  --quick          the same as --sizes 15,16,18,20,22
  --chunks K,...   log2 of the chunk counts for P1 and P2, each from 5 to 24
                   (default: a sweep for P1, and the square root of the rows for P2)
  --spaces S,...   of host, device and hybrid (default: all that the build has)
  --repeats N      time every solve at least N times (default 1; quick solves get up to 15)
  --memory MIB     skip the sizes that need more host memory (default: what is available)
  --commit TEXT    the version of the source, for machine.csv
  --help           print this

Exit status: 0 done, 1 a wrong answer or another failure, 2 bad arguments.
)";

namespace {

int whole_number(const std::string& option, const std::string& text, int least, int most) {
  int value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || value < least || value > most) {
    throw std::invalid_argument(option + " expects a whole number from " + std::to_string(least) + " to " +
                                std::to_string(most) + ", not '" + text + "'");
  }
  return value;
}

std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream in(list + ",");
  for (std::string item; std::getline(in, item, ',');) items.push_back(item);
  return items;
}

std::vector<int> ascending_numbers(const std::string& option, const std::string& list, int least, int most) {
  std::set<int> numbers;
  for (const std::string& item : items_of(list)) numbers.insert(whole_number(option, item, least, most));
  return {numbers.begin(), numbers.end()};
}

void choose_spaces(const std::string& list, bool has_gpu, Options& options) {
  options.host = options.device = options.hybrid = false;
  for (const std::string& space : items_of(list)) {
    if (space == "host") {
      options.host = true;
    } else if (space != "device" && space != "hybrid") {
      throw std::invalid_argument("--spaces expects host, device or hybrid, not '" + space + "'");
    } else if (has_gpu) {
      (space == "device" ? options.device : options.hybrid) = true;
    } else {
      throw std::invalid_argument("--spaces " + space + " needs a Kokkos that was built for a GPU");
    }
  }
}

}  // namespace

Options parse_options(const std::vector<std::string>& arguments, bool has_gpu) {
  Options options;
  options.device = options.hybrid = has_gpu;
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const std::string& option = arguments[k];
    const auto value = [&] {
      ++k;
      if (k == arguments.size() || arguments[k].empty())
        throw std::invalid_argument(option + " needs a value");
      return arguments[k];
    };
    if (option == "--help") {
      options.help = true;
    } else if (option == "--quick") {
      options.sizes = {15, 16, 18, 20, 22};
    } else if (option == "--out") {
      options.out = value();
    } else if (option == "--sizes") {
      options.sizes = ascending_numbers(option, value(), 10, 30);
    } else if (option == "--chunks") {
      options.chunks = ascending_numbers(option, value(), 5, 24);
    } else if (option == "--spaces") {
      choose_spaces(value(), has_gpu, options);
    } else if (option == "--repeats") {
      options.repeats = whole_number(option, value(), 1, 1000);
    } else if (option == "--memory") {
      options.memory_bytes = 0x1p20 * whole_number(option, value(), 1, 1 << 30);
    } else if (option == "--commit") {
      options.commit = value();
    } else {
      throw std::invalid_argument("unknown argument '" + option + "'");
    }
  }
  if (options.out.empty() && !options.help) throw std::invalid_argument("--out is required");
  return options;
}

}  // namespace paper
