// Signals, a full disk and a small device.
#include <fmt/format.h>

#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Survival : public Program {
 protected:
  // The faulty backend crashes in the first of these, hangs in the second, and refuses the third.
  const std::string run = "run '*/libm/tan/f32' '*/libm/asin/f32' '*/libm/acos/f32'" + faulty_kernels();

  // Runs the shell command `stop` while the second case hangs, and returns once ulpgate and its worker are
  // gone. Both have the pipe to `cat` open.
  Outcome stop_in_a_hang(const std::string& stop) const {
    return shell(
        fmt::format("{{ setsid ulpgate {} --out r.json & until grep -qs /tan/ r.json.partial; do sleep 0.05; "
                    "done; sleep 0.3; "
                    "{}; wait $!; echo exit $?; }} 2>&1 | timeout 100 cat",
                    run, stop));
  }

  bool has(const std::string& name) const { return std::filesystem::exists(folder / name); }

  json unbroken() {
    EXPECT_EQ(ulpgate(run + " --timeout 1 --out whole.json").status, 1);
    return results_in("whole.json");
  }
};

TEST_F(Survival, ASignalLeavesAnIncompleteReportAndNoProcess) {
  for (const char* stop :
       {"kill -INT $!", "kill -TERM $!", "/bin/kill -INT -- -$!", "/bin/kill -HUP -- -$!"}) {
    SCOPED_TRACE(stop);
    const Outcome outcome = stop_in_a_hang(stop);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::EndsWith("exit 1\n"));
    const json report = results_in("r.json");
    EXPECT_EQ(report["complete"], false);
    EXPECT_EQ(report["cases"].size(), 1);
    EXPECT_FALSE(has("r.json.partial"));
  }
  expect_valid_report("r.json");
  expect_refusal("run --baseline r.json", 2, {"interrupted"});
  EXPECT_EQ(ulpgate("diff r.json r.json --fail-on none").status, 1);
  expect_refusal("merge r.json", 2, {"incomplete"});

  EXPECT_THAT(ulpgate(run + " --timeout 1 --out r.json --resume").err, HasSubstr("after 1 of 3"));
  EXPECT_EQ(results_in("r.json"), unbroken());
}

TEST_F(Survival, AKilledRunResumesWithTheCaseInHand) {
  const Outcome outcome = stop_in_a_hang("kill -9 $!");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_FALSE(has("r.json"));
  const std::string journal = read_text(folder / "r.json.partial") + R"({"id": "elementwise/libm/asin/f3)";
  write("r.json.partial", journal);

  const std::string again = run + " --out r.json --resume";
  write_budgets("b.json", R"({"cases": "*/libm/tan/f32", "max_ulp": 9})");
  expect_refusal(again + " --seed 1", 2, {"seed (0 and 1)"});
  expect_refusal(again + " --effort full", 2, {"effort (quick and full)"});
  expect_refusal(again + " --budgets b.json", 2, {"budgets"});
  expect_refusal(again + " --skip '*/acos/*'", 2, {"cases"});
  expect_refusal(again + " --require '*/acos/f32'", 2, {"required cases"});
  expect_refusal(again + " --shard 1/2", 2, {"shard"});
  expect_refusal("run '*/libm/tan/f32' --backend host --out r.json --resume", 2, {"cannot resume"});
  EXPECT_EQ(read_text(folder / "r.json.partial"), journal);

  EXPECT_EQ(ulpgate(again + " --timeout 1").status, 1);
  const json first = json::parse(read_text(folder / "r.json"))["cases"][0];
  EXPECT_THAT(journal, HasSubstr("\"seconds\":" + first["seconds"].dump()));
  EXPECT_EQ(results_in("r.json"), unbroken());
  EXPECT_FALSE(has("r.json.partial"));
}

TEST_F(Survival, ResumeSeesABackendThatWasBuiltAgain) {
  make_pretend_gpu();
  const std::string command = "run '*/libm/exp/f32' --backend pretend --out r.json --resume";
  EXPECT_THAT(ulpgate(command).err, HasSubstr("after 0 of 1"));
  EXPECT_THAT(ulpgate(command).err, HasSubstr("after 1 of 1"));
  shell("echo >>pretend/libm.so");
  last = ulpgate(command);
  EXPECT_EQ(last.status, 2);
  EXPECT_THAT(last.err, HasSubstr("backend or program files"));
  expect_refusal("run --resume", 2, {"--out"});
}

TEST_F(Survival, ResumeSeesALibraryThatWasBuiltAgain) {
  write("empty.c", "");
  const auto resume = [&](const std::string& change) {
    return shell(change + " && ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/own.so " +
                 "ulpgate run '*/libm/exp/f32' --backend host --out r.json --resume");
  };
  EXPECT_EQ(resume("cc -shared empty.c -o own.so").status, 0);
  EXPECT_EQ(resume("true").status, 0);
  EXPECT_THAT(resume("echo >>own.so").err, HasSubstr("backend or program files"));
}

