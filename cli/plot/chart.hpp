/// \file
/// Panels one above the other that share their x, as SVG. All text may be any bytes.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "plot/axis.hpp"

namespace cli::plot {

/// No panel is wider, in pixels.
constexpr int columns = 800;

struct Point {
  double x = 0;
  double y = 0;
};

/// A dashed line across a panel.
struct Level {
  double y = 0;
  std::string label;
};

struct Panel {
  std::string id;  ///< That of its line in the file.
  std::string title;
  std::string remark;  ///< At the right of the title.
  std::string colour;
  int height = 0;
  Axis axis;
  bool is_filled = false;  ///< Below the line.
  std::vector<Point> line;
  std::vector<Point> dots;
  std::optional<Level> level;
};

struct Chart {
  std::string title;
  std::string subtitle;
  double a = 0;  ///< The range of x.
  double b = 1;
  std::vector<Panel> panels;
};

void write_svg(const Chart& chart, std::ostream& out);

}  // namespace cli::plot
