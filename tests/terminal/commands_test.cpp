// The commands that a failure prints, and what a report records of how and when it ran.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

class PrintedCommands : public Program {
 protected:
  static std::string command_in(const std::string& text, const std::string& start) {
    const std::size_t place = text.find("  ulpgate " + start);
    EXPECT_NE(place, std::string::npos) << text;
    return place == std::string::npos ? "false" : text.substr(place, text.find('\n', place) - place);
  }
};

TEST_F(PrintedCommands, OfAFileOfChecksRepeatOneCheckAndOneInput) {
  write("our checks.json", R"({"schema": "ulpgate.checks/1", "checks": [
    {"name": "good", "expr": "x", "truth": "x", "type": "f32", "range": "1:1.0001", "max_ulp": 0},
    {"name": "hole", "expr": "1", "truth": "x / x", "type": "f32", "max_ulp": 0},
    {"name": "bad", "expr": "x == -1.5f ? 7 : x", "truth": "x", "type": "f32", "range": "-1.5001:-1.4999"}]})");
  const std::string where = " --platform host --cache cache";
  const Outcome first = ulpgate(
      "check --allow-ftz 'our checks.json' '*/good/*' --max-ulp 1 '*/bad/*' --skip '*/hole/*' "
      "--require '*/good/*' --effort quick --out r.json" +
      where);
  ASSERT_EQ(first.status, 1) << first.err;
  EXPECT_THAT(first.err, Not(HasSubstr("Building")));
  EXPECT_THAT(shell("cat cache/*/build.log").out, HasSubstr("Building"));

  const Outcome again = shell(command_in(first.out, "check"));
  EXPECT_EQ(again.status, 1) << again.err;
  EXPECT_THAT(again.out, HasSubstr("\n0 pass, 1 fail, "));
  const Outcome input = shell(command_in(first.out, "eval"));
  EXPECT_EQ(input.status, 0) << input.err;
  for (const char* line :
       {"input     -0x1.8p+0\n", "got       0x1.cp+2", "budget    1 ulp", "verdict   fail\n"})
    EXPECT_THAT(input.out, HasSubstr(line));
  EXPECT_EQ(shell("cat cache/*/build.log").out, "");
  EXPECT_THAT(ulpgate("render r.json --format markdown").out, HasSubstr(command_in(first.out, "eval")));

  const std::string eval = "eval 'our checks.json' ";
  EXPECT_THAT(ulpgate(eval + "check/user/good/f32 1" + where).out, HasSubstr("verdict   within"));
  expect_refusal(eval + "check/user/hole/f32 0" + where, 2, {"indeterminate"});
  expect_refusal(eval + "check/user/good/f32 2" + where, 2, {"outside the range"});
  expect_refusal(eval + "check/user/god/f32 1" + where, 2, {"check/user/good/f32"});
  expect_refusal(eval + "'*' 1" + where, 2, {"3 checks"});
  expect_refusal(eval + "1" + where, 2, {"id and an input"});
  expect_refusal(eval + "check/user/good/f32 1 --expr x" + where, 2, {"not both"});

  // A check that has gone cannot be named.
  shell("sed -i s,user/good,user/gone, r.json");
  const Outcome gone =
      ulpgate("check 'our checks.json' --skip '*/hole/*' --skip '*/bad/*' --baseline r.json" + where);
  EXPECT_THAT(shell(command_in(gone.out, "check")).out, HasSubstr("FAIL check/user/gone/f32"));
}

TEST_F(PrintedCommands, OfOneCheckShowItsInputAndABrokenBuildShowsItsErrors) {
  write("k.h", "#define K 3\n");
  const std::string check =
      "check --platform host --cache cache --include k.h --expr '-K * x' --truth '-2 * x' "
      "--type bf16 --range 1:2 --max-steps 0";
  const Outcome input = shell(command_in(ulpgate(check).out, "eval"));
  EXPECT_THAT(input.out,
              AllOf(HasSubstr("case      check/user/formula/bf16\n"), HasSubstr("verdict   fail\n")))
      << input.err;

  write("k.h", "#error the first\n#error the second\n#define K 2\n");
  const Outcome broken = ulpgate(check);
  EXPECT_EQ(broken.status, 3);
  EXPECT_THAT(broken.err, testing::ContainsRegex("#error the first.*#error the second.*did not build"));
}

TEST_F(PrintedCommands, EvalRefusesWhatIsNeitherACaseNorACheck) {
  expect_refusal("eval elementwise/libm/exp/f32", 2, {"needs an input"});
  expect_refusal("eval elementwise/libm/exp/f32 1 --max-ulp 1", 2, {"is no check"});
  expect_refusal("eval check/user/a/f32 1", 2, {"file of checks"});
  expect_refusal("eval missing.json check/user/a/f32 1", 2, {"missing.json"});
  expect_refusal("eval --expr x --type f32 1", 2, {"--truth"});
  expect_refusal("eval --expr x --truth x --type f32 1 --backend host", 2, {"--platform"});
}

