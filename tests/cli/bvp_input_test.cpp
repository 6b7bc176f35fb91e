/// \file
/// The files that `tercet bvp` reads, and what it refuses.
#include <string>
#include <utility>
#include <vector>

#include "bvp.hpp"
#include "files.hpp"

namespace program {
namespace {

using Refusals = std::vector<std::pair<std::string, std::string>>;

TEST_F(CliBvp, AMistypedFormulaGetsAPointer) {
  expect_refusal(bvp("u'' + * u = 1"), "", "\n  u'' + * u = 1\n        ^\n");
  expect_refusal(bvp("u'' = k*u"), "", "--set NAME=VALUE\n  u'' = k*u\n        ^\n");
  const Refusals faults{{bvp("u'' = 2x"), "--ode, column 8"},
                        {bvp("u'' = 1", "0,2*pj"), "--on, column 5"},
                        {bvp("u'' = 1", "0,1", "u = 1 +"), "--left, column 8"},
                        {bvp("u'' = 1", "0,1", "u = 0", "u' = v"), "--right, column 6"},
                        {parabola() + "--guess 'x + u'", "--guess, column 5"},
                        {parabola() + "--exact 'sin(x'", "--exact, column 6"},
                        {parabola() + "--at 0.5,1/", "--at, column 7"},
                        {parabola() + "--break 0.5,q", "--break, column 5"},
                        {parabola() + "--set k=2^", "--set, column 5"},
                        {parabola() + "--n 2^^3", "--n, column 3"},
                        {parabola() + "--tol 1e-8x", "--tol, column 5"}};
  for (const auto& [command, place] : faults) expect_refusal(command, "", place);
}

TEST_F(CliBvp, RefusesValuesThatMakeNoSense) {
  const Refusals faults{{bvp("u'' = 1", "1,1"), "expected a number above 1"},
                        {bvp("u'' = 1", "1,0"), "expected a number above 1"},
                        {bvp("u'' = 1", "0,inf"), "must be finite"},
                        {bvp("u'' = 1", "-1e308,1e308"), "overflows"},
                        {bvp("u'' = 1", "0"), "expected two limits"},
                        {bvp("u' = 1"), "--ode"},
                        {bvp("y'' = 1"), "the unknown is u"},
                        {bvp("u'' = u^2") + "--guess 1/x", "tercet: the guess is not finite at x = 0"},
                        {bvp("u'' = 1", "0,1", "0"), "--left"},
                        {parabola() + "--at 0.5,1.001", "expected a point from 0 to 1 but found 1.001"},
                        {parabola() + "--break -1", "expected a point from 0 to 1"},
                        {parabola() + "--tol 0", "above 0"},
                        {parabola() + "--tol -1e-3", "above 0"},
                        {parabola() + "--n 0", "whole number"},
                        {parabola() + "--n 2.5", "whole number"},
                        {parabola() + "--max-nodes 1", "whole number"},
                        {parabola() + "--n 8 --order 3", "expected 2 or 4"},
                        {parabola() + "--set u=1", "u is the variable"},
                        {parabola() + "--plot u.png", "expected a .svg file"},
                        {parabola() + "--out u.txt", "expected a .csv or .npy file"}};
  for (const auto& [command, words] : faults) expect_refusal(command, "", words);
}

TEST_F(CliBvp, RefusesOptionsThatDoNotGoTogether) {
  const Refusals faults{{parabola() + "--n 8 --tol 1e-3", "excludes"},
                        {parabola() + "--n 8 --max-nodes 9", "excludes"},
                        {parabola() + "--n 8 --grid -", "excludes"},
                        {parabola() + "--periodic", "excludes"},
                        {parabola() + "--order 4", "--order requires --n or --grid"},
                        {"bvp --ode \"u'' = 1\" --on 0,1 --left u=0", "give both --left and --right"},
                        {"bvp --ode \"u'' = u\" --periodic", "--on A,B"},
                        {"bvp --on 0,1 --periodic", "--ode is required"}};
  for (const auto& [command, words] : faults) expect_refusal(command, "", words);
}

TEST_F(CliBvp, APointThatRoundsPastTheEndIsTheEnd) {
  expect_values(answer(bvp("u'' = 0", "0,0.3", "u = 0", "u = 5") + "--at 0.1+0.2").at("at"), {5});
}

TEST_F(CliBvp, BadInputHasTheFixedKeysAsNull) {
  const json object = answer(bvp("u'' = 2x") + "--exact x", "", 2);
  EXPECT_EQ(object.at("status"), "bad_input");
  EXPECT_EQ(object.at("column"), 8);
  for (const char* key : {"nodes", "seconds", "error_estimate", "at", "error_max", "error_l2"})
    EXPECT_TRUE(object.at(key).is_null()) << key;
  EXPECT_FALSE(answer("bvp --bogus", "", 2).contains("error_max"));
}

TEST_F(CliBvp, AGridThatWillNotFitIsRefusedWithBothFigures) {
  for (const std::string& command : {parabola(), bvp("u'' = u^2")}) {
    expect_refusal(command + "--n 2^50", "", "a grid of 1125899906842624 intervals would take about ");
    expect_refusal(command + "--n 2^50", "", "B is available");
  }
}

TEST_F(CliBvp, ATableIsASourceInEveryForm) {
  const std::string cubic = bvp("u'' = f(x)", "0,1", "u = 0", "u = 1") + "--at 0.5 --table f=-";
  const std::vector<std::string> tables{"0 0\n1 6\n",
                                        "x,value\n2,12\n0.5,3\n-1,-6\n",
                                        "Load (N/m);x\n0,0;0,0\n6,0;1,0\n",
                                        ",x,q,f\n0,0,9,0\n1,1,9,6\n",
                                        "0 0\n0.999999999999999 6\n",
                                        files::npy("<f8", "(2, 2)", files::bytes_of<double>({0, 0, 1, 6}))};
  for (const std::string& table : tables) expect_values(answer(cubic, table).at("at"), {0.125});
}

TEST_F(CliBvp, ATableIsNotRoundedToFloat) {
  const std::string command = bvp("u'' = f", "1000,1001") + "--at 1000.5 --table f=- --precision float";
  expect_values(answer(command, "1000 0.1\n1001 0.1\n").at("at"), {-0.0125}, 1e-12);
}

TEST_F(CliBvp, ARepeatedXIsAJump) {
  const std::string wall = bvp("(k*u')' = 0", "0,1", "u = 0", "u = 4") + "--at 0.3,0.65 --table k=-";
  expect_values(answer(wall, "0 1\n0.3 1\n0.3 7\n1 7\n").at("at"), {3, 3.5});
  expect_values(answer(wall, "1 7\n0.3 7\n0.3 1\n0 1\n").at("at"), {3, 3.5});
}

TEST_F(CliBvp, ATableServesInAConditionAndAsAGuess) {
  const std::string cooled = bvp("(k*u')' = 0", "0,1", "u = 3", "-k*u' = u") + "--at 1 --table k=-";
  expect_values(answer(cooled, "0 2\n1 2\n").at("at"), {2});
  const std::string upper = bvp("u'' + exp(u) = 0") + "--at 0.5 --table g=- --guess g";
  expect_values(answer(upper, "0 0\n0.5 4\n1 0\n").at("at"), {4.09146724618926});
}

TEST_F(CliBvp, ALongTableRaisesTheNodeLimit) {
  std::string table;
  for (int k = 0; k <= 100'000; ++k) table += std::to_string(k) + " 2e-10\n";
  expect_values(answer(bvp("-u'' = f", "0,1e5") + "--at 5e4 --table f=-", table).at("at"), {0.25});
}

TEST_F(CliBvp, MoreCheckPointsFindANarrowerFeature) {
  const std::string needle = bvp("-u'' = exp(-((x*x - 0.09)/6e-6)^2)/(1e-5*sqrt(pi))") + "--at 0.5 ";
  expect_values(answer(needle + "--check-points 1e5").at("at"), {0.15});
}

TEST_F(CliBvp, RefusesABadTableByItsFile) {
  const std::string command = bvp("u'' = f") + "--table f=rhs.txt ";
  const Refusals faults{{"0 1\n0.9 1\n", "rhs.txt: the table f goes from 0 to 0.9"},
                        {"0.1 1\n1 1\n", "does not cover the interval from 0 to 1"},
                        {"0 1\n0.6 1\n0.5 1\n1 1\n", "rhs.txt, line 3, column 1: x must rise"},
                        {"0 1\n0.5 1\n0.5 2\n0.5 3\n1 1\n", "rhs.txt, line 4, column 1: an x may come twice"},
                        {"0 1\n1 nan\n", "rhs.txt, line 2, column 2"},
                        {"x,a,b\n0,1,2\n1,1,2\n", "expected one column besides x, or one named f"},
                        {"1\n2\n", "expected the columns x and y\n"}};
  for (const auto& [table, words] : faults) expect_refusal(command, table, words);
  expect_refusal(command + "--set f=1", "0 1\n1 1\n", "f is set twice");
  expect_refusal(command + "--table f=rhs.txt", "0 1\n1 1\n", "f is set twice");
  expect_refusal(parabola() + "--table rhs.txt", "", "expected NAME=FILE");
  expect_refusal(parabola() + "--table f=absent.csv", "", "cannot open absent.csv");
}

TEST_F(CliBvp, ATableThatIsNotUsedGetsANote) {
  EXPECT_TRUE(contains(run(parabola() + "--table k=rhs.txt --grid rhs.txt", "k,x\n1,0\n1,0.5\n1,1\n").err,
                       R"(columns: grid = "x" of rhs.txt; x, k = "x", "k" of rhs.txt)"));
  EXPECT_EQ(answer(parabola() + "--table k=-", "0 1\n1 1\n").at("notes").at(0),
            "--ode does not use the table k");
}

TEST_F(CliBvp, SolvesOnTheNodesInAFile) {
  const std::string command = "bvp --ode \"-u'' = 2\" --left u=0 --right u=0 --grid - ";
  const std::vector<double> rows{0, 0, 1, 0.1, 0.09, 0.8, 0.5, 0.25, 0, 0.75, 0.1875, -0.5, 1, 0, -1};
  expect_numbers(run(command, "0\n0.1\n0.5\n0.75\n1\n").out, rows, 1e-13);
  expect_numbers(run(command + "--on 0,1 --order 4", "x\n1\n0.75\n0.5\n0.1\n0\n").out, rows, 1e-13);
  expect_numbers(run(command, "x,\n0,\n0.1,\n0.5,\n0.75,\n1,\n").out, rows, 1e-13);
  expect_numbers(run(command, "x,u,u'\n0,7,7\n0.1,7,7\n0.5,7,7\n0.75,7,7\n1,7,7\n").out, rows, 1e-13);
}

TEST_F(CliBvp, RefusesABadGrid) {
  const Refusals faults{{"0\n0.5\n2\n", "rhs.txt: the grid goes from 0 to 2, but --on from 0 to 1"},
                        {"0\n0.5\n0.5\n1\n", "rhs.txt, line 3, column 1: x must rise"},
                        {"0 7\n1 7\n", "expected one column, or one named x"},
                        {"0\n", "2 samples or more"}};
  for (const auto& [grid, words] : faults) expect_refusal(parabola() + "--grid rhs.txt", grid, words);
}

}  // namespace
}  // namespace program