TEST_F(Survival, ResumeRunsWhatFoundNoWorker) {
  std::filesystem::copy(build_folder() / "faulty/host/kernels", folder / "b");
  const std::string command =
      "run '*/libm/tan/f32' '*/libm/asin/f32' '*/libm/floor/f32' --backend ./b --timeout 2 --out r.json "
      "--resume";
  shell("ulpgate " + command +
        " & until grep -qs /tan/ r.json.partial; do sleep 0.05; done; mv b away; wait; mv away b");
  EXPECT_THAT(results_in("r.json")["cases"][2]["reason"], HasSubstr("not run"));
  ulpgate(command);
  EXPECT_EQ(results_in("r.json")["cases"][2]["status"], "fail");
}

TEST_F(Survival, ALostLogCostsNoReport) {
  last =
      shell(fmt::format("ulpgate {} --out r.json >/dev/full 2>&1 & until grep -qs /tan/ r.json.partial; do "
                        "sleep 0.05; done; kill $!; wait $!",
                        run));
  EXPECT_EQ(last.status, 1);
  EXPECT_EQ(results_in("r.json")["complete"], false);
  EXPECT_EQ(ulpgate("run '*/libm/exp/f32' --backend host --out r.json >/dev/full").status, 2);
  EXPECT_EQ(results_in("r.json")["complete"], true);
}

TEST_F(Survival, TheJournalFitsBesideAnyReport) {
  const std::string command = "run '*/libm/exp/f32' --backend host --out ";
  EXPECT_EQ(ulpgate(command + "/dev/fd/3 3>r.json").status, 0);
  expect_valid_report("r.json");
  EXPECT_EQ(ulpgate(command + std::string(255, 'r')).status, 0);
}

TEST_F(Survival, AFullDiskLeavesTheOldReportWhole) {
  const std::string arguments = "'*/libm/e*/f32' --backend host";
  const json whole = report_of(arguments, 0);
  const std::string old = read_text(folder / "report.json");
  // In blocks of 512 bytes: the first is too little for the journal, and the second only for the report.
  for (const std::size_t blocks : {old.size() / 1024, (old.size() - 1) / 512}) {
    last = shell(fmt::format("ulimit -f {}; ulpgate run {} --out report.json", blocks, arguments));
    EXPECT_EQ(last.status, 2);
    EXPECT_THAT(last.err, testing::ContainsRegex("cannot write '.*report.json"));
    EXPECT_EQ(read_text(folder / "report.json"), old);
  }
  write("old.json", old);
  EXPECT_EQ(ulpgate("run --resume --out report.json " + arguments).status, 0);
  EXPECT_EQ(results_in("report.json"), results_in("old.json"));
}

TEST_F(Survival, ShortMemoryChangesNoResult) {
  make_pretend_gpu();
  std::filesystem::copy(build_folder() / "backends/host/eigen_packet.so", folder / "pretend");
  const auto results_with = [&](int bytes, const std::string& arguments) {
    last = shell(
        fmt::format("PRETEND_BYTES={} ulpgate run --backend pretend --out r.json {}", bytes, arguments));
    return results_in("r.json");
  };
  for (const char* arguments : {"'*/libm/floor/f32' --effort full", "'*/libm/log10/f64' --effort full",
                                "'*/libm/pow/*' '*/libm/mul/c64' 'packet/*/pselect/f32'"}) {
    const json ample = results_with(1 << 30, arguments);
    EXPECT_EQ(last.status, 0) << last.out;
    EXPECT_EQ(results_with(600'000, arguments), ample) << arguments;
  }
  EXPECT_THAT(results_with(1000, "'*/libm/exp/f32'")["cases"][0]["reason"], HasSubstr("out of memory"));
  EXPECT_EQ(last.status, 1);
}

TEST_F(Survival, ASignalEndsTheCompilersOfABuild) {
  write("slow-g++", "#!/bin/sh\ntouch " + (folder / "started").string() + "\nsleep 500\n");
  const Outcome outcome = shell(
      "chmod +x slow-g++; { ulpgate build --platform host --compiler ./slow-g++ --out b & "
      "until test -e started; do sleep 0.05; done; kill $!; wait $!; echo exit $?; } 2>&1 3>&1 | timeout 100 "
      "cat");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::EndsWith("exit 1\n"));
}

TEST_F(Survival, ASignalEndsAJudgeThatWaitsForRows) {
  const Outcome outcome = shell(
      "mkfifo rows; ulpgate judge exp f32 rows --out r.json & exec 3>rows; yes 0,1 | head -n 1000000 >&3; "
      "kill $!; wait $!");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(results_in("r.json")["complete"], false);
}

}  // namespace
}  // namespace ulpgate::tests
