/// \file
/// Tables in NumPy's .npy format.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "files.hpp"
#include "reading.hpp"

namespace {

using files::bytes_of;
using files::npy;
using reading::is;
using reading::right_sides;

constexpr const char* refused = "refused at 0:0";

std::string six_doubles() { return bytes_of<double>({1, 2, 3, 4, 5, 6.5}); }

template <class Scalar>
void expect_type(const std::string& code, Scalar value, const std::string& digits) {
  for (const char order : {'<', '>'}) {
    EXPECT_TRUE(
        is(right_sides(npy(order + code, "(2,)", bytes_of<Scalar>({1, value}, order))), "1 / " + digits))
        << order << code;
  }
}

TEST(Npy, ReadsEveryRealTypeInEitherByteOrder) {
  expect_type<float>("f4", -0.25F, "-0.25");
  expect_type<double>("f8", 0.1, "0.1");
  expect_type<std::int8_t>("i1", -128, "-128");
  expect_type<std::int16_t>("i2", -300, "-300");
  expect_type<std::int32_t>("i4", -70001, "-70001");
  expect_type<std::int64_t>("i8", -5000000001, "-5000000001");
  expect_type<std::uint8_t>("u1", 255, "255");
  expect_type<std::uint16_t>("u2", 65535, "65535");
  expect_type<std::uint32_t>("u4", 4294967295, "4294967295");
  expect_type<std::uint64_t>("u8", std::uint64_t{1} << 63U, "9223372036854775808");
  EXPECT_TRUE(is(right_sides(npy("|i1", "(1,)", "\x07")), "7"));
}

TEST(Npy, ReadsComplexNumbers) {
  for (const char order : {'<', '>'}) {
    const std::string type{order, 'c'};
    EXPECT_TRUE(
        is(right_sides(npy(type + "8", "(2,)", bytes_of<float>({1, 2, 3, -4}, order))), "1+2j / 3-4j"));
    EXPECT_TRUE(
        is(right_sides(npy(type + "16", "(2, 2)", bytes_of<double>({1, 2, 3, 0, 5, 6, 7, 8}, order), true)),
           "1+2j 5+6j / 3 7+8j"));
  }
}

TEST(Npy, ReadsEveryVersionInEitherOrder) {
  for (const char version : {'\1', '\2', '\3'}) {
    EXPECT_TRUE(is(right_sides(npy("<f8", "(2, 3)", six_doubles(), false, version)), "1 2 3 / 4 5 6.5"));
    EXPECT_TRUE(is(right_sides(npy("<f8", "(2, 3)", six_doubles(), true, version)), "1 3 5 / 2 4 6.5"));
  }
  const std::string header = R"({"shape":(3L,2L),"fortran_order":False,"descr":"<f8"})";
  EXPECT_TRUE(is(right_sides(files::npy_with_header(header, six_doubles())), "1 2 / 3 4 / 5 6.5"));
}

TEST(Npy, OnlyUnusedCornersMayBeNan) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::string file = npy("<f8", "(2, 4)", bytes_of<double>({nan, 4, 1, 6, 2, 5, nan, 12}));
  EXPECT_TRUE(is(reading::system(file), "0 4 1 = 6 / 2 5 0 = 12"));
  EXPECT_TRUE(is(reading::system(file, {/*periodic=*/true}), "refused at 1:1", "row 1, column 1: \"nan\""));
  cli::ReadOptions single;
  single.precision = cli::Precision::float32;
  EXPECT_TRUE(is(right_sides(npy("<f8", "(2,)", bytes_of<double>({1, 1e39})), single), "refused at 2:1",
                 "finite float"));
  EXPECT_TRUE(is(right_sides(npy("<c16", "(1,)", bytes_of<double>({1, 6e-50})), single), "refused at 1:1",
                 "\"6e-50\" is too small for a float"));
}

TEST(Npy, RefusesOtherTypesAndShapes) {
  EXPECT_TRUE(is(right_sides(npy("|O", "(3,)", "pickle")), refused, "pickled"));
  EXPECT_TRUE(is(right_sides(npy("<f2", "(1,)", "ab")), refused, "\"<f2\""));
  EXPECT_TRUE(is(right_sides(files::npy_with_header("{'descr': [('a', '<f8')]}", "")), refused, "records"));
  EXPECT_TRUE(is(right_sides(npy("<f8", "(1, 2, 3)", six_doubles())), refused, "dimensions but found 3"));
  EXPECT_TRUE(is(right_sides(npy("<f8", "()", bytes_of<double>({1}))), refused, "dimensions but found 0"));
  EXPECT_TRUE(is(right_sides(npy("<f8", "(0, 4)", "")), refused, "holds no numbers"));
}

TEST(Npy, RefusesHugeShapesBeforeItAllocates) {
  for (const std::string shape :
       {"(1000000000000,)", "(2305843009213693952, 8)", "(99999999999999999999999,)",
        "(4294967296, 4294967296)", "(1, 16777217)"}) {
    EXPECT_TRUE(is(right_sides(npy("<f8", shape, "")), refused, "more than the limit")) << shape;
  }
}

TEST(Npy, RefusesADamagedFile) {
  const std::string file = npy("<f8", "(6,)", six_doubles());
  for (std::size_t size = 6; size < file.size(); ++size) {
    EXPECT_TRUE(is(right_sides(file.substr(0, size)), refused, "cut short")) << size;
  }
  EXPECT_TRUE(is(right_sides(file + file), refused, "goes on after its array"));
  EXPECT_TRUE(is(right_sides(npy("<f8", "(6,)", six_doubles(), false, 4)), refused, "found 4.0"));
  EXPECT_TRUE(is(right_sides(npy("<f8", "(-6,)", six_doubles())), refused, "damaged at \"-6"));
  EXPECT_TRUE(is(right_sides(files::npy_with_header("{'descr': '<f8', 'shape': (6,)}", six_doubles())),
                 refused, "lacks"));
}

}  // namespace
