// A build that is used again gives what a build from nothing would, and harms nothing that is not its own.
#include "tests/linking/libraries.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

class Rebuild : public WithLibraries {
 protected:
  // It passes if scale() is 2.
  int check_scale(const std::string& options, const std::string& variables = "") {
    last = shell(variables + " ulpgate check --platform host --cache " + shell_word(cache) +
                 " --include '<scale.h>' "
                 "--expr 'scale() * x' --truth '2 * x' --type bf16 --range=1:2 --max-ulp 0 --out r.json " +
                 options);
    return last.status;
  }

  void write_scale(const std::string& name, int scale) const {
    write(name, fmt::format("inline float scale() {{ return {}; }}\n", scale));
  }

  std::string cache = "Reused";
};

TEST_F(Rebuild, FollowsHeadersThatChangeAppearAndVanish) {
  cache = "R&D (o'brien) #1~";  // Ninja cannot read these characters in a list of headers
  must("mkdir first second");
  write_scale("second/scale.h", 2);
  const std::string flags = "--flags=\"-I$PWD/first -I$PWD/second\"";
  EXPECT_EQ(check_scale(flags), 0) << last.err;
  EXPECT_EQ(check_scale(flags, "SSH_TTY=another TMPDIR=$PWD/first"), 0);
  EXPECT_EQ(shell("cat R*/*/build.log 2>&1").out, "");

  write_scale("wrong.h", 3);
  must("touch -r second/scale.h wrong.h && cp -p wrong.h second/scale.h");
  EXPECT_EQ(check_scale(flags), 1);
  write("first/scale.h",
        "inline float scale() { return\n#if __has_include(<absent.h>)\n3\n#else\n2\n#endif\n; }\n");
  EXPECT_EQ(check_scale(flags), 0);
  write("second/absent.h", "");
  EXPECT_EQ(check_scale(flags), 1);
  write("first/scale.h", "this does not compile");
  EXPECT_EQ(check_scale(flags), 3);
  EXPECT_EQ(check_scale(flags), 3);
  write_scale("second/scale.h", 2);
  must("rm first/scale.h");
  EXPECT_EQ(check_scale(flags), 0);

  for (const char* damage :
       {"truncate -s 100 R*/*/backend/.build/modules/check.so", "rm R*/*/backend/.build/build.ninja"}) {
    must(damage);
    EXPECT_EQ(check_scale(flags), 0) << damage << "\n" << last.err;
  }
}

TEST_F(Rebuild, FollowsWhatIsLinked) {
  write("scale.h", "extern \"C\" float scale();\n");
  const auto make_archive = [&](int scale) {
    write("scale.c", fmt::format("float scale(void) {{ return {}; }}", scale));
    must(
        "mkdir -p 'our lib' && cc -fPIC -c scale.c && ar rcs 'our lib/libscale.a' scale.o && "
        "touch -d 2001-01-01 'our lib/libscale.a'");
  };
  const std::string flags = "--include-dir . --flags=\"'-L$PWD/our lib' -lscale\"";
  make_archive(2);
  EXPECT_EQ(check_scale(flags), 0) << last.err;
  make_archive(3);
  EXPECT_EQ(check_scale(flags), 1);
  EXPECT_THAT(shell("cat R*/*/build.log").out, AllOf(HasSubstr("Linking"), Not(HasSubstr("Building"))));

  // The linker prefers a shared library. That is then the one to be loaded, whatever else has its name.
  make_library("our lib/libscale.so", "float scale(void) { return 2; }");
  make_library("other/libscale.so", "float scale(void) { return 3; }");
  EXPECT_EQ(check_scale(flags), 0) << last.err;
  EXPECT_THAT(file_of("scale"), HasSubstr("our lib/libscale.so"));
  last = shell("LD_LIBRARY_PATH=$PWD/other ldd R*/*/backend/.build/modules/check.so");
  EXPECT_THAT(last.out, HasSubstr("our lib/libscale.so"));
}

TEST_F(Rebuild, FollowsWhateverAScriptAroundTheCompilerReads) {
  write("scale.h", "inline float scale() { return FROM_FILE * FROM_VARIABLE * FROM_FLAGS; }\n");
  write("compiler", fmt::format("#!/bin/sh\nexec g++ -DFROM_FILE=$(cat {}) -DFROM_VARIABLE=$FACTOR \"$@\"\n",
                                shell_word(folder / "factor")));
  must("chmod +x compiler && echo 2 >factor && echo -DFROM_FLAGS=1 >flags");
  const std::string options = "--include-dir . --compiler ./compiler --flags=@$PWD/flags";
  EXPECT_EQ(check_scale(options, "FACTOR=1"), 0) << last.err;
  must("echo 1 >factor");
  EXPECT_EQ(check_scale(options, "FACTOR=1"), 1);
  EXPECT_EQ(check_scale(options, "FACTOR=2"), 0);
  must("echo -DFROM_FLAGS=2 >flags");
  EXPECT_EQ(check_scale(options, "FACTOR=2"), 1);
}

TEST_F(Rebuild, LeavesAFolderThatOnlyLooksLikeItsOwn) {
  must(
      "mkdir -p project/.build linked elsewhere && ln -s ../elsewhere linked/.build && "
      "echo data | tee project/.build/recipe.txt project/libmine.so");
  for (const char* name : {"project", "linked"})
    expect_refusal(std::string("build --platform host --only intrinsic --out ") + name, 2,
                   {"neither empty nor"});
  EXPECT_EQ(shell("cat project/.build/* project/*; ls -A elsewhere").out, "data\ndata\n");
}

TEST_F(Rebuild, ReplacesOnlyTheModulesThatItMade) {
  write("extra.h", "");
  const std::string build =
      "build --platform host --only intrinsic --flags=\"-O0 -include $PWD/extra.h\" --out b";
  must("ulpgate " + build + " && echo data | tee b/libmine.so b/libm.so");
  last = ulpgate(build);
  EXPECT_EQ(last.status, 0);
  EXPECT_EQ(last.err, "");
  must("echo data >b/probe.so");
  expect_refusal(build, 2, {"probe.so", "move it away"});
  EXPECT_EQ(shell("cat b/libmine.so b/libm.so b/probe.so").out, "data\ndata\ndata\n");

  must("echo '#error seen' >extra.h && touch -d 2001-01-01 extra.h");
  last = ulpgate(build);
  EXPECT_EQ(last.status, 3);
  EXPECT_THAT(last.err, HasSubstr("#error seen"));
}

}  // namespace
}  // namespace ulpgate::tests
