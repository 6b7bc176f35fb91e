/// \file
/// `tercet integrate` on files of samples.
#include <string>

#include "files.hpp"
#include "program.hpp"

namespace program {
namespace {

using CliSamples = Cli;

const char* const squares = "0 0\n1 1\n2 4\n3 9\n";

TEST_F(CliSamples, UsesTheTrapezoidRuleUnlessTold) {
  const Result result = run("integrate rhs.txt", squares);
  EXPECT_EQ(result.out, "9.5\n");
  EXPECT_TRUE(contains(result.err, "column 2 over column 1 with 4 samples by the trapezoid rule"))
      << result.err;
  const json object = answer("integrate -", squares);
  EXPECT_EQ(object.at("status"), "ok");
  EXPECT_EQ(object.at("value"), 9.5);
  EXPECT_EQ(object.at("evaluations"), 4);
  EXPECT_GE(object.at("error_estimate"), 0.5);
  EXPECT_TRUE(answer("integrate -", "0 0\n1 1\n").at("error_estimate").is_null());
}

TEST_F(CliSamples, SimpsonIsExactForAParabolaWithAnEvenCountOrAnUnevenGrid) {
  expect_numbers(run("integrate --rule simpson -", squares).out, {9});
  expect_numbers(run("integrate --rule simpson -", "0 0\n0.5 0.25\n2 4\n3 9\n").out, {9}, 1e-14);
  expect_numbers(run("integrate --rule simpson -", "3 9\n2 4\n0.5 0.25\n0 0\n").out, {-9}, 1e-14);
}

TEST_F(CliSamples, IntegratesEachColumnInEverySpaceAndPrecision) {
  const std::string input = "0 0 1\n1 1 1\n3 9 1\n";
  for (const std::string space : {"host", "device", "hybrid"}) {
    EXPECT_EQ(run("integrate - --space " + space, input).out, "10.5 3\n");
    EXPECT_EQ(run("integrate - --precision float --cumulative --space " + space, input).out,
              "0 0\n0.5 1\n10.5 3\n");
  }
  EXPECT_EQ(answer("integrate -", input).at("value"), json::parse("[10.5, 3]"));
}

TEST_F(CliSamples, AFloatKeepsTheStepsOfAGridFarFromZero) {
  EXPECT_EQ(run("integrate --precision float -", "1700000000 1\n1700000200 2\n1700000400 3\n").out, "800\n");
  EXPECT_EQ(run("integrate --precision float -", "-1000000000 1\n-1000000001 1\n").out, "-1\n");
}

TEST_F(CliSamples, ACommentWithOneKnownNameIsAHeaderWithANote) {
  const Result result = run("integrate -", "# force time\n1 0\n2 10\n4 20\n");
  EXPECT_EQ(result.out, "45\n");
  EXPECT_TRUE(contains(result.err, "line 1: taking this comment as the header")) << result.err;
  EXPECT_EQ(run("integrate --y force -", "# distance force\n0 1\n10 2\n20 4\n").out, "45\n");
  EXPECT_EQ(run("integrate -", "# measured over time\n0 1\n10 2\n20 4\n").out, "45\n");
}

TEST_F(CliSamples, YAloneTakesAStepOrItsEnds) {
  const std::string y = "0\n1\n4\n9\n";
  EXPECT_EQ(run("integrate - --step 1/2", y).out, "4.75\n");
  EXPECT_EQ(run("integrate - --step -1", y).out, "-9.5\n");
  EXPECT_EQ(run("integrate - --on -3,3", y).out, "19\n");
  EXPECT_EQ(run("integrate - --step 1", "0,1,4,9\n").out, "9.5\n");
  EXPECT_EQ(run("integrate - --step 1", "\"\",\"x\"\n\"1\",1\n\"2\",4\n").out, "2.5\n");
  EXPECT_EQ(run("integrate - --step 1", squares).out, "4.5 9.5\n");
  expect_refusal("integrate -", y, "for y alone, give --step or --on");
  expect_refusal("integrate - --step 1", "x,y\n0,0\n2,1\n", "\"x\" seems to be the grid");
}

TEST_F(CliSamples, WritesTheCumulativeIntegral) {
  EXPECT_EQ(answer("integrate - --cumulative", squares).at("cumulative"),
            json::parse("[[0], [0.5], [3], [9.5]]"));
  EXPECT_EQ(answer("integrate - --cumulative --out area.csv", squares).at("value"), 9.5);
  EXPECT_EQ(read("area.csv"), "0\n0.5\n3\n9.5\n");
}

TEST_F(CliSamples, FindsXAndYAsPeopleSaveThem) {
  for (const std::string& input :
       {std::string("x,y\n0,1\n2,4\n"), std::string("Y;X\r\n1,0;0\r\n4,0;2\r\n"),
        std::string("# y x\n1 0\n4 2\n"), std::string("depth [m],salinity\n0,1\n2,4\n"),
        std::string("t,x\n0,1\n2,4\n"), std::string("depth,load,site\n0,1,a;b\n2,4,c\n"),
        std::string("Time (s),O2\n0,1\n2,4\n"), std::string(",depth,load\n0,0,1\n1,2,4\n"),
        std::string("site,x,y,remark\nOslo,0,1,wet\nBonn,2,4,\n"),
        files::utf16(u"Run 7\r\nx\ty\r\n0\t1\r\n2\t4\r\n"),
        files::npy("<f8", "(2, 2)", files::bytes_of<double>({0, 1, 2, 4}))}) {
    const Result result = run("integrate -", input);
    EXPECT_EQ(result.out, "5\n") << input << result.err;
  }
}

TEST_F(CliSamples, NotesWhatItLeavesOutAndWhatItDoubts) {
  EXPECT_TRUE(contains(run("integrate -", "id,x,y,site\n1,0,1,Oslo\n2,2,4,Bonn\n").err,
                       R"(leaving out "id", "site")"));
  expect_refusal("integrate -", "0 1 2 3\n1 2 4 8\n", "transpose");
  EXPECT_TRUE(contains(run("integrate - --step 1", "y,z\n1,1.5\n# two\n2,2\n\n4,4\n").err,
                       "line 5: skipping this empty row"));
  EXPECT_FALSE(contains(run("integrate - --step 1", "\n1\n# two\n2\n\n").err, "empty row"));
}

TEST_F(CliSamples, NoRowIsLost) {
  expect_refusal("integrate -", "x;y\n0;1\n#NV;5\n2;1\n", "line 3, column 1");
  EXPECT_EQ(run("integrate -", "name,x,y\na,0,1\n% b,1,200\nc,2,3\n").out, "202\n");
  expect_refusal("integrate - --step 1", "y\n1\n\n4\n", "line 3, column 1: in a lone column");
}

TEST_F(CliSamples, ALoneColumnWithDecimalCommasNeedsAnOption) {
  const std::string input = "Kraft, N\n1,5\n2,5\n3,5\n";
  expect_refusal("integrate - --step 1", input, "--decimal comma for one or --separator comma");
  expect_refusal("integrate - --step 1 --y Kraft", input, "--decimal comma");
  EXPECT_EQ(run("integrate - --step 1 --decimal comma", input).out, "5\n");
  EXPECT_EQ(run("integrate - --step 1 --separator comma", input).out, "4 10\n");
  EXPECT_EQ(run("integrate -", "1,5\n2,5\n3,5\n").out, "10\n");
}

TEST_F(CliSamples, ACounterBelowSettingsIsNotTakenForX) {
  for (const std::string input :
       {"Time,Volts,Origin,Step,\nIndex,V,0,2e-6,\n0,2,\n1,4,\n2,2,\n",
        "X,CH1,Start,Increment\nSequence,VOLT,0,2e-6\n0,2,,\n1,4,,\n2,2,,\n",
        "# dt = 2e-6\nSample;V\n0;2\n1;4\n2;2\n", "Sample Interval,2e-6\nX,CH1\n0,2\n1,4\n2,2\n",
        "# Sample rate: 500000 Hz\n0 2\n1 4\n2 2\n", "Sampled with dt = 2e-6 s\n0 2\n1 4\n2 2\n",
        "Interval;2e-6\nSample;Volts\n1;2\n2;4\n3;2\n"}) {
    expect_refusal("integrate -", input, "give --step");
    expect_numbers(run("integrate - --step 2e-6", input).out, {1.2e-5});
    EXPECT_EQ(run("integrate - --x 1", input).out, "6\n") << input;
  }
  expect_refusal("integrate -", "Sample Interval,2e-6\nIndex,V,I\n0,1,1\n1,2,2\n", "give --step");
  for (const std::string title : {"Loads at 21.5 C", "Beam width at 532 nm", "Heart rate of subject 12",
                                  "Step response of pump 1", "# dt = 1", "# dt = 0.1\nx y"})
    EXPECT_EQ(run("integrate -", title + "\n0 2\n1 4\n2 2\n").out, "6\n") << title;
}

TEST_F(CliSamples, AnIndexBeforeAnEvenGridIsNotTakenForX) {
  const std::string rows = "0,0.0,2\n1,0.5,2\n2,1.0,2\n3,1.5,2\n";
  for (const std::string header : {"", "Sample,depth,load\n", "X,depth,load\n"}) {
    expect_refusal("integrate -", header + rows, "only counts the rows");
    EXPECT_EQ(run("integrate - --x 2 --y 3", header + rows).out, "3\n") << header;
  }
  EXPECT_EQ(run("integrate -", "t,u,v\n" + rows).out, "2.25 6\n");
  EXPECT_EQ(run("integrate -", "0 0 1\n1 1 1\n2 4 1\n3 9 1\n").out, "9.5 3\n");
}

TEST_F(CliSamples, AUnitMayTouchTheNameOfX) {
  EXPECT_EQ(run("integrate -", "Force(N),Time(s)\n1,0\n2,1\n4,2\n").out, "4.5\n");
  EXPECT_EQ(run("integrate -", "Scan,t/ms,F\n1,0,2\n2,2,4\n3,4,2\n").out, "12\n");
  expect_refusal("integrate -", "F(N),x(m)\n1,0\n2,1\n", "choose it with --x");
}

TEST_F(CliSamples, AnotherQuantityMayBeNamedXOrT) {
  const std::string rows = "\n100,1,5\n200,2,6\n400,3,7\n";
  for (const std::string header : {"Frequency (Hz),R (Ohm),X (Ohm)", "Depth (m),t (\u00b0C),S",
                                   "Timestamp,X,Y", "Sample,Time_s,V", "Sample,Timestamp,V"})
    expect_refusal("integrate -", header + rows, "x may be");
  for (const std::string header : {"F (N),x (in),G", "V,Time (hr),G", "Timestamp,Time (s),V"})
    EXPECT_EQ(run("integrate -", header + rows).out, "450 12\n") << header;
  for (const std::string header : {"Wavelength_nm,Abs,Time_s", "Elapsed (s),Power (W),Timestamp"})
    EXPECT_EQ(run("integrate -", header + rows).out, "650 1850\n") << header;
}

TEST_F(CliSamples, ReadsPastSettingsUnitsAndQuotes) {
  EXPECT_EQ(run("integrate -", "\"Probe =\",10,1\n\"Range =\",0.2,5\nt,p,q\n0,2,1\n1,4,1\n2,2,1\n").out,
            "6 2\n");
  EXPECT_EQ(run("integrate -", "Volts,Time\nV,s\n1,0\n4,2\n").out, "5\n");
  const std::string quoted = "\"flow\nrate\",\"Time\n(s)\",\"5\"\" pipe\"\n1,0,2\n4,2,8\n";
  EXPECT_EQ(run("integrate - --y '5\" pipe' --y 'flow rate'", quoted).out, "10 5\n");
}

TEST_F(CliSamples, RefusesNumbersThatItCannotUse) {
  expect_refusal("integrate -", "0 1\n1 1+2j\n", "line 2, column 2: this number is complex");
  expect_refusal("integrate -", files::npy("<c8", "(2, 2)", std::string(32, '\0')), "complex");
  const std::string single = "integrate --precision float ";
  expect_refusal(single + '-', "0 6e-50\n1 6e-50\n", "too small for a float");
  expect_refusal(single + '-', "0 1\n6e-50 1\n", "too small for a float");
  expect_refusal(single + "- --on 0,6e-50", "1\n1\n", "too small for a float");
  expect_refusal(single + "--f 'a*x' --set a=6e-50 --on 0,1", "", "too small for a float");
}

TEST_F(CliSamples, OptionsChooseColumnsByNameOrNumber) {
  const std::string input = "flow rate (l/s),date,depth,heat\n1,2024-01-01,0,10\n4,2024-01-02,2,20\n";
  EXPECT_EQ(run("integrate --x depth --y 4 --y flow_rate -", input).out, "30 5\n");
  EXPECT_EQ(run("integrate --y 'flow rate (l/s)' --step 2 -", input).out, "5\n");
  expect_refusal("integrate --x height -", input, R"("depth", "heat", or a number from 1 to 4)");
}

TEST_F(CliSamples, RefusesAnXThatIsNotMonotoneWithItsLine) {
  expect_refusal("integrate rhs.txt", "y,x\n# first\n0,0\n1,2\n\n2,1\n",
                 "rhs.txt, line 6, column 2: x must rise");
  expect_refusal("integrate rhs.txt", "2 0\n1 1\n1 2\n", "line 3, column 1");
  expect_refusal("integrate --precision float -", "0 1\n1000000000 1\n1000000001 1\n", "repeats, as a float");
  expect_refusal("integrate -", files::npy("|i1", "(3, 2)", "bbccaa"), "row 3, column 1");
}

TEST_F(CliSamples, RefusesBadFilesAndOptions) {
  expect_refusal("integrate -", "x,y\n0,1\n", "2 samples or more");
  expect_refusal("integrate -", "x,y\n0,1\n1,\n2,3\n", "line 3, column 2");
  expect_refusal("integrate - --step 1", "load\n\"\"\n1\n2\n", "line 2, column 1: expected a number");
  expect_refusal("integrate -", "x,a,b\n0,1,\n1,2,3\n", "line 2, column 3");
  expect_refusal("integrate -", "date,load\n2024-01-01,1\n2024-01-02,2\n", "line 2, column 1");
  expect_refusal("integrate - --rule gauss", squares, "needs --f");
  expect_refusal("integrate - --tol 1e-3", squares, "excludes");
  expect_refusal("integrate - --rule simpson --n 3", squares, "excludes");
  expect_refusal("integrate - --step 1 --on 0,1", squares, "excludes");
  expect_refusal("integrate - --step 0", squares, "other than 0");
  expect_refusal("integrate - --on 0,inf", squares, "infinite limit");
}

TEST_F(CliSamples, AnOverflowIsAFailureThatNamesItsColumn) {
  const json object = answer("integrate -", "x,a,b\n0,1,1e300\n1e10,1,1e300\n", 1);
  EXPECT_EQ(object.at("status"), "non_finite_value");
  EXPECT_TRUE(contains(object.at("message"), "\"b\""));
}

}  // namespace
}  // namespace program
