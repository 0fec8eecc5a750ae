// Several cases at once in one worker.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Jobs : public Program {
 protected:
  void expect_as_one_at_a_time(const std::string& run, int status) {
    EXPECT_EQ(shell(run + " --jobs 1 --out alone.json").status, status);
    EXPECT_EQ(shell(run + " --jobs 4 --out together.json").status, status);
    EXPECT_EQ(results_in("together.json"), results_in("alone.json"));
  }

  static std::string rarely() { return " --backend " + shell_word(build_folder() / "faulty/host/rarely"); }

  // The result of a function whose kernel misbehaves only once, run beside two sound ones and any others
  // named.
  json result_of_one_lapse(const std::string& function, int status, const std::string& more = "") {
    const std::string id = "elementwise/libm/" + function + "/f32";
    const json report =
        report_of(id + " '*/libm/add/f32' '*/libm/sub/f32' " + more + " --jobs 4" + rarely(), status);
    for (const json& each : report["cases"]) {
      if (each["id"] == id) return each;
    }
    return {};
  }
};

TEST_F(Jobs, GiveTheResultsOfOneAtATimeInTheSameOrder) {
  expect_as_one_at_a_time(
      "ulpgate run '*/libm/exp*/f*' 'elementwise/eigen/tanh/f32*' '*/libm/mul/c64' "
      "'reduction/eigen/sum/f32/*' "
      "'convolution/eigen/*/f64/col/*' --backend host",
      0);
  EXPECT_GT(results_in("together.json")["cases"].size(), 30);
}

TEST_F(Jobs, BlameOnlyTheCasesThatCrashHangOrOverrun) {
  expect_as_one_at_a_time("ulpgate run '*/libm/*/f32' --timeout 3" + faulty_kernels(), 1);
}

TEST_F(Jobs, GiveTheSameResultsOnADeviceWithRoomForOneCase) {
  make_pretend_gpu();
  expect_as_one_at_a_time(
      "PRETEND_BYTES=600000 ulpgate run '*/libm/exp*/f64' '*/libm/log*/f64' --backend pretend", 0);
}

// A quick run repeats a case at its baseline's full effort if its bits have changed.
TEST_F(Jobs, RepeatACaseAloneForABaseline) {
  const std::string cases = "'*/libm/sqrt/f64' '*/libm/cos/f64' '*/libm/mul/f32' --search 0";
  EXPECT_EQ(ulpgate("run " + cases + " --backend host --effort full --out old.json").status, 0);
  expect_as_one_at_a_time("ulpgate run " + cases + " --baseline old.json" + faulty_kernels(), 1);
}

TEST_F(Jobs, ACrashThatDoesNotComeBackIsStillAnError) {
  const json result = result_of_one_lapse("floor", 1);
  EXPECT_EQ(result["status"], "error");
  EXPECT_THAT(result["reason"], HasSubstr("the worker crashed"));
  EXPECT_THAT(result["reason"], HasSubstr("alone"));
}

TEST_F(Jobs, AnOverrunThatDoesNotComeBackStillFails) {
  const json result = result_of_one_lapse("ceil", 1);
  EXPECT_EQ(result["status"], "fail");
  EXPECT_TRUE(result["mismatches"].contains("overrun"));
  EXPECT_THAT(result["warnings"][0], HasSubstr("alone"));
}

TEST_F(Jobs, AShortageOfMemoryThatDoesNotComeBackIsNoError) {
  EXPECT_EQ(result_of_one_lapse("trunc", 0)["status"], "pass");
}

TEST_F(Jobs, ANeighboursShortageOfMemoryErasesNoFailure) {
  EXPECT_EQ(result_of_one_lapse("fabs", 1, "'*/libm/trunc/f32'")["status"], "fail");
}

TEST_F(Jobs, ANeighboursOverrunErasesNoFailure) {
  EXPECT_EQ(result_of_one_lapse("fabs", 1, "'*/libm/ceil/f32'")["status"], "fail");
}

TEST_F(Jobs, AHangThatDoesNotComeBackIsStillAnError) {
  const json result = result_of_one_lapse("rint", 1, "--timeout 2");
  EXPECT_EQ(result["status"], "error");
  EXPECT_THAT(result["reason"], HasSubstr("timed out"));
  EXPECT_GT(result["seconds"], 1);
}

// The case that hangs comes first, and the one that fails finishes behind it.
TEST_F(Jobs, AResumedRunKeepsWhatFinishedOutOfTurn) {
  for (const std::string signal : {"INT", "KILL"}) {
    SCOPED_TRACE(signal);
    const std::string run =
        "ulpgate run '*/libm/rint/f32' '*/libm/fabs/f32' --jobs 2 --out r.json" + rarely();
    shell("rm -f hung 'was wrong' r.json*; " + run +
          " & timeout 30 sh -c 'until grep -qs /fabs/ r.json.partial; do sleep 0.05; done'; kill -" + signal +
          " $!; wait");
    last = shell(run + " --resume");
    EXPECT_EQ(last.status, 1);
    EXPECT_THAT(last.err, HasSubstr("after 1 of 2"));
    const json cases = results_in("r.json")["cases"];
    EXPECT_EQ(cases[0]["status"], "pass");
    EXPECT_EQ(cases[1]["status"], "fail");
  }
}

TEST_F(Jobs, RefuseANumberOutOfRange) { expect_refusal("run --jobs 0", 2, {"--jobs"}); }

}  // namespace
}  // namespace ulpgate::tests
