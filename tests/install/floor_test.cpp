// scripts/check-floor, which keeps a portable bundle from needing more than it says.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using Floor = Program;

TEST_F(Floor, ANewerGlibcAStrangeLibraryAndAFixedFolderAreEachRefused) {
  const auto expect = [&](const std::string& floor, int status, const std::string& words) {
    const Outcome outcome = shell(shell_word(ULPGATE_SOURCE_DIR "/scripts/check-floor") + " bundle " + floor);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, testing::HasSubstr(words));
  };
  const auto link = [&](const std::string& flags) {
    ASSERT_EQ(shell("cc -shared -fPIC source.c -o 'bundle/a module' " + flags).status, 0);
  };
  std::filesystem::create_directories(folder / "bundle/lib/ulpgate/lib");
  write("bundle/text", "not ELF");
  expect("2.28", 1, "holds no ELF file");

  write("source.c", "int gettid(void); int thread(void) { return gettid(); }");  // new in glibc 2.30
  link("'-Wl,-rpath,$ORIGIN/lib'");
  expect("2.30", 0, "All 1 ELF files");
  expect("2.28", 1, "a module needs GLIBC_2.30");
  expect("2.4", 1, "a module needs GLIBC_2.30");
  link("'-Wl,-rpath,$ORIGIN/lib:/opt/lib'");
  expect("2.30", 1, "needs the folder '/opt/lib'");
  link("-Wl,--no-as-needed -lstdc++");
  expect("2.30", 1, "needs libstdc++.so.6, which is not in the bundle");
}

}  // namespace
}  // namespace ulpgate::tests
