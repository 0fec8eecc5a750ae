// `judge` and `inputs`, end to end, with NumPy itself at the other end.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class JudgeCommand : public Program {
 protected:
  json judged(const std::string& arguments, int status, const std::string& report = "report.json") {
    last = ulpgate("judge " + arguments + " --out " + report);
    EXPECT_EQ(last.status, status) << arguments << "\n" << last.out << last.err;
    return json::parse(read_text(folder / report))["cases"][0];
  }

  void numpy(const std::string& script) const {
    write("script.py", "import numpy as np\n" + script);
    const Outcome outcome = shell(shell_word(ULPGATE_PYTHON) + " script.py");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
};

// The square roots of 4, 9 and 16; in the second, one is 3 ulp off.
constexpr const char* right_roots = "x,root\n4,2\n9,3\n16,4\n";
constexpr const char* wrong_roots = "x,root\n4,2\n9,0x1.800006p+1\n16,4\n";

TEST_F(JudgeCommand, HoldsRowsToTheLimits) {
  write("wrong.csv", wrong_roots);
  EXPECT_EQ(judged("sqrt f32 wrong.csv", 0)["status"], "measured");
  EXPECT_EQ(judged("sqrt f32 wrong.csv --max-ulp 3", 0)["status"], "pass");
  EXPECT_EQ(judged("sqrt f32 wrong.csv --max-ulp 1 --max-abs 1e-6", 0)["status"], "pass");
  EXPECT_EQ(judged("sqrt f32 wrong.csv --max-abs 7e-7", 1)["status"], "fail");
  const json result = judged("sqrt f32 wrong.csv --max-ulp 2.99", 1);
  expect_valid_report("report.json");
  EXPECT_EQ(result["id"], "judge/file/sqrt/f32");
  EXPECT_EQ(result["inputs"], 3);
  EXPECT_EQ(result["max_ulp"], 3);
  EXPECT_EQ(result["reason"], "1 of 3 inputs breaks the budget; the worst is line 3");
  const std::string again = "ulpgate judge sqrt f32 wrong.csv --max-ulp 2.99\n";
  EXPECT_THAT(last.out, HasSubstr(again));
  EXPECT_THAT(ulpgate("render report.json --format markdown").out, HasSubstr(again));

  write("flushed.csv", "0x1p-140,1,0\n");
  EXPECT_EQ(judged("mul f32 flushed.csv --max-ulp 1", 1)["status"], "fail");
  EXPECT_EQ(judged("mul f32 flushed.csv --max-ulp 1 --allow-ftz", 0)["flushed"], 1);
  write("nan.csv", "4,nan\n");
  EXPECT_EQ(judged("sqrt f32 nan.csv", 1)["mismatches"], (json{{"nan", 1}}));
  write("short.csv", "2,1.41421\n");
  EXPECT_EQ(judged("sqrt f32 short.csv", 0)["warnings"].size(), 1U);
  EXPECT_THAT(last.err, HasSubstr("warning: short.csv: column 2 (the result) has too few digits"));
}

TEST_F(JudgeCommand, TakesAFormula) {
  write("rows.csv", "3,4,-0.75\n1,2,-0x1.000004p-1\n1,0,-inf\ninf,1,-inf\n0,0,7\n");
  const json result = judged("'-x / y' f32 rows.csv --max-ulp 2", 0, "old.json");
  expect_valid_report("old.json");
  EXPECT_EQ(result["max_ulp"], 2);
  EXPECT_EQ(result["inputs"], 4);
  EXPECT_EQ(result["left_out"], (json{{"indeterminate", 1}}));
  EXPECT_EQ(judged("-x/y f32 rows.csv --baseline old.json", 0)["baseline"]["change"], "identical");
  expect_refusal("judge x/y f32 rows.csv --baseline old.json", 2, {"none of the chosen cases"});
  expect_refusal("judge 'x / * y' f32 rows.csv", 2, {"column 5"});
  write("indeterminate.csv", "0,0,inf\n");
  EXPECT_EQ(judged("x/y f32 indeterminate.csv --max-ulp 1", 1)["status"], "error");
  EXPECT_THAT(ulpgate("inputs gelu bf16 x.npy").out, HasSubstr("all 65536"));
}

