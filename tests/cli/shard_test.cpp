// A run on several processes, and its merge.
#include <fmt/format.h>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Shards : public Program {
 protected:
  // Writes s1.json and so on.
  void run_shards(const std::string& arguments, int count) const {
    for (int index = 1; index <= count; ++index)
      ulpgate(fmt::format("run {} --shard {}/{} --out s{}.json", arguments, index, count, index));
  }

  void expect_merge_to_equal_one_process(const std::string& shards, const std::string& arguments,
                                         int status) {
    report_of(arguments, status);
    const Outcome merged = ulpgate("merge --out merged.json " + shards);
    ASSERT_EQ(merged.status, status) << merged.err;
    EXPECT_EQ(json::diff(results_in("report.json"), results_in("merged.json")), json::array());
  }

  Outcome mpirun(int ranks, const std::string& arguments) const {
    return shell(fmt::format("mpirun --allow-run-as-root --oversubscribe --bind-to none -n {} ulpgate run {}",
                             ranks, arguments));
  }
};

TEST_F(Shards, SplitTheCasesEvenlyAndMergeIntoTheWhole) {
  const std::string arguments = "'*/libm/*/f32' 'reduction/*/f32/*' --backend host --require '*/rcbrt/f32'";
  run_shards(arguments, 3);
  expect_valid_report("s2.json");
  expect_merge_to_equal_one_process("s3.json s1.json s2.json", arguments, 1);
  const double third = static_cast<double>(results_in("report.json")["cases"].size()) / 3;
  for (const char* shard : {"s1.json", "s2.json", "s3.json"})
    EXPECT_NEAR(static_cast<double>(results_in(shard)["cases"].size()), third, third / 10);
}

TEST_F(Shards, SplitTheStartsOfASearch) {
  write_budgets("b.json", R"({"cases": "*/libm/pow/f32", "max_ulp": 0.5001},
      {"cases": "*/libm/pow/f32", "max_ulp": 0.501, "range": {"x": [1, 1000]}, "known_failure": "why"})");
  const std::string cases = "'*/libm/pow/f32' --backend host --effort full --budgets b.json";
  report_of(cases + " --search 0", 1);
  shell("mv report.json earlier.json");
  const std::string arguments =
      cases + " --search 3 --search-from earlier.json --baseline earlier.json --regressions-only";
  run_shards(arguments, 2);
  EXPECT_EQ(results_in("s1.json")["cases"][0]["search"]["starts"], 2);
  EXPECT_EQ(results_in("s2.json")["cases"][0]["search"]["starts"], 1);
  EXPECT_NE(results_in("s1.json")["cases"][0]["worst"], results_in("s2.json")["cases"][0]["worst"]);
  expect_merge_to_equal_one_process("s2.json s1.json", arguments, 0);
  EXPECT_EQ(results_in("merged.json")["cases"][0]["status"], "fail");

  json crashed = results_in("s2.json");
  json& part = crashed["cases"][0];
  part = {{"id", part["id"]}, {"status", "error"}, {"part", part["part"]}};
  write("s2.json", crashed.dump());
  EXPECT_THAT(ulpgate("merge s1.json s2.json").out, HasSubstr("1 error"));
}

TEST_F(Shards, HoldToABaselineWhoseCaseIsGone) {
  json stored = report_of("'*/libm/exp*/f32' --backend host", 0);
  stored["cases"].push_back(stored["cases"][0]);
  stored["cases"].back()["id"] = "elementwise/libm/exp_gone/f32";
  write("stored.json", stored.dump());
  const std::string arguments = "'*/libm/exp*/f32' --backend host --baseline stored.json";
  run_shards(arguments, 2);
  expect_merge_to_equal_one_process("s1.json s2.json", arguments, 1);
}

TEST_F(Shards, ThatAreMissingDoubledOrMismatchedAreRefused) {
  const std::string run = "run '*/libm/exp*/f32' --backend host";
  run_shards(run.substr(4), 2);
  expect_refusal("merge s2.json --out m.json", 2, {"shard 1 of 2 is missing"});
  expect_refusal("merge s1.json s2.json s1.json --out m.json", 2, {"shard 1 of 2 is doubled"});
  expect_refusal("merge s1.json s2.json --out s1.json", 2, {"would overwrite"});
  write_budgets("b.json", R"({"cases": "*/libm/exp/f32", "max_ulp": 9})");
  const auto expect_mismatch = [&](const std::string& other, const std::string& cause) {
    ulpgate(other + " --out other.json");
    expect_refusal("merge s1.json other.json --out m.json", 2, {cause});
  };
  expect_mismatch(run, "not a shard");
  expect_mismatch(run + " --shard 2/3", "number of shards (2 and 3)");
  expect_mismatch(run + " --shard 2/2 --seed 1", "seed (0 and 1)");
  expect_mismatch(run + " --shard 2/2 --budgets b.json", "budgets");
  expect_mismatch(run + " --shard 2/2 --skip '*/exp2/*'", "cases");
  expect_mismatch("run '*/libm/exp*/f32' --shard 2/2" + faulty_kernels(), "not of one run");
  json damaged = results_in("s2.json");
  damaged["cases"].erase(0);
  write("other.json", damaged.dump());
  expect_refusal("merge s1.json other.json --out m.json", 2, {"of the run's"});
  EXPECT_FALSE(std::filesystem::exists(folder / "m.json"));

  expect_refusal(run + " --baseline s1.json", 2, {"only shard 1 of 2"});
  expect_refusal("diff s1.json s1.json", 2, {"only shard 1 of 2"});
  for (const char* shard : {"0/2", "3/2", "1", "1/0", "a/b", "1/2/3", "1/99999999999"})
    expect_refusal(run + " --shard " + shard, 2, {"--shard takes I/N"});
  EXPECT_EQ(ulpgate("run '*/libm/exp/f32' --backend host --shard 2/2").status, 3);
}

