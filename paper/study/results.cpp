#include "results.hpp"

#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace paper {
namespace {

std::string cell(const std::string& text) {
  if (text.find_first_of(",\"\n") == std::string::npos) return text;
  std::ostringstream out;
  out << std::quoted(text, '"', '"');
  return out.str();
}

std::string unless_zero(tercet::Index value) { return value == 0 ? "" : std::to_string(value); }

void flush(std::ofstream& file, const std::filesystem::path& path) {
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

}  // namespace

Results::Results(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::filesystem::create_directories(folder_);
  file_.open(folder_ / "results.csv");
  file_
      << "space,problem,precision,log2_rows,method,chunks,words_per_row,repeats,seconds,error,status,note\n";
  flush(file_, folder_ / "results.csv");
}

void Results::describe(const std::vector<std::pair<std::string, std::string>>& facts) const {
  std::ofstream file(folder_ / "machine.csv");
  file << "key,value\n";
  for (const auto& [key, value] : facts) {
    file << key << ',' << cell(value) << '\n';
    std::cerr << key << ": " << value << '\n';
  }
  flush(file, folder_ / "machine.csv");
}

void Results::announce(const Case& what) const { say(what, ""); }

void Results::add(const Case& what, const Method& method, Timing timing, double error,
                  const std::string& note) {
  const bool is_wrong = std::isfinite(method.tolerance) && (std::isnan(error) || error > method.tolerance);
  std::ostringstream out;
  out << method.name << ',' << unless_zero(method.chunks) << ',' << unless_zero(method.words_per_row) << ','
      << timing.repeats << ',' << timing.seconds << ',';
  if (std::isnan(error) || error >= 0) out << error;
  out << ',' << (is_wrong ? "wrong" : "ok") << ',' << cell(note);
  write(what, out.str());
  if (!is_wrong) return;
  ++wrong_answers_;
  say(what, ": WRONG ANSWER from " + method.name);
}

void Results::skip(const Case& what, const std::string& method, const std::string& reason) {
  write(what, method + ",,,,,,skipped," + cell(reason));
  say(what, ": skipped " + method + ": " + reason);
}

void Results::say(const Case& what, const std::string& text) const {
  const auto elapsed =
      std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start_);
  std::cerr << '[' << std::setw(4) << elapsed.count() << " s] 2^" << what.log2_rows << " rows";
  if (!what.problem.empty()) std::cerr << ", " << what.problem << ", " << what.precision;
  std::cerr << ", " << what.space << text << '\n';
}

void Results::write(const Case& what, const std::string& rest) {
  file_ << what.space << ',' << what.problem << ',' << what.precision << ',' << what.log2_rows << ',' << rest
        << '\n';
  flush(file_, folder_ / "results.csv");
}

}  // namespace paper