TEST_F(JudgeCommand, TakesBudgetFilesUnderTheFlags) {
  write("wrong.csv", wrong_roots);
  write_budgets("loose.json",
                R"({"cases": "*/sqrt/f32", "max_ulp": 4}, {"cases": "judge/*/log/*", "max_ulp": 1})");
  EXPECT_EQ(judged("sqrt f32 wrong.csv --budgets loose.json", 0)["status"], "pass");
  EXPECT_EQ(judged("sqrt f32 wrong.csv --budgets loose.json --max-ulp 1", 1)["status"], "fail");
  ASSERT_EQ(ulpgate("draft report.json --out known.json").status, 0);
  EXPECT_EQ(judged("sqrt f32 wrong.csv --budgets known.json --max-ulp 1", 0)["status"], "known");
  expect_refusal("judge exp f32 wrong.csv --budgets loose.json", 2, {"no entry", "judge/file/exp/f32"});
  write_budgets("cuda.json", R"({"cases": "judge/*", "platform": "cuda", "max_ulp": 1})");
  expect_refusal("judge sqrt f32 wrong.csv --budgets cuda.json", 2, {"a file has none"});
}

TEST_F(JudgeCommand, ItsReportsAreBaselinesAndHaveDiffs) {
  write("right.csv", right_roots);
  write("reversed.csv", "16,4\n9,3\n4,2\n");
  write("wrong.csv", wrong_roots);
  write("fewer.csv", "4,2\n16,4\n");
  judged("sqrt f32 right.csv", 0, "old.json");
  EXPECT_EQ(judged("sqrt f32 reversed.csv --baseline old.json", 0)["baseline"]["change"], "identical");
  EXPECT_EQ(judged("sqrt f32 wrong.csv --baseline old.json", 1, "new.json")["baseline"]["change"], "worse");
  EXPECT_EQ(judged("sqrt f32 wrong.csv --baseline old.json --slack 3", 0)["baseline"]["change"], "changed");
  EXPECT_THAT(judged("sqrt f32 fewer.csv --baseline old.json", 1)["reason"].get<std::string>(),
              HasSubstr("other inputs"));
  expect_refusal("judge exp f32 right.csv --baseline old.json", 2, {"none of the chosen cases"});
  EXPECT_EQ(ulpgate("diff old.json new.json").status, 1);
  EXPECT_THAT(ulpgate("diff new.json old.json").out, HasSubstr("1 better"));
}

TEST_F(JudgeCommand, RefusesBadInputAndLosesNothing) {
  write("right.csv", right_roots);
  write("empty.csv", "");
  write("report.json", "kept");
  // Past the first batches.
  std::string late;
  for (int row = 0; row < 70000; ++row) late += "4,2\n";
  write("late.csv", late + "4,two\n");
  expect_refusal("judge sqrt f32 late.csv --out report.json", 2, {"late.csv: line 70001", "'two'"});
  expect_refusal("judge sqrt f32 empty.csv --out report.json", 2, {"no rows"});
  EXPECT_EQ(read_text(folder / "report.json"), "kept");
  expect_refusal("judge sqrt f32 right.csv --out right.csv", 2, {"would overwrite"});
  expect_refusal("judge sqrt f32 missing.csv", 2, {"missing.csv", "No such file"});
  expect_refusal("judge sqrt f32 .", 2, {"Is a directory"});
  expect_refusal("judge pow f32 right.csv right.csv", 2, {"3 .npy files"});
  expect_refusal("judge sqrt f32 right.csv --max-ulp nan", 2, {"--max-ulp"});
  expect_refusal("inputs sqrt f32 right.csv", 2, {"must end in .npy"});
  expect_refusal("inputs pow f32 x.npy ./x.npy", 2, {"twice"});
  expect_refusal("inputs pow f32 x.npy", 2, {"2 .npy files"});
  EXPECT_EQ(read_text(folder / "right.csv"), right_roots);
}

TEST_F(JudgeCommand, MakesTheRoundTripThroughNumPy) {
  for (const char* each : {"sqrt f16 h.npy", "abs bf16 b.npy", "ldexp f64 m.npy n.npy", "sqrt f32 s.npy"})
    ASSERT_EQ(ulpgate(std::string("inputs ") + each).status, 0) << each;
  numpy(R"(
h, b, m, n, s = (np.load(name + '.npy') for name in 'hbmns')
assert [a.dtype for a in (h, b, m, n, s)] == ['float16', 'uint16', 'float64', 'int32', 'float32']
np.save('h_out.npy', np.sqrt(h))
np.save('b_out.npy', (b & 0x7fff).view(np.int16))
np.save('m_out.npy', np.ldexp(m, n))
np.save('s_out.npy', np.sqrt(s))

x = np.arange(1, 1 + 70 * 61 * 63, dtype=np.float32).reshape(70, 61, 63)
root = np.sqrt(x)
root[69, 5, 7] = 1
np.save('x.npy', x)
np.save('fortran.npy', np.asfortranarray(root))
for version in (2, 3):
    with open(f'v{version}.npy', 'wb') as file:
        np.lib.format.write_array(file, root.astype('>f4'), (version, 0))
np.save('one.npy', np.float32(1))
)");
  for (const char* each : {"sqrt f16 h.npy h_out.npy", "abs bf16 b.npy b_out.npy"}) {
    const json result = judged(each + std::string(" --max-ulp 0.5"), 0);
    EXPECT_EQ(result["inputs"], 65536);
    EXPECT_EQ(result["exhaustive"], true);
  }
  EXPECT_EQ(judged("ldexp f64 m.npy n.npy m_out.npy --max-ulp 0.5", 0)["exhaustive"], false);
  expect_refusal("judge sqrt bf16 h.npy h_out.npy", 2, {"float16", "raw bits"});
  EXPECT_EQ(judged("sqrt f32 one.npy one.npy --max-ulp 0", 0)["inputs"], 1);

  // They are the inputs that `run` tries, and both roots are correctly rounded.
  const json own = judged("sqrt f32 s.npy s_out.npy --max-ulp 0.5", 0);
  ASSERT_EQ(ulpgate("run elementwise/libm/sqrt/f32 --backend host --out run.json").status, 0);
  EXPECT_EQ(own["digest"], json::parse(read_text(folder / "run.json"))["cases"][0]["digest"]);

  for (const char* name : {"fortran.npy", "v2.npy", "v3.npy"}) {
    EXPECT_EQ(judged(std::string("sqrt f32 --max-ulp 0.5 x.npy ") + name, 1)["reason"],
              "1 of 269010 inputs breaks the budget; the worst is element [69, 5, 7]");
  }
}

}  // namespace
}  // namespace ulpgate::tests
