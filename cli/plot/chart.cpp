#include "plot/chart.hpp"

#include <algorithm>
#include <cstddef>
#include <ostream>

#include "plot/svg_text.hpp"

namespace cli::plot {
namespace {

// In pixels.
constexpr int page_width = 900;
constexpr int right_margin = 40;
constexpr int heading_height = 64;
constexpr int panel_heading_height = 38;
constexpr int footing_height = 54;
constexpr double digit_width = 7.7;  // In the widest of the usual fonts.

constexpr const char* style = R"(<style>
text { font-family: "Helvetica Neue", Helvetica, Arial, "DejaVu Sans", sans-serif; font-size: 12px; fill: #57606a }
.title { font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: 18px; font-weight: bold; fill: #1f2328 }
.subtitle { font-size: 13px }
.name { font-size: 13px; font-weight: bold; fill: #1f2328 }
.middle { text-anchor: middle }
.end { text-anchor: end }
.grid { stroke: #e6e9ed; fill: none }
.frame { stroke: #afb8c1; fill: none }
.level { stroke: #57606a; stroke-dasharray: 5 4; fill: none }
.line { fill: none; stroke-width: 1.8; stroke-linejoin: round; stroke-linecap: round }
</style>
)";

/// Where a panel lies on the page.
struct Frame {
  double left;
  double right;
  double top;
  double bottom;
  const Axis* across;
  const Axis* up;

  [[nodiscard]] double x(double value) const { return left + (right - left) * across->fraction(value); }
  [[nodiscard]] double y(double value) const { return bottom - (bottom - top) * up->fraction(value); }
};

std::string pixels(double value) { return fixed(value, 1); }

std::string pair_of(double x, double y) { return pixels(x) + ',' + pixels(y); }

double width_of_labels(const Axis& axis) {
  const auto characters = [](const std::string& text) {
    const auto starts_one = [](unsigned char c) { return (c & 0xC0U) != 0x80U; };
    return static_cast<double>(std::count_if(text.begin(), text.end(), starts_one));
  };
  double widest = 0;
  for (const Tick& tick : axis.ticks)
    widest = std::max(widest, characters(tick.label) + 0.8 * characters(tick.exponent));
  return widest * digit_width;
}

void put_text(double x, double y, const char* classes, const std::string& markup, std::ostream& out) {
  out << "<text x='" << pixels(x) << "' y='" << pixels(y) << "' class='" << classes << "'>" << markup
      << "</text>\n";
}

std::string markup_of(const Tick& tick) {
  return tick.label +
         (tick.exponent.empty() ? "" : "<tspan dy='-5' font-size='9.5'>" + tick.exponent + "</tspan>");
}

void put_axes(const Frame& frame, std::ostream& out) {
  out << "<path class='grid' d='";
  for (const Tick& tick : frame.across->ticks)
    out << 'M' << pair_of(frame.x(tick.value), frame.top) << 'V' << pixels(frame.bottom);
  for (const Tick& tick : frame.up->ticks)
    out << 'M' << pair_of(frame.left, frame.y(tick.value)) << 'H' << pixels(frame.right);
  out << "'/>\n<path class='frame' d='M" << pair_of(frame.left, frame.top) << 'H' << pixels(frame.right)
      << 'V' << pixels(frame.bottom) << 'H' << pixels(frame.left) << "Z'/>\n";
  for (const Tick& tick : frame.up->ticks)
    put_text(frame.left - 8, frame.y(tick.value) + 4, "end", markup_of(tick), out);
}

void put_data(const Panel& panel, const Frame& frame, std::ostream& out) {
  std::string points;
  std::string last;
  for (const Point& point : panel.line) {
    const std::string pair = pair_of(frame.x(point.x), frame.y(point.y));
    if (pair != last) points += pair + ' ';
    last = pair;
  }
  if (panel.is_filled && !panel.line.empty()) {
    out << "<polygon fill='" << panel.colour << "' fill-opacity='0.14' points='"
        << pair_of(frame.x(panel.line.front().x), frame.bottom) << ' ' << points
        << pair_of(frame.x(panel.line.back().x), frame.bottom) << "'/>\n";
  }
  out << "<polyline id='" << panel.id << "' class='line' stroke='" << panel.colour << "' points='" << points
      << "'/>\n";
  for (const Point& dot : panel.dots) {
    out << "<circle cx='" << pixels(frame.x(dot.x)) << "' cy='" << pixels(frame.y(dot.y))
        << "' r='2.6' fill='" << panel.colour << "'/>\n";
  }
}

void put_panel(const Panel& panel, const Frame& frame, std::ostream& out) {
  put_text(frame.left, frame.top - 9, "name", escaped(panel.title), out);
  put_text(frame.right, frame.top - 9, "end", escaped(panel.remark, 90), out);
  put_axes(frame, out);
  put_data(panel, frame, out);
  if (!panel.level) return;
  const double y = frame.y(panel.level->y);
  out << "<path class='level' d='M" << pair_of(frame.left, y) << 'H' << pixels(frame.right) << "'/>\n";
  put_text(frame.left + 8, y - frame.top < 18 ? y + 14 : y - 5, "start", escaped(panel.level->label), out);
}

}  // namespace

void write_svg(const Chart& chart, std::ostream& out) {
  int height = heading_height + footing_height;
  double left = page_width - right_margin - columns;
  for (const Panel& panel : chart.panels) {
    height += panel_heading_height + panel.height;
    left = std::max(left, width_of_labels(panel.axis) + 24);
  }
  Axis across = linear_axis(chart.a, chart.b, 10);
  if (width_of_labels(across) > 56)
    across = linear_axis(chart.a, chart.b, width_of_labels(across) > 110 ? 3 : 5);
  const double overhang = width_of_labels(across) / 2 + 4;
  left = static_cast<int>(std::max(left, overhang)) + 0.5;  // Lines through the middle of pixels are sharp.
  const double right = page_width - std::max(right_margin, static_cast<int>(overhang)) - 0.5;

  out << "<?xml version='1.0' encoding='UTF-8'?>\n<svg xmlns='http://www.w3.org/2000/svg' width='"
      << page_width << "' height='" << height << "' viewBox='0 0 " << page_width << ' ' << height
      << "'>\n<title>" << escaped(chart.title, 1000) << "</title>\n"
      << style << "<rect width='100%' height='100%' fill='white'/>\n";
  put_text(left, 34, "title", escaped(chart.title, static_cast<std::size_t>((right - left) / 11)), out);
  put_text(left, 57, "subtitle", escaped(chart.subtitle, static_cast<std::size_t>((right - left) / 7)), out);

  Frame frame{left, right, 0, heading_height + 0.5, &across, nullptr};
  for (const Panel& panel : chart.panels) {
    frame.top = frame.bottom + panel_heading_height;
    frame.bottom = frame.top + panel.height;
    frame.up = &panel.axis;
    put_panel(panel, frame, out);
  }
  for (const Tick& tick : across.ticks)
    put_text(frame.x(tick.value), frame.bottom + 20, "middle", markup_of(tick), out);
  put_text((left + right) / 2, frame.bottom + 41, "name middle", "x", out);
  out << "</svg>\n";
}

}  // namespace cli::plot