TEST_F(Shards, UnderMpirunAFailingRankLetsTheOthersFinish) {
  const std::string arguments = "'*/libm/sin/f32' '*/libm/asin/f32' --timeout 5" + faulty_kernels();
  EXPECT_EQ(mpirun(3, arguments + " --out r.json").status, 1);
  expect_merge_to_equal_one_process("r.shard-*-of-3.json", arguments, 1);
}

TEST_F(Shards, ARanksScriptRunsEverythingUnlessItAsksForAShard) {
  const auto launch = [&](const std::string& before, const std::string& options) {
    write("rank.sh", before + "\nulpgate run '*/libm/sin/f32' '*/libm/tan/f32' " + options +
                         faulty_kernels() + "\nexit $?\n");
    return shell("mpirun --allow-run-as-root --oversubscribe -n 2 sh rank.sh").status;
  };
  EXPECT_EQ(launch("test $OMPI_COMM_WORLD_RANK = 1 || exit 0", "--out r.json"), 1);
  EXPECT_EQ(results_in("r.json")["cases"].size(), 2);
  // The first rank is red before the second has started.
  EXPECT_EQ(launch("sleep $((3 * OMPI_COMM_WORLD_RANK))", "--shard auto --out r.json"), 1);
  EXPECT_EQ(ulpgate("merge r.shard-* --out merged.json").status, 1);
  EXPECT_EQ(results_in("merged.json"), results_in("r.json"));
}

TEST_F(Shards, UnderMpirunEachRankTakesItsOwnGpu) {
  make_pretend_gpu();
  const std::string arguments = "'*/libm/exp/f32' '*/libm/log/f32' --backend pretend";
  setenv("PRETEND_GPUS", "8", 1);
  last = mpirun(3, arguments + " --out r.json");
  EXPECT_EQ(last.status, 0) << last.err;
  for (const char* line : {"opened GPU 0", "opened GPU 1", "opened GPU 2"})
    EXPECT_THAT(last.err, HasSubstr(line));
  expect_merge_to_equal_one_process("r.shard-*", arguments, 0);
}

TEST_F(Shards, UnderMpichAFailingRankLetsTheOthersFinish) {
  const std::string arguments = "'*/libm/sin/f32' '*/libm/asin/f32' --timeout 5" + faulty_kernels();
  EXPECT_EQ(shell("mpirun.mpich -launcher fork -n 3 ulpgate run --out r.json " + arguments).status, 1);
  expect_merge_to_equal_one_process("r.shard-*-of-3.json", arguments, 1);
}

TEST_F(Shards, RanksShareTheGpusThatThereAre) {
  make_pretend_gpu();
  const auto last_opened = [&](const std::string& environment) {
    last = shell("SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=0 SLURM_LOCALID=5 " + environment +
                 " ulpgate run '*/libm/exp/f32' --backend pretend");
    return last.err;
  };
  EXPECT_THAT(last_opened("PRETEND_GPUS=2"), testing::EndsWith("opened GPU 1\n"));
  EXPECT_THAT(last_opened("PRETEND_GPUS=5"), testing::EndsWith("opened GPU 0\n"));
  EXPECT_EQ(last_opened("PRETEND_GPUS=8 CUDA_VISIBLE_DEVICES=7,2,4"), "opened GPU 4\n");
  EXPECT_THAT(last_opened("PRETEND_GPUS=0"), HasSubstr("no GPU is visible"));
  EXPECT_EQ(last.status, 3);
}

TEST_F(Shards, AJobScriptOrAnInteractiveShellRunsEverything) {
  const std::string run = " ulpgate run '*/libm/exp*/f32' --backend host --out r.json";
  const std::string task = "SLURM_NTASKS=4 SLURM_PROCID=0 SLURM_LOCALID=0";
  const std::string step = task + " SLURM_STEP_NUM_TASKS=4";
  // The shell of `srun --pty` has the variables itself, and a terminal.
  write("typed.sh", run + " --shard auto\nexit $?\n");
  const std::string in_terminal =
      fmt::format(R"( SLURM_PTY_PORT=1 {} -c 'import pty; pty.spawn(["sh", "typed.sh"])' </dev/null)",
                  shell_word(ULPGATE_PYTHON));
  for (const std::string& command : {task + run, step + in_terminal, step + run + " --shard 1/1"}) {
    EXPECT_EQ(shell("rm -f r.json; " + command).status, 0);
    EXPECT_EQ(results_in("r.json")["cases"].size(), 6) << command;
  }
}

TEST_F(Shards, TheRanksOfAnSrunTypedInAnInteractiveShellTakeTheirShards) {
  const std::string step = "SLURM_PTY_PORT=1 SLURM_STEP_NUM_TASKS=2 SLURM_LOCALID=0 SLURM_PROCID=";
  const std::string arguments = "'*/libm/exp*/f32' --backend host";
  write("rank.sh", "ulpgate run --shard auto --out r.json " + arguments + "\nexit $?\n");
  // Slurm starts each rank in a session with no terminal.
  EXPECT_EQ(shell(step + "0 setsid --wait sh rank.sh").status, 0);
  EXPECT_EQ(shell(step + "1 ulpgate run --out r.json " + arguments).status, 0);
  expect_merge_to_equal_one_process("r.shard-*", arguments, 0);
}

}  // namespace
}  // namespace ulpgate::tests
