// `ulpgate selftest` passes, and fails when it should.
#include <set>
#include <sstream>

#include "suites/selftest/diagnosis.hpp"
#include "suites/selftest/faults.hpp"
#include "tests/support/program.hpp"
#include "text/matching.hpp"

namespace ulpgate::tests {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

class Selftest : public Program {
 protected:
  // An installation of the test's own, without any faulty kernels.
  Selftest() {
    fs::copy(build_folder() / "ulpgate", folder);
    for (const char* part : {"backends", "budgets"})
      fs::create_directory_symlink(build_folder() / part, folder / part);
    fs::create_directories(folder / "selftest/host");
  }

  Outcome run_on(const std::string& module, const std::string& globs) const {
    fs::copy(build_folder() / module, folder / "selftest/host/faulty.so");
    return shell("./ulpgate selftest --backend host " + globs);
  }
};

TEST_F(Selftest, CatchesEveryFaultOnTheHost) {
  const Outcome outcome = shell("ULPGATE_FAULT=crash ulpgate selftest --backend host");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  std::set<std::string> caught;
  std::set<std::string> suites;
  std::istringstream words(outcome.out);
  for (std::string word; words >> word;) {
    if (word != "caught" || !(words >> word)) continue;
    caught.insert(word);
    suites.insert(word.substr(0, word.find('/')));
  }
  EXPECT_EQ(caught.size(), suites::select_faults({}).size());
  EXPECT_GE(caught.size(), 25);
  EXPECT_EQ(suites.size(), 6);
}

TEST_F(Selftest, FailsWhenAFaultGoesUnnoticed) {
  const Outcome outcome = run_on("backends/host/libm.so", "elementwise/sign_of_zero elementwise/crash");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("MISSED +elementwise/crash +pass +pass"));
  EXPECT_THAT(outcome.out, HasSubstr("0 of 2 faults caught; 2 of 2 sound twins pass"));
}

// That module's product always flushes.
TEST_F(Selftest, FailsOnAWrongDiagnosisAndOnAFaultyTwin) {
  const Outcome outcome = run_on("faulty/host/kernels/faulty.so", "elementwise/nan_for_a_number");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, ContainsRegex("MISSED +elementwise/nan_for_a_number +FAIL +fail"));
  EXPECT_THAT(outcome.out, HasSubstr("0 of 1 faults caught; 0 of 1 sound twins pass"));
}

TEST_F(Selftest, WhatDidNotRunIsNotCaught) {
  const Outcome outcome = run_on("backends/host/libm.so", "'packet/*'");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, ContainsRegex("NOT RUN +packet/partial_mask +FAIL +unsupported"));
  EXPECT_THAT(outcome.out, HasSubstr("\n0 of "));
}

TEST_F(Selftest, RefusesAnUnknownKindAndABuildWithoutItsKernels) {
  expect_refusal("selftest packet/swapped_lane", 2, {"no kind of fault", "packet/swapped_lanes"});
  const Outcome outcome = shell("./ulpgate selftest --backend host");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("no faulty kernels for host"));
}

TEST_F(Selftest, ProvesABackendFolderWithItsOwnScreen) {
  fs::create_directories(folder / "own");
  fs::create_directories(folder / "tmp");
  fs::copy(build_folder() / "backends/host/libm.so", folder / "own");
  const std::string command = "TMPDIR=tmp ulpgate selftest reduction/dropped_tail --backend own";
  EXPECT_EQ(shell(command).status, 0);
  // This screen lacks what the tensor suites need.
  fs::copy(build_folder() / "selftest/host/wrong_screen/screen.so", folder / "own");
  EXPECT_EQ(shell(command).status, 3);
  EXPECT_TRUE(fs::is_empty(folder / "tmp"));
}

TEST(Diagnosis, OfASweepHoldsTheCountTheSizeAndTheInput) {
  reports::CaseResult right;
  right.status = reports::Status::fail;
  right.figures.inputs = std::uint64_t{1} << 32;
  right.figures.failed = right.figures.max_steps = 1;
  right.figures.worst.emplace_back().eval_args = {"0x0p+0"};
  const auto is_accepted = [](const reports::CaseResult& result) {
    return matches_any(suites::select_faults({"*/first_input"}).at(0).diagnoses,
                       suites::diagnosis_of(result));
  };
  EXPECT_TRUE(is_accepted(right));

  std::vector wrong(6, right);
  wrong[0].status = reports::Status::known;
  wrong[1].figures.inputs -= 1;
  wrong[2].figures.failed = 2;
  wrong[3].figures.max_steps = 2;
  wrong[4].figures.mismatches["nan"] = 1;
  wrong[5].figures.worst[0].eval_args = {"-0x0p+0"};
  for (const reports::CaseResult& result : wrong)
    EXPECT_FALSE(is_accepted(result)) << suites::diagnosis_of(result);
}

}  // namespace
}  // namespace ulpgate::tests