TEST_F(PrintedCommands, AllowFtzExcusesFlushingAndNothingElse) {
  const std::string flushing = "elementwise/libm/mul/f32" + faulty_kernels();
  const nlohmann::json strict = report_of(flushing, 1);
  EXPECT_FALSE(strict["options"].contains("allow_ftz"));
  const std::string eval = command_in(last.out, "eval");
  EXPECT_THAT(shell(eval + " --allow-ftz").out, HasSubstr("verdict   flushed"));
  expect_refusal("run --out report.json --resume --allow-ftz " + flushing, 2, {"--allow-ftz"});

  const nlohmann::json lenient = report_of(flushing + " --allow-ftz", 0);
  EXPECT_EQ(lenient["options"]["allow_ftz"], true);
  EXPECT_EQ(lenient["cases"][0]["flushed"], strict["cases"][0]["failed"]);
  EXPECT_THAT(last.out, HasSubstr(strict["cases"][0]["failed"].dump() + " excused as flushed to zero"));
  ulpgate("run --shard 1/2 --out a.json " + flushing);
  ulpgate("run --shard 2/2 --out b.json --allow-ftz " + flushing);
  expect_refusal("merge a.json b.json", 2, {"--allow-ftz"});

  const std::string others = "'*/libm/cos/f64' '*/libm/sin/f32'" + faulty_kernels();
  const nlohmann::json before = report_of(others, 1)["cases"];
  const nlohmann::json after = report_of(others + " --allow-ftz", 1)["cases"];
  for (std::size_t i = 0; i < before.size(); ++i) EXPECT_EQ(after[i]["status"], before[i]["status"]);
  EXPECT_THAT(command_in(last.out, "run"), HasSubstr(" --allow-ftz"));
  EXPECT_THAT(shell(command_in(last.out, "eval")).out,
              AllOf(HasSubstr("flushing is allowed"), HasSubstr("verdict   fail")));
}

TEST_F(PrintedCommands, AllowFtzAlsoExcusesFlushingAgainstABaseline) {
  report_of("elementwise/libm/mul/f32 --backend host", 0);
  shell("mv report.json sound.json");
  const std::string flushing = "elementwise/libm/mul/f32 --baseline sound.json" + faulty_kernels();
  EXPECT_EQ(report_of(flushing, 1)["cases"][0]["baseline"]["change"], "worse");
  EXPECT_EQ(report_of(flushing + " --allow-ftz", 0)["cases"][0]["baseline"]["change"], "changed");
}

using ReportDate = Program;

TEST_F(ReportDate, IsTheDayInUtcAndChangesNoComparison) {
  const auto date_of = [&](const std::string& name) {
    return nlohmann::json::parse(read_text(folder / name))["date"].get<std::string>();
  };
  const auto backdate = [&](const std::string& name) {
    shell(R"(sed -i 's/"date": "[^"]*"/"date": "2001-02-03"/' )" + name);
  };
  const std::string run = "run 'elementwise/libm/exp*/f32' --backend host ";
  // At any time, one of these two zones has another day than UTC.
  for (const std::string zone : {"EAST-14", "WEST+12"}) {
    const std::string days =
        shell("date -u +%F; TZ=" + zone + " ulpgate " + run + "--out new.json >/dev/null; date -u +%F").out;
    EXPECT_THAT(days, HasSubstr(date_of("new.json") + "\n"));
  }
  expect_valid_report("new.json");
  shell("cp new.json old.json");
  backdate("old.json");
  EXPECT_THAT(ulpgate("render old.json --format junit").out, HasSubstr("2001-02-03"));
  for (const std::string& command :
       {std::string("diff old.json new.json --out d.json"), run + "--baseline old.json"}) {
    last = ulpgate(command);
    EXPECT_EQ(last.status, 0) << last.err;
    EXPECT_THAT(last.out, Not(HasSubstr("since the baseline")));
  }
  EXPECT_EQ(nlohmann::json::parse(read_text(folder / "d.json"))["toolchain"], nlohmann::json::array());

  EXPECT_THAT(ulpgate(run + "--out old.json --resume").err, HasSubstr("after 6 of 6"));
  EXPECT_EQ(date_of("old.json"), "2001-02-03");
  ulpgate(run + "--shard 1/2 --out a.json");
  ulpgate(run + "--shard 2/2 --out b.json");
  backdate("b.json");
  EXPECT_EQ(ulpgate("merge a.json b.json --out whole.json").status, 0);
  EXPECT_EQ(date_of("whole.json"), "2001-02-03");
}

}  // namespace
}  // namespace ulpgate::tests
