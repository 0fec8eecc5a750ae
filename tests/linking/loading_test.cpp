// A kernel calls the library that it was linked with, and the report says which that was.
#include "tests/linking/libraries.hpp"

namespace ulpgate::tests {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using Loading = WithLibraries;

constexpr const char* right_root = "float root(float x) { return __builtin_sqrtf(x); }";
constexpr const char* wrong_root = "float root(float x) { return 1; }";
constexpr const char* root_declared = "extern \"C\" float root(float);";
constexpr const char* wrong_sqrtf = "float sqrtf(float x) { return 1; }";
constexpr const char* sqrtf_declared = "extern \"C\" float sqrtf(float);";

TEST_F(Loading, ALinkedLibraryComesBeforeTheSystemsLibm) {
  for (const char* file : {"libmine.so", "libm.so.6"}) {
    SCOPED_TRACE(file);
    make_library(std::string("lib/") + file, wrong_sqrtf);
    make_backend("b", sqrtf_declared, "return sqrtf(x);", linking("lib", file));
    EXPECT_EQ(run_backend("b"), 1) << last.err;
    EXPECT_EQ(results_in("r.json")["cases"][0]["status"], "fail");
    EXPECT_THAT(file_of("sqrtf"), EndsWith(std::string("/lib/") + file));
  }
  expect_valid_report("r.json");
  make_backend("b", sqrtf_declared, "return sqrtf(x);");
  EXPECT_EQ(run_backend("b"), 0);
  EXPECT_THAT(file_of("sqrtf"), EndsWith("/libm.so.6"));
}

TEST_F(Loading, AModulesOwnFunctionIsCalledEvenByItsConstructors) {
  make_backend("b", "extern \"C\" float cbrtf(float) { return 1; }\nstatic const float one = cbrtf(8);",
               "return __builtin_sqrtf(x) * one * (isdigit('1') != 0);");
  EXPECT_EQ(run_backend("b"), 0) << last.out << last.err;
}

TEST_F(Loading, ALibraryMayHaveTheNameOfTheScreensOrTheReferences) {
  for (const char* file : {"libsleef.so.3", "libmpfr.so.6"}) {
    SCOPED_TRACE(file);
    for (const char* source : {right_root, wrong_root}) {
      make_library(std::string("lib/") + file, source);
      make_backend("b", root_declared, "return root(x);", linking("lib", file));
      EXPECT_EQ(run_backend("b"), source == right_root ? 0 : 1) << last.err;
      EXPECT_THAT(file_of("root"), EndsWith(std::string("/lib/") + file));
    }
  }
}

TEST_F(Loading, ABundlesLibraryDoesNotStandInForTheOneThatWasLinked) {
  must("cmake --install " + shell_word(build_folder()) +
       " --prefix bundle && mkdir bundle/lib/ulpgate/lib && "
       "cp $(cc -print-file-name=libmpfr.so.6) bundle/lib/ulpgate/lib");
  make_backend("b", "extern \"C\" long mpfr_get_emax();", "mpfr_get_emax(); return __builtin_sqrtf(x);",
               "-lmpfr");
  EXPECT_EQ(run_backend("b", "PATH=$PWD/bundle/bin:$PATH"), 0) << last.err;
  EXPECT_THAT(file_of("mpfr_get_emax"),
              testing::AllOf(HasSubstr("libmpfr"), testing::Not(HasSubstr("bundle/"))));
}

TEST_F(Loading, AKernelCannotChangeTheStateOfTheReferencesLibrary) {
  make_backend("b", "extern \"C\" int mpfr_set_emax(long);", "mpfr_set_emax(2); return __builtin_sqrtf(x);",
               "-lmpfr");
  EXPECT_EQ(run_backend("b"), 0) << last.out << last.err;
}

TEST_F(Loading, TheTwoBackendsOfADiffKeepTheirOwnLibrariesAndStatics) {
  const auto expect_counted = [&] {
    const nlohmann::json change = diff_of(std::string("old new ") + sqrt_case, 1)["sqrt/f32"];
    EXPECT_EQ(change["change"], "worse");
    EXPECT_GT(change.value("/inputs/worse"_json_pointer, 0), 1000) << last.out;
  };
  make_library("one/libmine.so", right_root);
  make_library("two/libmine.so", "float root(float x) { return __builtin_sqrtf(x) * 1.001f; }");
  make_backend("old", root_declared, "return root(x);", linking("one", "libmine.so"));
  make_backend("new", root_declared, "return root(x);", linking("two", "libmine.so"));
  expect_counted();
  EXPECT_THAT(last.out,
              testing::ContainsRegex("root +/[^\n]*one/libmine.so [^\n]* -> /[^\n]*two/libmine.so"));

  make_backend("old", "inline float scale = 1;", "return __builtin_sqrtf(x) * scale;");
  make_backend("new", "inline float scale = 1.001f;", "return __builtin_sqrtf(x) * scale;");
  expect_counted();
}

TEST_F(Loading, APreloadedLibraryIsTestedAndRecorded) {
  make_library("lib/libpre.so", wrong_sqrtf);
  make_library("lib/libmine.so", "float sqrtf(float x) { return __builtin_sqrt(x); }");
  make_backend("b", sqrtf_declared, "return sqrtf(x);", linking("lib", "libmine.so"));
  for (const char* backend : {"b", "host"}) {
    SCOPED_TRACE(backend);
    EXPECT_EQ(run_backend(backend), 0);
    must("cp r.json old.json");
    run_backend(backend, "LD_PRELOAD=$PWD/lib/libpre.so", "--baseline old.json");
    // The host's own kernel has the instruction inline, and calls sqrtf only for a negative number.
    EXPECT_EQ(last.status, 1);
    EXPECT_THAT(file_of("sqrtf"), EndsWith("/lib/libpre.so"));
    EXPECT_THAT(last.out, HasSubstr("since the baseline, LD_PRELOAD: (not set) -> /"));
    EXPECT_THAT(last.out, testing::ContainsRegex("since the baseline, sqrtf: [^\n]* -> [^\n]*libpre.so"));
  }
}

TEST_F(Loading, NeitherTheScreenNorTheReferenceTakesAnotherLibraryFromTheEnvironment) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a screen that is built with the sanitizer cannot be loaded in a second link namespace";
#endif
  make_library("lib/libsleef.so.3", right_root);
  make_library("lib/libpre.so",
               "double nextafter(double x, double y) { __builtin_trap(); }\n"
               "double pow(double x, double y) { __builtin_trap(); }\n"
               "int ilogb(double x) { __builtin_trap(); }\n"
               "void Sleef_expd4_u10avx2(void) { __builtin_trap(); }");
  const auto expect_green = [&](const std::string& command) {
    last = shell("ASAN_OPTIONS=verify_asan_link_order=0 " + command);
    EXPECT_EQ(last.status, 0) << command << "\n" << last.out << last.err;
  };
  for (const std::string variable : {"LD_LIBRARY_PATH=$PWD/lib", "LD_PRELOAD=$PWD/lib/libsleef.so.3"})
    expect_green(variable + " ulpgate run '*/libm/exp/f32' --backend host");
  // The range is wide enough for a sweep, and so for the screen. The compiler needs a sound libm too.
  write("g++", "#!/bin/sh\nunset LD_PRELOAD\nexec g++ \"$@\"\n");
  must("chmod +x g++");
  expect_green(
      "LD_PRELOAD=$PWD/lib/libpre.so ulpgate check --platform host --compiler ./g++ --cache cache "
      "--expr 'expf(x)' --truth exp --type f32 --range=1:1.5 --max-ulp 1");
}

