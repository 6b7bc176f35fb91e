/// \file
/// The tables and plots that `tercet bvp` writes.
#include <algorithm>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "bvp.hpp"

namespace program {
namespace {

struct Pixel {
  double x = 0;
  double y = 0;  ///< Downwards.
};

/// The points of the line `id` in a plot, or none.
std::vector<Pixel> line_of(const std::string& svg, const std::string& id) {
  const std::size_t element = svg.find("<polyline id='" + id + "'");
  if (element == std::string::npos) return {};
  std::istringstream numbers(svg.substr(svg.find("points='", element) + 8));
  std::vector<Pixel> line;
  char comma = 0;
  for (Pixel pixel; numbers >> pixel.x >> comma >> pixel.y;) line.push_back(pixel);
  return line;
}

bool is_above(const Pixel& p, const Pixel& q) { return p.y < q.y; }

TEST_F(CliBvp, PrintsTheTableOrJustTheRowsAskedFor) {
  const std::string command = parabola() + "--n 4 ";
  expect_numbers(run(command).out, {0, 0, 1, 0.25, 0.1875, 0.5, 0.5, 0.25, 0, 0.75, 0.1875, -0.5, 1, 0, -1},
                 1e-14);
  expect_numbers(run(command + "--at 0.9,0.1").out, {0.9, 0.09, -0.8, 0.1, 0.09, 0.8}, 1e-14);
  expect_numbers(run(command + "--at 0.1 --out u.csv").out, {0.1, 0.09, 0.8}, 1e-14);
  EXPECT_EQ(run(command + "--out u.csv").out, "");
  EXPECT_EQ(run(command + "--plot u.svg").out, "");
  EXPECT_LT(run(parabola() + "--n 1000 --json").out.size(), 1000U);
}

// With rows enough for several rounds of pieces.
TEST_F(CliBvp, EveryFormatHoldsTheSameRowsInOrder) {
  constexpr std::size_t nodes = 140'001;
  const std::string command = parabola() + "--n 140000 ";
  std::string text = run(command).out;
  ASSERT_EQ(run(command + "--out u.npy").status, 0);
  const std::string npy = read("u.npy");
  EXPECT_TRUE(contains(npy.substr(0, 128), "f8', 'fortran_order': False, 'shape': (140001, 3)"));
  std::vector<double> numbers(3 * nodes);
  ASSERT_EQ(npy.size(), 128 + numbers.size() * sizeof(double));
  std::memcpy(numbers.data(), &npy[128], npy.size() - 128);

  for (std::size_t i = 0; i < nodes; ++i) {
    const double x = static_cast<double>(i) / (nodes - 1);
    ASSERT_EQ(numbers[3 * i], x);
    ASSERT_NEAR(numbers[3 * i + 1], x * (1 - x), 1e-13);
    ASSERT_NEAR(numbers[3 * i + 2], 1 - 2 * x, 1e-8);
  }
  std::istringstream stream(text);
  EXPECT_TRUE(std::vector<double>(std::istream_iterator<double>(stream), {}) == numbers);
  ASSERT_EQ(run(command + "--out u.csv").status, 0);
  std::replace(text.begin(), text.end(), ' ', ',');
  EXPECT_TRUE(read("u.csv") == "x,u,u'\n" + text);
}

TEST_F(CliBvp, FloatOnlyRoundsWhatIsWritten) {
  const Result result = run(parabola() + "--at 1/3 --precision float --tol 1e-12 --out u.npy");
  EXPECT_EQ(result.out, "0.33333334 0.22222222 0.33333334\n");
  EXPECT_TRUE(contains(result.err, "in double")) << result.err;
  EXPECT_TRUE(contains(read("u.npy"), "f4'"));
  expect_refusal(bvp("u'' = 1e60") + "--n 4 --precision float", "", "too large for --precision float");
}

TEST_F(CliBvp, OldFilesSurviveEveryFailure) {
  write("u.csv", "old");
  write("u.svg", "old");
  const std::string files = "--out u.csv --plot u.svg ";
  EXPECT_EQ(run(explosion() + files).status, 1);
  EXPECT_EQ(run(bvp("u'' = ") + files).status, 2);
  EXPECT_EQ(run(parabola() + "--out u.csv --plot absent/u.svg").status, 2);
  EXPECT_EQ(run(parabola() + "--out absent/u.csv --plot u.svg").status, 2);
  // The plot is within this limit, and the table is not.
  const Result result = run(parabola() + files + "--n 100000", "", "ulimit -f 1000");
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.err, "cannot write u.csv")) << result.err;
  EXPECT_EQ(read("u.csv"), "old");
  EXPECT_EQ(read("u.svg"), "old");
  EXPECT_FALSE(has_draft());
}

