// `ulpgate build --library` tests what the library defines and nothing else, and never as if it were glibc.
#include "gate/case_toolchain.hpp"
#include "harness/backend/file_digest.hpp"
#include "suites/standard_names.hpp"
#include "tests/linking/libraries.hpp"
#include "text/matching.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::EndsWith;
using testing::HasSubstr;

class OwnLibrary : public WithLibraries {
 protected:
  void make_archive(const std::string& name, const std::string& c_source) const {
    write("archive.c", c_source);
    must("cc -c -fPIC -fno-builtin archive.c && ar rcs " + shell_word(name) + " archive.o");
  }

  // Runs the cases on the backend, writes r.json, and returns the results by operation and type.
  json results_of(const std::string& arguments, int status, const std::string& variables = "") {
    last = shell(fmt::format("ASAN_OPTIONS=verify_asan_link_order=0 {} ulpgate run {} --out r.json",
                             variables, arguments));
    EXPECT_EQ(last.status, status) << last.out << last.err;
    const json report = results_in("r.json");
    json results;
    for (const json& each : report["cases"]) {
      const std::string id = each["id"];
      results[id.substr(id.find("/libm/") + 6)] = each;
    }
    return results;
  }
};

TEST_F(OwnLibrary, OnlyItsFunctionsAreTestedAndNoneAsGlibcs) {
  // A compiler would gladly put the right instruction in place of the wrong sqrtf and floor, and glibc has an
  // ldexpf in both libc and libm. This j0 has the very errors that are known failures of glibc's.
  const std::string source = R"(
      double exp(double), jn(int, double), hypot(double, double);
      float sqrtf(float x) { return 1; }
      float ldexpf(float x, int n) { return x; }
      float expf(float x) { volatile double wide = x; return exp(wide); }
      float cabsf(float _Complex z) { volatile double x = __real__ z; return hypot(x, __imag__ z); }
      double j0(double x) { volatile int order = 0; return jn(order, x); })";
  make_library("our lib/libmine.so", source + "float copysignf(float x, float y) { return x; }");
  // Its expf comes too late to count, and the module's own code must not get its memcpy or strlen.
  make_archive("libmore.a", R"(
      double floor(double x) { return x; }
      double sin(double x) { return x; }
      float expf(float x) { return 0; }
      double copysign(double x, double y) { return __builtin_copysign(x, y); }
      void* memcpy(void* to, const void* from, unsigned long size) { __builtin_trap(); }
      unsigned long strlen(const char* text) { __builtin_trap(); })");
  const Outcome built = ulpgate(
      "build --platform host --library 'our lib/libmine.so' --library libmore.a --flags='-lm "
      "-fno-math-errno' "
      "--out mine");
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_THAT(built.out, HasSubstr("libmore.a: sin floor copysign\n"));

  json results = results_of("'*/libm/*' --backend ./mine", 1);
  std::map<std::string, std::string> statuses;
  for (const auto& [name, result] : results.items()) {
    if (result["status"] != "unsupported") statuses[name] = result["status"];
  }
  EXPECT_EQ(statuses, (std::map<std::string, std::string>{{"sqrt/f32", "fail"},
                                                          {"ldexp/f32", "fail"},
                                                          {"copysign/f32", "fail"},
                                                          {"floor/f64", "fail"},
                                                          {"sin/f64", "fail"},
                                                          {"copysign/f64", "pass"},
                                                          {"exp/f32", "measured"},
                                                          {"abs/c64", "measured"},
                                                          {"j0/f64", "measured"}}));
  EXPECT_EQ(results["exp/f32"]["budget"]["basis"], "floor");
  EXPECT_THAT(file_of("expf"), EndsWith("/our lib/libmine.so"));
  EXPECT_THAT(file_of("floor"), EndsWith("/libmore.a"));
  const auto libraries_now = [&] {
    return json{{"libmine.so", "digest:" + harness::digest_of_file(folder / "our lib/libmine.so").value()},
                {"libmore.a", "digest:" + harness::digest_of_file(folder / "libmore.a").value()}};
  };
  EXPECT_EQ(results_in("r.json")["backend"]["libraries"], libraries_now());
  EXPECT_THAT(last.out, HasSubstr("libmine.so digest:"));
  expect_valid_report("r.json");

  // What is drafted for these libraries must not excuse another.
  const json drafted = json::parse(ulpgate("draft r.json '*/floor/f64'").out)["budgets"].at(0);
  EXPECT_TRUE(drafted["libraries"].contains("libmore.a")) << drafted;

  // A shared library can change with no new build. Its digest follows, and a function that it loses is
  // missed.
  make_library("our lib/libmine.so", source + "float copysignf(float x, float y) { return y; }");
  results_of("'*/libm/exp/f32' --backend ./mine", 0);
  EXPECT_EQ(results_in("r.json")["backend"]["libraries"], libraries_now());
  make_library("libpre.so", "float sqrtf(float x) { return __builtin_sqrtf(x); }");
  EXPECT_EQ(run_backend("./mine", "LD_PRELOAD=$PWD/libpre.so"), 3);
  EXPECT_THAT(last.err, HasSubstr("libpre.so"));
  make_library("our lib/libmine.so", source);
  expect_refusal("run '*/libm/copysign/f32' --backend ./mine", 3, {"to test copysignf of", "build it again"});
}

