// --resume neither loses finished cases nor keeps those that would now come out otherwise.
#include "tests/linking/libraries.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;

class Resume : public WithLibraries {
 protected:
  void make_root(const std::string& directory, const std::string& value) const {
    make_library(directory + "/libroot.so", "float root(float x) { return " + value + "; }");
  }

  // Leaves what a kill after the last case would: a whole journal, and no report.
  void kill_before_the_report(const std::string& variables = "") {
    make_library("libkill.so",
                 "#include <signal.h>\n#include <string.h>\n#include <fcntl.h>\n#include <stdio.h>\n#include "
                 "<stdlib.h>\n"
                 "int rename(const char* from, const char* to) {\n"
                 "  if (strcmp(strrchr(to, '.'), getenv(\"KILL_AT\")) == 0) raise(SIGKILL);\n"
                 "  return renameat(AT_FDCWD, from, AT_FDCWD, to);\n}");
    run_backend("b", variables + " " + killed_at(".json"));
    ASSERT_THAT(read_text(folder / "r.json.partial"), HasSubstr(sqrt_case));
  }

  static std::string killed_at(const std::string& ending) {
    return "LD_PRELOAD=$PWD/libkill.so KILL_AT=" + ending;
  }
};

constexpr const char* opens_root =
    R"(static auto root = (float (*)(float))dlsym(dlopen("libroot.so", RTLD_NOW), "root"); return root(x);)";

TEST_F(Resume, AKillAsItStartsLeavesTheJournalWhole) {
  make_backend("b", "", "return __builtin_sqrtf(x);");
  kill_before_the_report();
  const std::string journal = read_text(folder / "r.json.partial");
  EXPECT_NE(run_backend("b", killed_at(".partial"), "--resume"), 0);
  EXPECT_EQ(read_text(folder / "r.json.partial"), journal);
  // Nor does a disk that has no room for a second copy cost the first.
  EXPECT_EQ(run_backend("b", "prlimit --fsize=600 env " + killed_at("nothing"), "--resume >/dev/null"), 2);
  EXPECT_EQ(read_text(folder / "r.json.partial"), journal);
  EXPECT_EQ(run_backend("b", killed_at("nothing"), "--resume"), 0);
  EXPECT_THAT(last.err, HasSubstr("after 1 of 1"));
}

TEST_F(Resume, SeesALibraryThatAKernelOpened) {
  make_backend("b", "", opens_root);
  make_root("second", "__builtin_sqrtf(x)");
  const std::string path = "LD_LIBRARY_PATH=$PWD/first:$PWD/second";
  EXPECT_EQ(run_backend("b", path, "--resume"), 0);
  expect_valid_report("r.json");
  EXPECT_EQ(run_backend("b", path, "--resume"), 0);
  EXPECT_THAT(last.err, HasSubstr("after 1 of 1"));
  make_root("first", "0");
  EXPECT_EQ(run_backend("b", path, "--resume"), 2);

  must("rm -r first r.json");
  kill_before_the_report(path);
  make_root("second", "0");
  EXPECT_EQ(run_backend("b", path + " " + killed_at("nothing"), "--resume"), 2);
  EXPECT_THAT(last.err, HasSubstr("second/libroot.so"));
}

TEST_F(Resume, DoesNotVouchForALibraryThatWasClosedAgain) {
  make_root("lib", "1");
  make_backend(
      "b", "",
      R"(static int closed = dlclose(dlopen("lib/libroot.so", RTLD_NOW)); return __builtin_sqrtf(x);)");
  EXPECT_EQ(run_backend("b", "", "--resume"), 0);
  EXPECT_EQ(run_backend("b", "", "--resume"), 2);
  EXPECT_THAT(last.err, HasSubstr("closed again"));
}

}  // namespace
}  // namespace ulpgate::tests