TEST_F(CliBvp, AnUnwritableDestinationIsFoundBeforeTheSolve) {
  fs::create_directory(path("folder.svg"));
  expect_refusal(explosion() + "--out absent/u.npy", "", "cannot write absent/u.npy");
  expect_refusal(explosion() + "--plot folder.svg", "", "cannot write folder.svg");
}

TEST_F(CliBvp, AFullDiskIsAnError) { EXPECT_EQ(run(parabola() + ">/dev/full").status, 2); }

TEST_F(CliBvp, ThePlotHasItsPanelsAndTheUsersTextEscaped) {
  write("a<b>&\xFF\x01.txt", "0 1\n1 1\n");
  const std::string command =
      bvp("u'' = (x < 2 && x > -1)*k", "0,1", "u' = 0") + "--table 'k=a<b>&\xFF\x01.txt' --plot u.svg ";
  ASSERT_EQ(run(command).status, 0);
  const std::string svg = read("u.svg");
  EXPECT_TRUE(contains(svg, ">u'' = (x &lt; 2 &amp;&amp; x &gt; -1)*k<"));
  EXPECT_TRUE(contains(svg, "u' = 0 at x = 0"));
  EXPECT_TRUE(contains(svg, "k=a&lt;b&gt;&amp;\uFFFD .txt"));
  EXPECT_FALSE(line_of(svg, "density").empty());
  EXPECT_TRUE(line_of(svg, "error").empty());
  ASSERT_EQ(run(command + "--exact '(x^2 - 1)/2'").status, 0);
  EXPECT_FALSE(line_of(read("u.svg"), "error").empty());
}

// Each spike is a hundredth of a pixel wide, and far from the edges of its column.
TEST_F(CliBvp, ThinningKeepsBothPeaks) {
  const std::string spikes = "1e-12*u'' - u = exp(-((x - 0.70044)/5e-6)^2) - exp(-((x - 0.30044)/5e-6)^2)";
  ASSERT_EQ(run(bvp(spikes) + "--n 2^20 --plot u.svg").status, 0);
  const std::vector<Pixel> line = line_of(read("u.svg"), "solution");
  ASSERT_FALSE(line.empty());
  EXPECT_LE(line.size(), 4000U);
  const auto [top, bottom] = std::minmax_element(line.begin(), line.end(), is_above);
  const double width = line.back().x - line.front().x;
  EXPECT_NEAR((top->x - line.front().x) / width, 0.30044, 1e-3);
  EXPECT_NEAR((bottom->x - line.front().x) / width, 0.70044, 1e-3);
  EXPECT_NEAR(line.front().y - top->y, bottom->y - line.front().y, 1);
  EXPECT_TRUE(contains(read("u.svg"), ">\u22120.5<"));
}

TEST_F(CliBvp, FewNodesAreJoinedByTheCurve) {
  ASSERT_EQ(run(parabola() + "--n 4 --plot u.svg").status, 0);
  const std::vector<Pixel> line = line_of(read("u.svg"), "solution");
  ASSERT_GT(line.size(), 500U);
  const double height = line.front().y - std::min_element(line.begin(), line.end(), is_above)->y;
  for (const Pixel& pixel : line) {
    const double x = (pixel.x - line.front().x) / (line.back().x - line.front().x);
    ASSERT_NEAR(line.front().y - pixel.y, 4 * x * (1 - x) * height, 0.3) << x;
  }
}

TEST_F(CliBvp, TheDensityPeaksAtALayer) {
  ASSERT_EQ(run(bvp("1e-6*u'' + x*u' = 0", "-1,3", "u = 0", "u = 1") + "--plot u.svg").status, 0);
  const std::vector<Pixel> line = line_of(read("u.svg"), "density");
  ASSERT_FALSE(line.empty());
  const Pixel peak = *std::min_element(line.begin(), line.end(), is_above);
  EXPECT_NEAR((peak.x - line.front().x) / (line.back().x - line.front().x), 0.25, 0.01);
}

TEST_F(CliBvp, DegeneratePlotsHaveOnlyFiniteNumbers) {
  for (const std::string value : {"0", "7", "1e300", "-1e-300"}) {
    const std::string end = "u = " + value;
    ASSERT_EQ(run(bvp("u'' = 0", "0,1", end, end) + "--n 4 --plot u.svg --exact " + value).status, 0)
        << value;
    const std::string svg = read("u.svg");
    EXPECT_FALSE(contains(svg, "nan") || contains(svg, "inf")) << value;
    const std::vector<Pixel> line = line_of(svg, "solution");
    ASSERT_FALSE(line.empty());
    const auto [top, bottom] = std::minmax_element(line.begin(), line.end(), is_above);
    EXPECT_NEAR(top->y, bottom->y, 0.2) << value;
  }
}

}  // namespace
}  // namespace program
