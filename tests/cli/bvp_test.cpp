/// \file
/// What `tercet bvp` solves, and what it says of that.
#include "bvp.hpp"

#include <cmath>
#include <sstream>
#include <string>

namespace program {
namespace {

TEST_F(CliBvp, ResolvesALayerToTheDefaultTolerance) {
  const json object = answer(bvp("eps*u'' = u'", "0,1", "u = 1", "u = 0") +
                             "--set eps=1e-5 --exact '-expm1((x-1)/eps)' --at 1-eps,0.5");
  EXPECT_EQ(object.at("status"), "ok");
  EXPECT_EQ(object.at("method"), "adaptive");
  EXPECT_LE(object.at("error_estimate"), 1e-8);
  EXPECT_LE(object.at("error_max"), 1e-8);
  EXPECT_GT(object.at("seconds"), 0);
  expect_values(object.at("at"), {1 - std::exp(-1.0), 1});
  EXPECT_NEAR(object.at("at_derivative").at(0), -1e5 * std::exp(-1.0), 1e-3);
}

TEST_F(CliBvp, ALooserToleranceTakesFewerNodes) {
  const std::string layer = bvp("1e-4*u'' = u'", "0,1", "u = 1", "u = 0");
  EXPECT_LT(answer(layer + "--tol 1e-3").at("nodes"), answer(layer + "--tol 10^-11").at("nodes"));
}

TEST_F(CliBvp, ValuesMayBeginWithAMinusAndBeFormulas) {
  const json object =
      answer(bvp("-u'' = 2*k", "-L,L", "-u = 0", "-u = k - 3") +
             "--set k=3 --set L=k/3 --guess -x --at -L/2,0 --break -L/4 --exact '-k*(x^2 - L)'");
  expect_values(object.at("at"), {2.25, 3});
  EXPECT_LE(object.at("error_max"), 1e-12);
}

TEST_F(CliBvp, SaysWhatItSawAndUsed) {
  struct Case {
    std::string command;
    bool is_linear;
    bool is_constant;
    std::string method;
    std::string words;
  };
  for (const Case& c :
       {Case{wave() + "--n 2^6", true, true, "toeplitz", "constant coefficients"},
        Case{bvp("u'' = x*u + 1") + "--n 64", true, false, "tridiagonal", "variable coefficients"},
        Case{bvp("u'' = u^2 + 1"), false, false, "adaptive", "a nonlinear equation"}}) {
    const json object = answer(c.command);
    EXPECT_EQ(object.at("linear"), c.is_linear) << c.command;
    EXPECT_EQ(object.at("constant_coefficients"), c.is_constant) << c.command;
    EXPECT_EQ(object.at("method"), c.method) << c.command;
    EXPECT_EQ(object.at("at"), json::array());
    EXPECT_FALSE(object.contains("error_max"));
    const std::string summary = run(c.command).err;
    EXPECT_TRUE(contains(summary, c.words)) << summary;
    EXPECT_TRUE(
        contains(summary, "order " + object.at("order").dump() + ", " + object.at("nodes").dump() + " nodes"))
        << summary;
  }
}

TEST_F(CliBvp, TheErrorOnAGridFallsWithTheOrder) {
  for (const int order : {2, 4}) {
    const std::string command = wave() + "--exact 'sin(pi*x)' --order " + std::to_string(order);
    const json coarse = answer(command + " --n 32");
    const json fine = answer(command + " --n 64");
    EXPECT_EQ(fine.at("nodes"), 65);
    EXPECT_EQ(fine.at("order"), order);
    for (const char* key : {"error_max", "error_l2"})
      EXPECT_NEAR(std::log2(coarse.at(key).get<double>() / fine.at(key).get<double>()), order, 0.1) << key;
  }
}

TEST_F(CliBvp, TheGuessPicksTheBranch) {
  const std::string bratu = bvp("u'' + exp(u) = 0") + "--at 0.5 ";
  const auto peak = [](double theta) { return 2 * std::log(std::cosh(theta / 4)); };
  expect_values(answer(bratu).at("at"), {peak(1.517164599050754)});
  const json upper = answer(bratu + "--set h=16 --guess 'h*x*(1-x)'");
  expect_values(upper.at("at"), {peak(10.93870277212211)}, 1e-7);
  EXPECT_GT(upper.at("newton_steps"), 1);
}

TEST_F(CliBvp, APeriodicPoissonProblemGetsZeroMean) {
  const std::string command = "bvp --ode \"-u'' = cos(x)\" --on 0,2*pi --periodic --at 0,pi ";
  const json object = answer(command);
  expect_values(object.at("at"), {1, -1});
  EXPECT_EQ(object.at("zero_mean"), true);
  EXPECT_TRUE(contains(run(command).err, "zero mean"));
  EXPECT_FALSE(contains(run(parabola()).err, "zero mean"));
}

TEST_F(CliBvp, ABreakBecomesANode) {
  const std::string wall = bvp("((x < 0.3 ? 1 : 7)*u')' = 0", "0,1", "u = 0", "u = 4") + "--break 0.3 ";
  expect_values(answer(wall + "--at 0.3,0.65").at("at"), {3, 3.5});
  EXPECT_TRUE(contains(run(wall + "--n 4").out, "\n0.3 "));
}

TEST_F(CliBvp, EverySpaceGivesTheAnswer) {
  for (const std::string space : {"host", "device", "hybrid"}) {
    const json object = answer(parabola() + "--at 0.5 --n 100 --space " + space);
    expect_values(object.at("at"), {0.25}, 1e-14);
    EXPECT_EQ(object.contains("device_share"), space == "hybrid");
  }
}

TEST_F(CliBvp, MeasuresTheErrorsAsDocumented) {
  const json object = answer(parabola() + "--n 2 --exact 'x*(1 - x) + 2*x'");  // 0, 1.25 and 2.
  EXPECT_NEAR(object.at("error_max_scaled"), 2.0 / 3, 1e-14);
  EXPECT_NEAR(object.at("error_max"), 2, 1e-14);
  EXPECT_NEAR(object.at("error_l2"), std::sqrt(5 / (1.25 * 1.25 + 4)), 1e-14);
  EXPECT_NEAR(answer(parabola() + "--n 2 --exact 0").at("error_l2"), 0.25 / std::sqrt(3.0), 1e-14);
  EXPECT_NEAR(object.at("scale"), 0.25, 1e-4);
  EXPECT_TRUE(contains(run(parabola() + "--n 2 --exact 'x*(1 - x) + 2*x'").err,
                       "true error: 0.89 at the nodes; relative 2-norm 0.95"));
}

TEST_F(CliBvp, TheNormNeitherOverflowsNorUnderflows) {
  for (const std::string size : {"1e200", "1e-200"}) {
    const json object = answer(bvp("-u'' = 2*s") + "--n 200000 --exact '2*s*x*(1 - x)' --set s=" + size);
    EXPECT_NEAR(object.at("error_l2"), 0.5, 1e-12) << size;
  }
}

TEST_F(CliBvp, AnAdaptiveSolutionIsMeasuredBetweenItsNodesToo) {
  std::istringstream rows(run(parabola()).out);
  std::string skipped;
  std::string second;
  std::getline(rows, skipped);
  rows >> second;
  const std::string bump = "--exact 'x*(1 - x) + (x > 0 && x < " + second + ")'";
  EXPECT_NEAR(answer(parabola() + bump).at("error_max"), 1, 1e-12);
  EXPECT_LE(answer(parabola() + bump).at("error_l2"), 1e-12);
  EXPECT_LE(answer(parabola() + "--n 4 --exact 'x*(1 - x) + (x > 0 && x < 0.25)'").at("error_max"), 1e-14);
}

TEST_F(CliBvp, AnExactValueThatIsNotFiniteIsNotHidden) {
  const json sphere =
      answer(bvp("u'' + 2*u'/x + u = 0", "0,1", "u' = 0", "u = sin(1)") + "--exact 'sin(x)/x'");
  EXPECT_LE(sphere.at("error_max"), 1e-8);
  EXPECT_TRUE(contains(sphere.at("notes").at(0), "--exact is not finite at x = 0")) << sphere;
  expect_refusal(parabola() + "--n 4 --exact '1/(x - 0.5)' --out u.csv", "",
                 "--exact is not finite at x = 0.5");
  expect_refusal(parabola() + "--n 4 --exact 'sqrt(x - 0.3)'", "", "--exact is not finite at x = 0.25");
  EXPECT_FALSE(exists("u.csv"));
}

TEST_F(CliBvp, ANonlinearEndConditionIsMet) {
  const std::string command = bvp("u'' = 0", "0,1", "u = 0", "u^3 = 8") + "--at 0.25,1";
  expect_values(answer(command).at("at"), {0.5, 2});
  expect_values(answer(command + " --n 10").at("at"), {0.5, 2});
}

TEST_F(CliBvp, TheLastNodeIsExactlyTheEnd) {
  for (const std::string mesh : {"--n 3", "--n 7", "--n 49", "--tol 1e-6"}) {
    const std::string table = run(bvp("u'' = 1", "0.1,0.7") + mesh).out;
    EXPECT_EQ(table.substr(0, 4), "0.1 ") << mesh;
    EXPECT_EQ(table.substr(table.rfind('\n', table.size() - 2), 5), "\n0.7 ") << mesh;
  }
}

TEST_F(CliBvp, AProblemWithNoSolutionFailsAndSaysSo) {
  for (const std::string& command :
       {bvp("u'' = -u", "0,pi", "u = 0", "u = 1"), explosion(), bvp("u'' = 1", "0,1", "u' = 0", "u' = 0")}) {
    const json object = answer(command + "--at 0.5 --exact x", "", 1);
    EXPECT_EQ(object.at("status"), "no_solution") << object;
    for (const char* key : {"nodes", "error_estimate", "at", "error_max", "error_l2"})
      EXPECT_TRUE(object.at(key).is_null()) << key;
    const Result result = run(command);
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(contains(result.err, object.at("message"))) << result.err;
  }
}

TEST_F(CliBvp, AFailureNamesTheOptionsThatMayHelp) {
  EXPECT_TRUE(contains(answer(explosion(), "", 1).at("message"), "--guess"));
  const json crowded = answer(bvp("u'' = -1e6*u", "0,1", "u = 0", "u = 1") + "--max-nodes 200", "", 1);
  EXPECT_EQ(crowded.at("status"), "node_limit");
  EXPECT_TRUE(contains(crowded.at("message"), "--max-nodes")) << crowded;
  EXPECT_FALSE(contains(crowded.at("message"), "--guess")) << crowded;
  EXPECT_TRUE(contains(answer(wave() + "--tol 1e-20", "", 1).at("message"), "--tol"));
}

TEST_F(CliBvp, AGridWithNoRightDigitFailsOrIsRawWithANote) {
  const std::string layer = bvp("1e-4*u'' = u'", "0,1", "u = 1", "u = 0");
  EXPECT_EQ(answer(layer + "--n 10", "", 1).at("status"), "node_limit");
  EXPECT_TRUE(contains(run(layer + "--n 10").err, "--raw"));
  EXPECT_EQ(run(layer + "--raw").status, 2);
  const std::string coarse = layer + "--n 10 --raw";
  EXPECT_TRUE(contains(run(coarse).err, "tercet: note: the grid is too coarse"));
  const json object = answer(coarse);
  EXPECT_EQ(object.at("status"), "ok");
  EXPECT_TRUE(contains(object.at("notes").at(0), "too coarse")) << object;
  EXPECT_FALSE(answer(parabola()).contains("notes"));
}

TEST_F(CliBvp, TheExamplesInTheHelpWork) {
  std::istringstream help(run("bvp --help").out);
  const std::string start = "  tercet ";
  int examples = 0;
  for (std::string line; std::getline(help, line);) {
    if (line.rfind(start, 0) != 0) continue;
    ++examples;
    const Result result = run(line.substr(start.size()));
    EXPECT_EQ(result.status, 0) << line << '\n' << result.err;
  }
  EXPECT_GE(examples, 5);
}

TEST_F(CliBvp, LargeGridsLoseNoDigits) {
  const json object = answer(wave() + "--n 67108864 --exact 'sin(pi*x)' --plot u.svg");
  EXPECT_EQ(object.at("method"), "toeplitz");
  EXPECT_EQ(object.at("nodes"), 67108865);
  EXPECT_LE(object.at("error_max"), 1e-13);
  EXPECT_LE(object.at("error_l2"), 1e-13);
  EXPECT_LT(read("u.svg").size(), 300'000U);
}

}  // namespace
}  // namespace program
