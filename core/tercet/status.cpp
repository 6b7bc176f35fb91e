#include <tercet/status.hpp>

#include <string>

namespace tercet {
namespace {

struct Wording {
  const char* name;
  const char* phrase;
};

Wording wording(Cause cause) {
  switch (cause) {
    case Cause::ok:
      return {"ok", "solved"};
    case Cause::singular:
      return {"singular", "the matrix is singular to working precision"};
    case Cause::not_dominant:
      return {"not_dominant", "the matrix is not diagonally dominant"};
    case Cause::non_finite_matrix:
      return {"non_finite_matrix", "the matrix has an entry that is not finite in this precision"};
    case Cause::non_finite_solution:
      return {"non_finite_solution", "the right side is not finite, or the solution overflows"};
  }
  return {"unknown", "unknown cause"};
}

}  // namespace

const char* to_string(Cause cause) { return wording(cause).name; }

std::string to_string(const Status& status) {
  std::string text = wording(status.cause).phrase;
  if (status.row >= 0) text += " (row " + std::to_string(status.row) + ")";
  return text;
}

}  // namespace tercet
