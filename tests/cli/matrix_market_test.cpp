/// \file
/// Tables and matrices in the Matrix Market format.
#include <gtest/gtest.h>

#include <string>

#include "files.hpp"
#include "reading.hpp"

namespace {

using reading::is;
using reading::right_sides;

std::string market(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }

/// A matrix whose right sides are in another file.
reading::Outcome matrix(const std::string& rest) { return reading::system(market(rest), {false, {}, false}); }

TEST(MatrixMarket, IsATable) {
  EXPECT_TRUE(
      is(right_sides(market("coordinate real general\n3 1 3\n1 1 6\n2 1 12\n3 1 14\n")), "6 / 12 / 14"));
  EXPECT_TRUE(
      is(right_sides(market("array integer general\n%\n2 3\n1\n2\n\n3\n4\n5\n6\n\n")), "1 3 5 / 2 4 6"));
  EXPECT_TRUE(is(right_sides(market("Coordinate COMPLEX General\r\n% b\r\n 3\t1  1\r\n2 1 1D0 -2\r\n")),
                 "0 / 1-2j / 0"));
  EXPECT_TRUE(is(right_sides(files::utf16(u"%%MatrixMarket matrix array real general\n1 1\n7\n")), "7"));
  EXPECT_TRUE(is(reading::system(market("array real general\n1 4\n0\n4\n0\n8\n")), "0 4 0 = 8"));
}

TEST(MatrixMarket, CommentsMayComeBeforeTheBanner) {
  const std::string file = market("coordinate real general\n3 1 3\n1 1 6\n2 1 12\n3 1 14\n");
  for (const std::string comment : {"% made by hand\n", "# run 7\n\n%\n"})
    EXPECT_TRUE(is(right_sides(comment + file), "6 / 12 / 14")) << comment;
}

TEST(MatrixMarket, EntriesOfOnePlaceAddUp) {
  EXPECT_TRUE(is(right_sides(market("coordinate real general\n2 1 3\n2 1 1\n1 1 5\n2 1 2\n")), "5 / 3"));
  EXPECT_TRUE(is(matrix("coordinate real general\n1 1 2\n1 1 1\n1 1 2\n"), "0 3 0 = "));
}

TEST(MatrixMarket, MirrorsATriangle) {
  EXPECT_TRUE(
      is(right_sides(market("array real symmetric\n3 3\n1\n2\n3\n4\n5\n6\n")), "1 2 3 / 2 4 5 / 3 5 6"));
  EXPECT_TRUE(
      is(right_sides(market("array real skew-symmetric\n3 3\n1\n2\n3\n")), "0 -1 -2 / 1 0 -3 / 2 3 0"));
  const std::string entries = "\n2 2 1\n2 1 1 2\n";
  EXPECT_TRUE(is(matrix("coordinate complex symmetric" + entries), "0 0 1+2j =  / 1+2j 0 0 = "));
  EXPECT_TRUE(is(matrix("coordinate complex hermitian" + entries), "0 0 1-2j =  / 1+2j 0 0 = "));
  EXPECT_TRUE(is(matrix("coordinate complex skew-symmetric" + entries), "0 0 -1-2j =  / 1+2j 0 0 = "));
  EXPECT_TRUE(is(matrix("coordinate real symmetric\n2 2 1\n1 2 5\n"), "0 0 5 =  / 5 0 0 = "));
}

TEST(MatrixMarket, AMatrixIsTridiagonalButForItsCorners) {
  const std::string start = "coordinate real general\n4 4 3\n1 4 7\n4 1 8\n";
  EXPECT_TRUE(is(matrix(start + "1 3 0\n"), "7 0 0 =  / 0 0 0 =  / 0 0 0 =  / 0 0 8 = "));
  EXPECT_TRUE(is(matrix(start + "2 4 1\n"), "refused at 2:4", "not tridiagonal: its entry (2, 4)"));
  EXPECT_TRUE(is(reading::system(market(start + "1 1 1\n")), "refused at 0:0", "no right side"));
}

TEST(MatrixMarket, ASparseMatrixIsNeverMadeDense) {
  cli::Notes notes;
  const std::string text = market("coordinate real general\n1000000 1000000 1\n1000000 999999 5\n");
  EXPECT_EQ(cli::read_system({"file", text, {}}, {false, {}, false}, notes).diagonals.at(999999, 0), 5);
  EXPECT_TRUE(is(right_sides(text), "refused at 0:0", "more than the limit"));
  EXPECT_TRUE(is(matrix("coordinate real general\n99999999999 99999999999 0\n"), "refused at 0:0", "limit"));
}

TEST(MatrixMarket, RefusesADamagedFile) {
  const auto general = [](const std::string& rest) {
    return right_sides(market("coordinate real general\n" + rest));
  };
  EXPECT_TRUE(is(general("2 1 2\n1 1 5\n"), "refused at 0:0", "the entries end after 1"));
  EXPECT_TRUE(is(general("2 1 1\n1 1 5\n2 1 5\n"), "refused at 4:1", "more entries"));
  EXPECT_TRUE(is(general("2 1 1\n0 1 5\n"), "refused at 3:1", "from 1 to 2"));
  EXPECT_TRUE(is(general("2 1 1\n1 2 5\n"), "refused at 3:2", "from 1 to 1"));
  EXPECT_TRUE(is(general("2 1 1\n1 1 1,234\n"), "refused at 3:3", "expected a number"));
  EXPECT_TRUE(is(general("2 1 1\n1 1 nan\n"), "refused at 3:3", "not a finite"));
  EXPECT_TRUE(is(general("2 1\n"), "refused at 2:1", "expected 3 numbers"));
  EXPECT_TRUE(is(matrix("coordinate pattern general\n1 1 1\n1 1\n"), "refused at 1:4", "\"pattern\""));
  EXPECT_TRUE(is(matrix("array real symmetric\n2 1\n1\n2\n"), "refused at 2:2", "square"));
  EXPECT_TRUE(
      is(matrix("coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n"), "refused at 4:1", "one triangle"));
  EXPECT_TRUE(is(matrix("coordinate complex hermitian\n1 1 1\n1 1 1 1\n"), "refused at 3:3", "diagonal"));
}

}  // namespace