TEST_F(Loading, VariablesThatChangeArithmeticAreRecordedAndDiffed) {
  EXPECT_EQ(run_backend("host", "CUBLAS_EMULATE_SINGLE_PRECISION=1"), 0);
  must("mv r.json old.json");
  EXPECT_EQ(run_backend("host", "NVIDIA_TF32_OVERRIDE=0 CUDNN_LOGLEVEL_DBG=3 A_SECRET=1"), 0);
  const nlohmann::json environment = results_in("r.json")["backend"]["environment"];
  EXPECT_EQ(environment.value("NVIDIA_TF32_OVERRIDE", ""), "0");
  EXPECT_FALSE(environment.contains("CUDNN_LOGLEVEL_DBG") || environment.contains("A_SECRET"));
  const Outcome diff = ulpgate("diff old.json r.json");
  EXPECT_EQ(diff.status, 0);
  EXPECT_THAT(diff.out, HasSubstr("CUBLAS_EMULATE_SINGLE_PRECISION 1 -> (not set)"));
  EXPECT_THAT(diff.out, HasSubstr("NVIDIA_TF32_OVERRIDE (not set) -> 0"));
  EXPECT_EQ(run_backend("host", "NVIDIA_TF32_OVERRIDE=1", "--resume"), 2);
  EXPECT_THAT(last.err, HasSubstr("NVIDIA_TF32_OVERRIDE (0 and 1)"));
}

}  // namespace
}  // namespace ulpgate::tests
