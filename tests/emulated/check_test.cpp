// --emulate on a user's own kernels. Compiling for HIP is slow, so each test compiles one file of checks.
#include "tests/emulated/emulated.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class EmulatedCheck : public Emulated {
 protected:
  // Returns the cases of the report by their names.
  json check(const std::string& arguments, int status) {
    last = ulpgate("check checks.json --emulate --cache cache --out report.json " + arguments);
    EXPECT_EQ(last.status, status) << last.out << last.err;
    json by_name;
    for (const json report = json_in("report.json"); const json& each : report["cases"])
      by_name[each["check"]["name"].get<std::string>()] = each;
    return by_name;
  }

  // Of 2^x from 1 to 1.01. Each name is followed by its expression.
  void write_checks(const std::vector<std::pair<std::string, std::string>>& expressions) const {
    json file{{"schema", "ulpgate.checks/1"}, {"include", {"kernels.hpp"}}};
    for (const auto& [name, expression] : expressions) {
      file["checks"].push_back(
          {{"name", name}, {"expr", expression}, {"truth", "exp2"}, {"type", "f32"}, {"range", "1:1.01"}});
    }
    write("checks.json", file.dump());
  }
};

TEST_F(EmulatedCheck, NoVerdictOrComparisonStandsThatDependsOnTheModel) {
  write("kernels.hpp", R"(
__device__ inline float right(float x) { return static_cast<float>(exp2(static_cast<double>(x))); }
extern "C" __device__ float __ocml_native_exp2_f32(float);
__device__ inline float fast(float x) { return __ocml_native_exp2_f32(x); }
__device__ inline float wrong(float x) { return fast(x) * 1.00001f; }
)");
  write_checks({{"right", "right(x)"}, {"fast", "fast(x)"}, {"wrong", "wrong(x)"}});
  const json cases = check("--max-ulp 0.6", 1);
  expect_valid_report("report.json");
  EXPECT_EQ(cases["right"]["status"], "pass");
  EXPECT_EQ(cases["fast"]["status"], "fail");
  EXPECT_TRUE(cases["fast"]["exhaustive"]);
  EXPECT_THAT(cases["fast"]["reason"].get<std::string>(),
              testing::AllOf(HasSubstr("depends on the bits of v_exp_f32"),
                             HasSubstr("keeps its limit under the model nearest"),
                             HasSubstr("breaks its limit under the models down, up and scattered"),
                             HasSubstr("; at (0x1.0")));
  EXPECT_THAT(cases["wrong"]["reason"].get<std::string>(), testing::EndsWith("inputs break the budget"));

  // The command that it prints repeats an input, on the emulator.
  const std::size_t start = last.out.find("ulpgate eval checks.json check/user/fast");
  ASSERT_NE(start, std::string::npos) << last.out;
  EXPECT_THAT(shell(last.out.substr(start, last.out.find('\n', start) - start)).out,
              HasSubstr("within, but not under every model"));

  EXPECT_EQ(check("--max-ulp 1000", 0)["fast"]["status"], "pass");
  // A report in which `from` has the name of `to`, as if that kernel had since been replaced.
  const json measured = json_in("report.json");
  const auto write_renamed = [&](const std::string& file, const std::string& from, const std::string& to) {
    json report = measured;
    report["cases"] = json::array();
    for (json each : measured["cases"]) {
      if (each["check"]["name"] != from) continue;
      each["id"] = "check/user/" + to + "/f32";
      report["cases"].push_back(each);
    }
    write(file, report.dump());
  };
  const auto change_between = [&](const std::string& before, const std::string& after, int status) {
    write_renamed("old.json", before, after);
    write_renamed("new.json", after, after);
    EXPECT_EQ(ulpgate("diff old.json new.json --out diff.json").status, status) << before << " " << after;
    const json change = json_in("diff.json")["cases"][0];
    const json held = check("'*/" + after + "/*' --max-ulp 1000 --baseline old.json", status)[after];
    EXPECT_EQ(held["baseline"]["change"], change["change"]);
    return change["change"].get<std::string>() + ": " + change.value("reason", "");
  };
  EXPECT_EQ(change_between("fast", "fast", 0), "identical: ");
  EXPECT_THAT(change_between("fast", "wrong", 1), testing::StartsWith("worse: "));
  EXPECT_THAT(change_between("right", "fast", 1),
              testing::StartsWith("incomparable: it is worse only under the models down, up and scattered"));
  EXPECT_THAT(change_between("fast", "right", 0), testing::StartsWith("changed: it is better only under"));
}

TEST_F(EmulatedCheck, AMaximumOrAMinimumThatWasNeverClearedFails) {
  write("kernels.hpp", R"(
    __device__ float never_written() {
      __shared__ volatile float slots[256];
      return slots[threadIdx.x];
    })");
  write_checks({{"max", "fmaxf(never_written(), exp2f(x))"}, {"min", "fminf(never_written(), exp2f(x))"}});
  const json cases = check("--max-ulp 2", 1);
  EXPECT_EQ(cases["max"]["status"], "fail");
  EXPECT_EQ(cases["min"]["status"], "fail");
}

TEST_F(EmulatedCheck, ATensorOperationLaunchesItsOwnKernel) {
  json file{{"schema", "ulpgate.checks/1"}, {"include", ULPGATE_SOURCE_DIR "/examples/softmax.cuh"}};
  for (const std::string shifts : {"true", "false"}) {
    file["checks"].push_back({{"name", shifts},
                              {"truth", "softmax"},
                              {"type", "f32"},
                              {"shapes", "few"},
                              {"expr", "softmax<" + shifts + "><<<rows, softmax_threads>>>(x, out, n)"}});
  }
  write("checks.json", file.dump());
  setenv("XDG_CACHE_HOME", folder.c_str(), 1);
  const json cases = check("", 1);
  EXPECT_EQ(cases["true"]["status"], "pass");
  EXPECT_EQ(cases["false"]["status"], "fail");
}

TEST_F(EmulatedCheck, WhatTheEmulatorCannotRunCostsOneCase) {
  write("kernels.hpp", R"(
#include <cstdlib>
__device__ inline float right(float x) { return static_cast<float>(exp2(static_cast<double>(x))); }
__device__ inline float stray(float x) {
  return *reinterpret_cast<volatile float*>(static_cast<unsigned long long>(x * 4096) * 4);
}
__device__ inline float matrix(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  using Four = __attribute__((vector_size(16))) float;
  return __builtin_amdgcn_mfma_f32_16x16x4f32(x, x, Four{}, 0, 0, 0)[0];
#else
  return x;
#endif
}
)");
  write_checks(
      {{"stray", "stray(x)"}, {"first", "right(x)"}, {"matrix", "matrix(x)"}, {"second", "right(x)"}});
  const json cases = check("--max-ulp 0.6", 1);
  for (const auto& [name, cause] :
       {std::pair("stray", "address"), std::pair("matrix", "v_mfma_f32_16x16x4")}) {
    EXPECT_EQ(cases[name]["status"], "error");
    EXPECT_THAT(cases[name]["reason"].get<std::string>(), HasSubstr(cause));
  }
  EXPECT_EQ(cases["first"]["status"], "pass");
  EXPECT_EQ(cases["second"]["status"], "pass");
}

}  // namespace
}  // namespace ulpgate::tests
