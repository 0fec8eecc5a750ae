// Diffs between backends that differ in their arithmetic: flushing to zero, and fusing a*b+c.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <sstream>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

class ArithmeticDiffs : public Program {
 protected:
  // A few f32 functions and the probes. `flaw` may return something else for `name`, `x`, `y` and the
  // `result`.
  void make_backend(const std::string& folder_name, bool flushes, const std::string& flaw = "",
                    bool fuses = true) const {
    write("kernels.cpp",
          fmt::format("#define FLUSHES {:d}\n#define FUSES {:d}\n#define FLAW {}\n", flushes, fuses, flaw) +
              R"(#include <math.h>
      #include <string.h>
      #include <ulpgate_abi.h>
      static float seen(float x) { return FLUSHES && fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x; }
      static float flawed(const char* name, float x, float y, float result) {
        auto is = [&](const char* end) { return strstr(name, end) != nullptr; };
        FLAW;
        return result;
      }
      #define KERNEL(name, formula) {name, [](const ulpgate_call* call, ulpgate_message*) \
        -> ulpgate_status { \
        for (int64_t i = 0; i < call->inputs[0].shape[0]; ++i) { \
          float in[3] = {}; \
          for (int k = 0; k < (int)call->input_count; ++k) in[k] = ((const float*)call->inputs[k].data)[i]; \
          const double x = seen(in[0]), y = seen(in[1]), z = seen(in[2]); \
          ((float*)call->outputs[0].data)[i] = flawed(name, in[0], in[1], seen(formula)); \
        } \
        return ULPGATE_OK; }}
      static const ulpgate_kernel kernels[] = {
        KERNEL("elementwise/libm/sin/f32", sin(x)), KERNEL("elementwise/libm/sqrt/f32", sqrt(x)),
        KERNEL("elementwise/libm/exp/f32", exp(x)), KERNEL("elementwise/libm/mul/f32", x * y),
        KERNEL("probe/mul", x * y), KERNEL("probe/div", x / y), KERNEL("probe/sqrt", sqrt(x)),
        KERNEL("probe/mul_add", FUSES ? x * y + z : (float)(x * y) + z)};
      static const ulpgate_fact fact = {"compiler", "c++"};
      static const ulpgate_module all = {ULPGATE_ABI_VERSION, "host", nullptr, &fact, 1, kernels, 8, nullptr};
      const ulpgate_module* ulpgate_module_entry() { return &all; })");
    const Outcome built = shell(
        fmt::format("mkdir {0} && c++ -ffp-contract=off -shared -fPIC -I{1} kernels.cpp -o {0}/kernels.so",
                    folder_name, shell_word(ULPGATE_SOURCE_DIR "/backends/abi")));
    ASSERT_EQ(built.status, 0) << built.err;
    const std::string limits = R"({"cases": ["*/sin/f32", "*/exp/f32"], "max_ulp": 4 FTZ},
                                  {"cases": ["*/mul/f32", "*/sqrt/f32"], "max_steps": 0 FTZ})";
    for (const auto& [name, more] :
         {std::pair("plain.json", ""), std::pair("ftz.json", R"(, "allow_ftz": true)")}) {
      std::string entries = limits;
      while (entries.find("FTZ") != std::string::npos) entries.replace(entries.find("FTZ"), 3, more);
      write_budgets(name, entries);
    }
  }

  // The functions in one of the lists of the last diff's answer, in order of their names.
  std::string listed(const std::string& list) const {
    std::set<std::string> names;
    const nlohmann::json diff = nlohmann::json::parse(read_text(folder / "diff.json"));
    for (const std::string id : diff["answer"][list]) names.insert(id.substr(17, id.size() - 21));
    return fmt::format("{}", fmt::join(names, " "));
  }

  void store(const std::string& backend, const std::string& budgets) const {
    ASSERT_LE(
        ulpgate(fmt::format("run {0}--backend ./{1} --budgets {2} --out {1}.json", four, backend, budgets))
            .status,
        1);
  }

  const std::string four = "'*/libm/sin/f32' '*/libm/sqrt/f32' '*/libm/exp/f32' '*/libm/mul/f32' ";
  const std::string allowing = four + "--budgets ftz.json --allow-ftz";
};

TEST_F(ArithmeticDiffs, TheSameBitsDoNotHideThatAMultiplyAddIsNoLongerFused) {
  make_backend("fused", false);
  make_backend("unfused", false, "", false);
  diff_of("./fused ./unfused " + four, 0);
  const std::string answer = "the bits are the same, but a*b+c is no longer fused";
  EXPECT_THAT(last.out.substr(0, last.out.find('\n')), testing::HasSubstr(answer));
  for (const std::string format : {"csv", "junit", "html"})
    EXPECT_THAT(ulpgate("render diff.json --format " + format).out, testing::HasSubstr(answer));
}

