#include "bvp/write_solution.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <new>
#include <ostream>
#include <sstream>
#include <string>

#include "bad_input.hpp"
#include "precision.hpp"
#include "write_table.hpp"

namespace cli {
namespace {

constexpr std::size_t columns = 3;
constexpr Index rows_of_piece = 2048;
constexpr Index pieces_at_once = 64;

/// Some rows, and their bytes.
struct Piece {
  Table rows;
  std::ostringstream bytes;
};

void check_range(const Table& rows) {
  if (rows.precision != Precision::float32) return;
  for (const double value : rows.values) {
    if (std::isfinite(value) && !finite_in(rows.precision, value))
      throw BadInput("the result holds " + digits_of(value) + ", which is too large for --precision float");
  }
}

void fill(Piece& piece, const Profile& u, Index first, Format format) {
  const double* const values = u.values();
  piece.rows.values.clear();
  for (Index i = first; i < std::min(first + rows_of_piece, u.size()); ++i) {
    const double x = u.node(i);
    piece.rows.values.insert(piece.rows.values.end(), {x, values[i], u.slope_at(x)});
  }
  piece.bytes.str("");
  if (format == Format::npy) {
    write_binary(piece.rows, piece.bytes);
  } else {
    write_text(piece.rows, format == Format::csv ? ',' : ' ', piece.bytes);
  }
}

}  // namespace

void write_solution(const Profile& u, Format format, Precision precision, std::ostream& out,
                    const std::function<void(double)>& report) {
  if (format == Format::csv) out << "x,u,u'\n";
  if (format == Format::npy) write_npy_header(static_cast<std::size_t>(u.size()), columns, precision, out);

  const Index total = (u.size() + rows_of_piece - 1) / rows_of_piece;
  std::vector<Piece> pieces(static_cast<std::size_t>(std::min(total, pieces_at_once)));
  for (Piece& piece : pieces) {
    piece.rows = {precision, columns, {}};
    piece.rows.values.reserve(columns * rows_of_piece);
  }
  for (Index done = 0; done < total && out; done += pieces_at_once) {
    report(static_cast<double>(done) / static_cast<double>(total));
    const Index count = std::min(pieces_at_once, total - done);
    u.in_parallel(count, [&](Index k) { fill(pieces[k], u, (done + k) * rows_of_piece, format); });
    for (Index k = 0; k < count; ++k) {
      check_range(pieces[k].rows);
      if (!pieces[k].bytes) throw std::bad_alloc();  // A stream keeps that to itself.
      out << pieces[k].bytes.str();
    }
  }
}

void write_points(const Profile& u, const std::vector<double>& points, Precision precision,
                  std::ostream& out) {
  Table rows{precision, columns, {}};
  for (const double x : points) rows.values.insert(rows.values.end(), {x, u.value_at(x), u.slope_at(x)});
  check_range(rows);
  write_text(rows, ' ', out);
}

}  // namespace cli
