/// \file
/// Text, trees, errors and limits.
#include <gtest/gtest.h>
#include <tercet/formula.hpp>

#include <cmath>
#include <limits>
#include <locale>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/formula_oracle.hpp"

namespace test {
namespace {

using tercet::Expression;
using tercet::Formula;
using tercet::FormulaError;
using tercet::Operation;
using Names = std::vector<std::string>;

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int k = 0; k < count; ++k) all += text;
  return all;
}

void expect_values(const std::vector<std::pair<const char*, double>>& cases) {
  for (const auto& [text, value] : cases)
    EXPECT_PRED2(is_same_number<double>, Formula(text).value(), value) << text;
}

void expect_error(const std::string& text, int column, const std::string& words) {
  SCOPED_TRACE(text.substr(0, 80));
  try {
    const Formula formula(text, {"x", "y"}, {{"a", 1.0}});
    ADD_FAILURE() << "it was accepted as " << formula.expression().text();
  } catch (const FormulaError& error) {
    EXPECT_EQ(error.column(), column);
    EXPECT_NE(std::string(error.reason()).find(words), std::string::npos) << error.reason();
    EXPECT_EQ(error.what(), "tercet::Formula: at column " + std::to_string(column) + ", " + error.reason());
  }
}

TEST(FormulaText, PowersBindTighterThanSignsAndGroupToTheRight) {
  expect_values({{"-5^2", -25},
                 {"(-5)^2", 25},
                 {"2^3^2", 512},
                 {"2^-2", 0.25},
                 {"-5**2", -25},
                 {"2**3**2", 512},
                 {"2^-2^2", 0.0625},
                 {"2^-2*3", 0.75},
                 {"-2^-2", -0.25}});
}

TEST(FormulaText, OtherOperatorsBindAsInC) {
  expect_values({{"1 + 2*3", 7},
                 {"8 - 4 - 2", 2},
                 {"8/4/2", 1},
                 {"8/4*2", 4},
                 {"2*-3", -6},
                 {"1 - -+-1", 0},
                 {"1 + 1 == 2", 1},
                 {"1 || 0 && 0", 1},
                 {"1 < 2 && 3 <= 2", 0},
                 {"(3 > 2) > 1", 0},
                 {"1 ? 2 : 0 ? 3 : 4", 2},
                 {"1 ? 0 ? 2 : 3 : 4", 3},
                 {"1 > 2 ? 3 : 4 + 5", 9},
                 {"if(0, 1, 2) + 1", 3},
                 {"min(0 ? 1 : 5, max(2, 3))", 3},
                 {" \t1\r\n+ abs (-1) ", 2}});
}

TEST(FormulaText, NumbersAndConstants) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  expect_values({{"1.5e3", 1500},
                 {".5", 0.5},
                 {"5.", 5},
                 {"1E-2", 0.01},
                 {"007", 7},
                 {"-0", -0.0},
                 {"5e-324", 5e-324},
                 {"1.7976931348623157e308", 1.7976931348623157e308},
                 {"2*pi", 2 * std::acos(-1.0)},
                 {"e", std::exp(1.0)},
                 {"-inf", -inf},
                 {"1/0", inf},
                 {"nan", std::nan("")},
                 {"ln(1)", 0}});
  EXPECT_EQ(Formula("e + pi", {"e"}, {{"pi", 3.0}}).value({1}), 4);
}