TEST_F(OwnLibrary, WhatCannotBeTestedIsRefused) {
  make_library("libmine.so", "float expf(float x) { return 1; }");
  make_library("libcaller.so", "float expf(float); float twice(float x) { return 2 * expf(x); } int sinf;");
  make_library("libwhole.so", "float expf(float x) { return 1; } void __libc_start_main(void) {}");
  make_archive("libsame.a", "float expf(float x) { return 1; }");
  must(
      "mkdir other && cp libmine.so other && head -c 100 libmine.so >libcut.so && ar rcT libthin.a "
      "archive.o");
  const auto expect = [&](const std::string& arguments, const std::string& words) {
    expect_refusal("build --out x --platform " + arguments, 2, {"--library", words});
  };
  expect("host --library libnone.so", "No such file");
  expect("host --library other", "is not a file");
  expect("host --library archive.c", "neither a shared library nor");
  expect("host --library archive.o", "neither a shared library nor");
  expect("host --library libthin.a", "thin archive");
  expect("host --library libcut.so", "cannot be listed");
  expect("host --library libcaller.so", "defines no standard function");
  expect("host --library libwhole.so", "a whole C library");
  expect("host --library libmine.so --library other/libmine.so", "name of an earlier library");
  expect("host --library libmine.so --library libsame.a", "would not be tested");
  expect("host --library libmine.so --only eigen", "no other library");
  expect("cuda --library libmine.so", "is for --platform host");
  EXPECT_FALSE(std::filesystem::exists(folder / "x"));
}

TEST_F(OwnLibrary, ASonameThatLeadsElsewhereIsRefused) {
  make_library("libmine.so.1", "float root(float x) { return 1; }");
  make_backend("b", "extern \"C\" float root(float);", "return root(x);", linking(".", "libmine.so.1"));
  const auto require = [&](const char* file) {
    harness::require_that_module_loads({{folder / file, "", {}}}, folder / "b/kernels.so");
  };
  must("ln -s libmine.so.1 libmine.so && cp libmine.so.1 libcopy.so");
  EXPECT_NO_THROW(require("libmine.so"));
  EXPECT_THROW(require("libcopy.so"), BadInput);
}

TEST_F(OwnLibrary, OnlyTheFunctionsThatReplaceGlibcsLoseItsBudgets) {
  make_library("libpre.so",
               "double exp(double); float expf(float x) { volatile double wide = x; return exp(wide); }");
  const std::string cases = "'*/libm/exp/f32' '*/libm/log/f32' --backend host";
  EXPECT_EQ(results_of(cases, 0)["exp/f32"]["status"], "pass");
  json results = results_of(cases, 0, "LD_PRELOAD=$PWD/libpre.so");
  EXPECT_EQ(results["exp/f32"]["budget"]["basis"], "floor");
  EXPECT_EQ(results["log/f32"]["status"], "pass");

  reports::BackendDescription backend;
  backend.toolchain = {"host", "g++", {{"glibc", "2.36"}}};
  backend.functions = {{"logf", {file_of("logf")}}, {"lgamma_r", {"/ours/libm.so.6"}}};
  const auto has_glibc = [&](const std::string& id) {
    return gate::toolchain_for_case(id, backend).libraries.contains("glibc");
  };
  EXPECT_FALSE(has_glibc("special/libm/lgamma/f64"));
  backend.toolchain.flags = "-O3 -ffast-math";
  EXPECT_TRUE(has_glibc("special/libm/j0/f64"));
  // No shared library serves j0 or sin, so with these flags an archive or an object may.
  for (const char* flags :
       {"-O3 -L/ours -lmine", "-O3 /ours/libmine.a", "-Wl,/ours/mine.o", "@/ours/flags"}) {
    SCOPED_TRACE(flags);
    backend.toolchain.flags = flags;
    EXPECT_FALSE(has_glibc("special/libm/j0/f64"));
    EXPECT_FALSE(has_glibc("elementwise/eigen/sin/f64/scalar"));
    EXPECT_TRUE(has_glibc("elementwise/libm/log/f32"));
    EXPECT_TRUE(has_glibc("elementwise/libm/div/c128"));
  }
}

TEST(StandardNames, FollowFromTheCases) {
  std::map<std::string, std::string> types;
  for (const harness::StandardFunction& function : suites::standard_functions())
    EXPECT_TRUE(types.emplace(function.name, function.type).second) << function.name;
  EXPECT_EQ(types["fma"], "f64(f64,f64,f64)");
  EXPECT_EQ(types["ldexpf"], "f32(f32,i32)");
  EXPECT_EQ(types["cexpf"], "c64(c64)");
  EXPECT_EQ(types["cabs"], "f64(c128)");
  EXPECT_EQ(types["conjf"], "c64(c64)");
  EXPECT_EQ(types["cyl_bessel_i0f"], "f32(f32)");
  EXPECT_FALSE(types.contains("div"));  // which in C is a function of integers
}

}  // namespace
}  // namespace ulpgate::tests
