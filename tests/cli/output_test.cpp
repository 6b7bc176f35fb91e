/// \file
/// What writing a file does to the files that are there.
#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <string>

#include "bvp.hpp"

namespace program {
namespace {

using CliOutput = CliBvp;

const char* const samples = "x,y\n0,1\n1,3\n";

TEST_F(CliOutput, NeverReplacesAnInputUnderAnyName) {
  write("in.csv", samples);
  write("formulas.txt", "x\n");
  fs::create_symlink("in.csv", path("soft.csv"));
  fs::create_symlink("in.csv", path("soft.svg"));
  fs::create_hard_link(path("in.csv"), path("hard.npy"));
  for (const std::string& command :
       {std::string("integrate in.csv"), std::string("integrate soft.csv"),
        std::string("integrate - <in.csv"), std::string("solve --toeplitz 1,4,1 in.csv"),
        std::string("solve rhs.txt in.csv"), std::string("rank formulas.txt in.csv --target y"),
        std::string("rank in.csv - --target y"), parabola() + "--table k=in.csv",
        parabola() + "--grid in.csv"}) {
    for (const std::string output : {" --out in.csv", " --out ./soft.csv", " --out hard.npy"})
      expect_refusal(command + output, samples, "input");
  }
  expect_refusal(parabola() + "--table k=in.csv --plot soft.svg", samples, "it is the input in.csv");
  EXPECT_EQ(read("in.csv"), samples);
  EXPECT_FALSE(has_draft());
}

TEST_F(CliOutput, TwoOutputsAreNotOneFile) {
  fs::create_symlink("u.csv", path("u.svg"));
  expect_refusal(parabola() + "--out u.csv --plot u.svg", "", "also the output u.svg");
  write("u.csv", "old");
  fs::create_hard_link(path("u.csv"), path("v.svg"));
  expect_refusal(parabola() + "--out u.csv --plot v.svg", "", "also the output v.svg");
  expect_refusal(parabola() + "--out u.csv --json >>v.svg", "", "standard output");
}

TEST_F(CliOutput, FollowsLinks) {
  fs::create_directory(path("runs"));
  fs::create_symlink("new.csv", path("runs/next.csv"));
  fs::create_symlink("runs/next.csv", path("soft.csv"));
  for (const std::string value : {"2", "4"}) {
    EXPECT_EQ(run("solve --toeplitz 0,1,0 - --out soft.csv", value).status, 0);
    EXPECT_EQ(read("runs/new.csv"), value + '\n');
  }
  EXPECT_TRUE(fs::is_symlink(path("soft.csv")) && fs::is_symlink(path("runs/next.csv")));

  write("old.csv", "a longer text");
  fs::create_hard_link(path("old.csv"), path("hard.csv"));
  EXPECT_EQ(run("integrate - --out hard.csv", samples).status, 0);
  EXPECT_EQ(read("old.csv"), "2\n");
  EXPECT_FALSE(has_draft());

  fs::create_symlink("loop.csv", path("loop.csv"));
  expect_refusal("integrate - --out loop.csv", samples, "cannot write loop.csv");
}

TEST_F(CliOutput, WritesThroughAFifo) {
  ASSERT_EQ(mkfifo(path("pipe.csv").c_str(), 0600), 0);
  const int pipe = open(path("pipe.csv").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  ASSERT_GE(pipe, 0);
  EXPECT_EQ(run("integrate - --out pipe.csv", samples).status, 0);
  std::array<char, 8> bytes{};
  EXPECT_EQ(::read(pipe, bytes.data(), bytes.size() - 1), 2);
  close(pipe);
  EXPECT_STREQ(bytes.data(), "2\n");
  EXPECT_TRUE(fs::is_fifo(path("pipe.csv")));
}

TEST_F(CliOutput, AFileKeepsItsModeAndANewOneFollowsTheUmask) {
  const auto mode_of = [&](const char* name) {
    return static_cast<int>(fs::status(path(name)).permissions());
  };
  const std::string command = parabola() + "--out u.csv --plot u.svg";
  EXPECT_EQ(run(command, "", "umask 027").status, 0);
  EXPECT_EQ(mode_of("u.csv"), 0640);
  EXPECT_EQ(run(command, "", "chmod 600 u.csv && chmod 666 u.svg").status, 0);
  EXPECT_EQ(mode_of("u.csv"), 0600);
  EXPECT_EQ(mode_of("u.svg"), 0666);
}

}  // namespace
}  // namespace program