TEST(FormulaText, TheLocaleDoesNotMatter) {
  struct Comma : std::numpunct<char> {
   protected:
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  EXPECT_EQ(Formula("max(1,5) + 0.25").value(), 5.25);
  EXPECT_EQ(Expression(0.25).text(), "0.25");
  std::locale::global(before);
}

TEST(FormulaText, NamesMayEndInPrimes) {
  const auto tree = Expression::parse("eps*u'' - u' + u*u'^2");
  EXPECT_EQ(tree.names(), (Names{"eps", "u''", "u'", "u"}));
  EXPECT_EQ(Formula(tree, {"u", "u'", "u''"}, {{"eps", 0.5}}).value({2, 3, 4}), 17);
}

TEST(FormulaText, ErrorsGiveTheColumnAndWhatWasExpected) {
  expect_error("", 1, "expected a number, a name or \"(\", but found the end");
  expect_error("x +", 4, "a number");
  expect_error("x * / y", 5, "found \"/\"");
  expect_error("()", 2, "a number");
  expect_error("2x", 2, "* to multiply");
  expect_error("2(x)", 2, "* to multiply");
  expect_error("1e+", 2, "found \"e\"");
  expect_error("1.2.3", 4, "an operator");
  expect_error("0x10", 2, "an operator");
  expect_error("x + .", 5, "a digit");
  expect_error("1,5", 2, "an operator or the end");
  expect_error("2*(x + 1", 9, "\")\" for the \"(\" at column 3");
  expect_error("x + 1)", 6, "an operator or the end");
  expect_error("[x]", 1, "found \"[\"");
  expect_error("x + z", 5, "(x, y, a, pi, e, inf), but found \"z\"");
  expect_error("0 ? z : 1", 5, "a known name");
  expect_error("1 + foo(x)", 5, "erf");
  expect_error("x(1)", 1, "a function");
  expect_error("sin x", 5, "\"(\" after sin");
  expect_error("sin*2", 1, "\"(\" after sin");
  expect_error("sin(x, y)", 6, "sin takes 1 argument");
  expect_error("min(x)", 6, "min takes 2 arguments");
  expect_error("if(x, y)", 8, "if takes 3 arguments");
  expect_error("x ? 1", 6, R"(":" for the "?" at column 3)");
  expect_error("(x ? 1) : 2", 7, "\":\"");
  expect_error("x : 1", 3, "an operator or the end");
  expect_error("0 < x < 1", 7, "&&");
  expect_error("x = 1", 3, "==");
  expect_error("(x)'", 4, "found \"'\"");
  expect_error("1 + 1e309", 5, "1.79e308");
  expect_error("1e-400", 1, "5e-324");
  expect_error("x \xE2\x88\x92 1", 3, "ASCII");
  expect_error(std::string("x\0+1", 4), 2, "control");
}

TEST(FormulaText, LimitsAreExact) {
  const int size = Expression::max_size;
  EXPECT_EQ(Formula("-x" + repeated("+x", (size / 2) - 1), {"x"}).value({1}), (size / 2) - 2);
  expect_error("x" + repeated("+x", size / 2), size, "at most 1000 numbers");
  expect_error(repeated("-", 50'000) + "x", 50'000 - size + 1, "at most 1000 numbers");

  const int nesting = Expression::max_nesting;
  EXPECT_EQ(Formula(repeated("(", nesting) + "1" + repeated(")", nesting)).value(), 1);
  expect_error(repeated("(", 90'000), nesting + 1, "nested");
  expect_error(repeated("sin(", 20'000), (4 * nesting) + 1, "nested");

  EXPECT_EQ(Formula("1" + repeated(" ", Expression::max_length - 1)).value(), 1);
  expect_error(repeated("(", 1'000'000), Expression::max_length + 1, "characters");
  EXPECT_EQ(Expression::parse(repeated("n", 64)).name().size(), 64U);
  expect_error(repeated("n", 65), 1, "at most 64");
}

TEST(FormulaTree, TheLargestPrintAndParse) {
  const auto x = Expression::named(repeated("x", Expression::max_name_length));
  Expression deep = x;
  Expression wide = -1.2345678901234567e-123;
  while (deep.size() < Expression::max_size) deep = -deep;
  while (wide.size() + 2 <= Expression::max_size) wide = x - wide;
  for (const auto& tree : {deep, wide}) {
    EXPECT_EQ(Expression::parse(tree.text()).size(), tree.size());
    EXPECT_THROW(tree + 1, FormulaError);
    EXPECT_THROW((void)tree.replaced(0, x + 1), FormulaError);
  }
  EXPECT_EQ(Formula(deep, {x.name()}).value({2}), -2);
}

TEST(FormulaTree, IsBuiltWithOperatorsAndFunctions) {
  const auto x = Expression::named("x");
  EXPECT_EQ((2 * exp(-pow(x, 2)) / (x - (1 - x))).text(), "2*exp(-x^2)/(x - (1 - x))");
  EXPECT_EQ(conditional(x <= 0, pow(-2, x), max(x, 0.1) + (x > 1)).text(),
            "x <= 0 ? (-2)^x : max(x, 0.1) + (x > 1)");
  EXPECT_EQ(Expression(Operation::not_equal, {x < 1, x >= 2}).text(), "(x < 1) != (x >= 2)");
  EXPECT_THROW(Expression(Operation::add, {x}), std::invalid_argument);
  EXPECT_THROW(Expression(Operation::name, {}), std::invalid_argument);
  for (const char* name : {"", "2x", "x y", "x'y", "inf"})
    EXPECT_THROW(Expression::named(name), FormulaError) << name;
  try {
    const Formula formula(x);
    ADD_FAILURE() << "an unknown name was accepted";
  } catch (const FormulaError& error) {
    EXPECT_EQ(error.column(), 0);
  }
}

TEST(FormulaTree, CanBeWalkedAndEdited) {
  const auto tree = Expression::parse("sin(x)*(y + 2)");
  Names subtrees;
  subtrees.reserve(tree.size());
  for (int node = 0; node < tree.size(); ++node) subtrees.push_back(tree.subtree(node).text());
  EXPECT_EQ(subtrees, (Names{"x", "sin(x)", "y", "2", "y + 2", "sin(x)*(y + 2)"}));
  EXPECT_EQ(tree.operation(), Operation::multiply);
  EXPECT_EQ(tree.operands().at(1).operands().at(1).number(), 2);
  EXPECT_TRUE(tree.subtree(0).operands().empty());
  EXPECT_EQ(tree.replaced(1, tree.subtree(4)).text(), "(y + 2)*(y + 2)");
  EXPECT_EQ(tree.replaced(5, 7).text(), "7");
  for (const int node : {-1, 6}) {
    EXPECT_THROW((void)tree.subtree(node), std::invalid_argument);
    EXPECT_THROW((void)tree.replaced(node, 0), std::invalid_argument);
  }
}

TEST(FormulaTree, PrintingFoldingAndReorderingChangeNoBit) {
  RandomTrees trees(all_operations());
  const Formula::Parameters point{{"x", 0.7}, {"y", -1.9}};
  int finite = 0;
  for (int k = 0; k < 3000; ++k) {
    const Expression tree = trees(5);
    const std::string text = tree.text();
    const double value = walk(tree, point);
    finite += std::isfinite(value) ? 1 : 0;
    ASSERT_PRED2(is_same_number<double>, Formula(tree, {"x", "y"}).value({0.7, -1.9}), value) << text;
    ASSERT_PRED2(is_same_number<double>, Formula(text, {"y"}, {{"x", 0.7}}).value({-1.9}), value) << text;
    ASSERT_PRED2(is_same_number<double>, Formula(tree, {}, point).value(), value) << text;
  }
  EXPECT_GT(finite, 1000);
}

TEST(FormulaFolding, TakesConstantsAndKeepsIeeeResults) {
  const Formula formula("x*(2*a + sin(pi/2)) + (a > 1 ? 3 : x^x)", {"x"}, {{"a", 2.0}});
  EXPECT_EQ(tercet::detail::formula::program_of(formula).constants, (std::vector<double>{5, 3}));
  EXPECT_EQ(tercet::detail::formula::program_of(formula).instructions.size(), 3U);
  const double inf = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(std::isnan(Formula("x*0", {"x"}).value({inf})));
  EXPECT_TRUE(std::isnan(Formula("x - x", {"x"}).value({inf})));
  EXPECT_EQ(Formula("1/(x + 0)", {"x"}).value({-0.0}), inf);
  EXPECT_EQ(Formula("x + 1e20 - 1e20", {"x"}).value({1}), 0);
}

TEST(FormulaNames, ParametersChangeLaterKernelsOnly) {
  Formula formula("a > 0 ? a*x : -x", {"x"}, {{"a", 2.0}});
  const auto before = formula.kernel();
  formula.set("a", -1);
  EXPECT_EQ(before(3.0), 6);
  EXPECT_EQ(formula.kernel()(3.0), -3);
  EXPECT_EQ(formula.parameters().at("a"), -1);
  EXPECT_THROW(formula.set("x", 1), std::invalid_argument);
}

TEST(FormulaNames, EachHasOneMeaningAndOneValue) {
  EXPECT_THROW(Formula("x", {"x", "y", "x"}), std::invalid_argument);
  EXPECT_THROW(Formula("x", {"x"}, {{"x", 1.0}}), std::invalid_argument);
  EXPECT_THROW(Formula("inf", {"inf"}), std::invalid_argument);
  EXPECT_EQ(Formula("min + min(x, 1)", {"wind speed", "min", "x"}).value({9, 2, 3}), 3);
  EXPECT_THROW((void)Formula("x", {"x"}).value(), std::invalid_argument);

  Names many(32768);
  std::vector<double> point(many.size());
  for (std::size_t k = 0; k < many.size(); ++k) many[k] = std::string("v").append(std::to_string(k));
  point.back() = 5;
  EXPECT_EQ(Formula("1 - v32767", many).value(point), -4);
  many.emplace_back("more");
  EXPECT_THROW(Formula("1", many), std::invalid_argument);
}

}  // namespace
}  // namespace test