TEST_F(ArithmeticDiffs, FlushingIsOneGroupAndIsExcusedOnlyOnRequest) {
  make_backend("keeps", false);
  make_backend("flushes", true);
  diff_of("./keeps ./flushes --budgets plain.json " + four, 1);
  EXPECT_THAT(last.out, testing::StartsWith("FAIL: 4 of 4 cases are newly broken, only at subnormals"));
  EXPECT_EQ(listed("only_subnormals"), "exp mul sin sqrt");
  EXPECT_THAT(last.out, testing::HasSubstr("  and 3 more\n"));
  EXPECT_THAT(ulpgate("render diff.json --format markdown").out, testing::HasSubstr("| **4 worse** |"));
  std::istringstream every_row(ulpgate("diff ./keeps ./flushes --all --budgets plain.json " + four).out);
  int commands = 0;
  for (std::string line; std::getline(every_row, line);) {
    const bool is_command = line.find("ulpgate eval") != std::string::npos;
    commands += is_command ? 1 : 0;
    EXPECT_TRUE(is_command || line.size() <= 120) << line;
  }
  EXPECT_EQ(commands, 8);

  diff_of("./keeps ./flushes --budgets ftz.json " + four, 1);
  EXPECT_EQ(listed("within_budget"), "exp mul sin sqrt");
  for (const nlohmann::json& each : diff_of("./keeps ./flushes " + allowing, 0))
    EXPECT_EQ(each["change"], "changed") << each["id"];
  EXPECT_THAT(last.out, testing::HasSubstr("--allow-ftz excuses 4 cases"));
}

TEST_F(ArithmeticDiffs, AFailureThatMovedWithinItsCellIsABreak) {
  const std::string moved = "if (is(\"exp\") && x > 1.8f && x < 2) return result + 4e-5f;";
  make_backend("early", false, "if (is(\"exp\") && x > 1 && x < 1.5f) return result + 1e-4f;");
  make_backend("fewer", false, "if (is(\"exp\") && x > 1 && x < 1.2f) return result + 4e-5f;");
  make_backend("late", false, moved);
  make_backend("late_flushing", true, moved);
  const std::string exp = " '*/libm/exp/f32' --fail-on broken --budgets plain.json";
  EXPECT_EQ(diff_of("./early ./fewer" + exp, 0)["exp/f32"]["change"], "better");
  for (const std::string other : {"./late", "./late_flushing --allow-ftz"}) {
    EXPECT_EQ(diff_of("./early " + (other + exp), 1)["exp/f32"]["change"], "worse");
    EXPECT_EQ(listed("broken"), "exp");
    EXPECT_THAT(last.out, testing::HasSubstr("kept their limit and no longer do"));
  }
}

TEST_F(ArithmeticDiffs, NothingButFlushingIsGroupedOrExcused) {
  make_backend("keeps", false);
  // Each flaw shares its cell with outputs that are flushed. Those of exp and sin are within the limit.
  make_backend("flawed", true,
               "if (is(\"exp\") && x < -65 && x > -80) return nextafterf(nextafterf(result, 1), 1); "
               "if (is(\"sin\") && x > 0x1p-127f && x < 0x1p-126f) return nextafterf(x, 1); "
               "if (is(\"libm/sqrt\") && x > 0x1p-127f && x < 0x1p-126f) return NAN;");
  diff_of("./keeps ./flawed --budgets plain.json " + four, 1);
  EXPECT_EQ(listed("only_subnormals"), "mul");
  nlohmann::json cases = diff_of("./keeps ./flawed " + allowing, 1);
  EXPECT_EQ(cases["mul/f32"]["change"], "changed");
  EXPECT_EQ(listed("within_budget"), "exp sin");
  EXPECT_EQ(listed("broken"), "sqrt");
  EXPECT_THAT(cases["exp/f32"]["reason"], testing::ContainsRegex("became 2\\.[0-9]+ for x in \\(-128, -64]"));

  for (const char* backend : {"keeps", "flawed"}) store(backend, "ftz.json");
  cases = diff_of("keeps.json flawed.json --allow-ftz", 1);
  for (const char* id : {"exp/f32", "sin/f32", "sqrt/f32"}) EXPECT_EQ(cases[id]["change"], "worse") << id;
}

TEST_F(ArithmeticDiffs, StoredReportsExcuseWhatTheyProveAndSayWhatToRun) {
  make_backend("keeps", false);
  make_backend("flushes", true);
  for (const char* backend : {"keeps", "flushes"}) store(backend, "plain.json");
  for (const nlohmann::json& each : diff_of("keeps.json flushes.json --allow-ftz", 1))
    EXPECT_EQ(each["change"], "worse") << each["id"];
  EXPECT_EQ(listed("only_subnormals"), "sin sqrt");
  EXPECT_THAT(read_text(folder / "diff.json"),
              testing::HasSubstr("run: ulpgate diff OLD_BACKEND NEW_BACKEND --allow-ftz"));

  for (const char* backend : {"keeps", "flushes"}) store(backend, "ftz.json");
  diff_of("keeps.json flushes.json '*/mul/*' '*/sqrt/*'", 1);
  diff_of("keeps.json flushes.json '*/mul/*' '*/sqrt/*' --allow-ftz", 0);
  // The smallest sines are within their limit as zeros, so no report counts them as flushed.
  diff_of("keeps.json flushes.json --allow-ftz", 1);
  diff_of("keeps.json flushes.json --allow-ftz --fail-on broken", 0);
}

TEST_F(ArithmeticDiffs, AWrongZeroIsNotTakenForASubnormal) {
  make_backend("keeps", false);
  make_backend("flawed", false, "if (is(\"sin\") && x == 0) return 0;");
  for (const char* backend : {"keeps", "flawed"}) store(backend, "plain.json");
  diff_of("keeps.json flawed.json", 1);
  EXPECT_EQ(listed("broken"), "sin");
  EXPECT_EQ(listed("only_subnormals"), "");
}

}  // namespace
}  // namespace ulpgate::tests
