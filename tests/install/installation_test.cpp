// An installation and the bundle each do the whole job, after they were moved.
#include <fmt/format.h>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;

#ifdef __SANITIZE_ADDRESS__
constexpr const char* caller_flags = "-fsanitize=address,undefined";
#else
constexpr const char* caller_flags = "";
#endif

// Each test leaves ulpgate in the folder 'a place'.
class Installed : public Program {
 protected:
  // That ulpgate is first on the PATH, and then the CMake that built it.
  Outcome there(const std::string& command) const {
    const std::filesystem::path cmake_folder = std::filesystem::path(ULPGATE_CPACK).parent_path();
    return shell(fmt::format("export PATH={}:{}:$PATH && {}", shell_word(folder / "a place/bin"),
                             shell_word(cmake_folder), command));
  }

  // Returns both streams.
  std::string expect_status(int status, const std::string& command) const {
    const Outcome outcome = there(command);
    EXPECT_EQ(outcome.status, status) << command << "\n" << outcome.out << outcome.err;
    return outcome.out + outcome.err;
  }

  void expect_the_main_job() const {
    EXPECT_THAT(expect_status(0, "ulpgate run '*/libm/exp/f32' --backend host"), HasSubstr("1 pass"));
    expect_status(0, "ulpgate build --platform host --only intrinsic --out 'my backend'");
    EXPECT_THAT(expect_status(0, "ulpgate run '*/intrinsic/add/f32/rz' --backend 'my backend'"),
                HasSubstr("1 pass"));
    EXPECT_THAT(
        expect_status(0,
                      "ulpgate check 'a place/share/doc/ulpgate/examples/checks.json' '*/gelu_fast/*' "
                      "--platform host --cache cache --effort quick"),
        HasSubstr("1 pass"));
  }

  // Neither by a link, nor in a file, nor in anything that `build` and `check` compiled.
  // The record of their steps names every folder on PATH in which a tool was looked for.
  void expect_no_use_of_the_checkout() const {
    EXPECT_EQ(there("find 'a place' -type l -exec realpath -e {} + | grep -v '/a place/'").out, "");
    EXPECT_EQ(
        there(
            fmt::format(
                "grep -rIF --exclude=steps.msgpack -e {} -e {} 'a place' 'my backend' cache | grep -v :PATH=",
                shell_word(ULPGATE_SOURCE_DIR "/"), shell_word(build_folder() / "")))
            .out,
        "");
  }

  void configure_the_example() const {
    expect_status(0,
                  fmt::format("cp -r 'a place/share/doc/ulpgate/examples/project' 'my project' && "
                              "CXXFLAGS='-Wall -Wextra -Werror {}' cmake -S 'my project' -B built -G Ninja "
                              "-DCMAKE_PREFIX_PATH=\"$PWD/a place\"",
                              caller_flags));
  }

  void expect_a_fast_math_caller_in_c_to_be_judged_rightly() const {
    EXPECT_EQ(
        expect_status(
            0, fmt::format("cc -std=c99 -pedantic-errors -O2 -ffast-math {} {} -I 'a place/include' "
                           "-include ulpgate_abi.h -L 'a place/lib' -lulpgate_assertion "
                           "-Wl,-rpath,\"$PWD/a place/lib\" -o caller && ./caller",
                           caller_flags, shell_word(ULPGATE_SOURCE_DIR "/tests/install/fast_math_caller.c"))),
        "10100 flushing\n");
  }

  void expect_the_example_in_c_to_measure_its_function() const {
    EXPECT_THAT(
        expect_status(0, fmt::format("cc -std=c99 -Wall -Wextra -Werror {} -I 'a place/include' "
                                     "'a place/share/doc/ulpgate/examples/measure.c' -L 'a place/lib' "
                                     "-lulpgate -lm -o measure && LD_LIBRARY_PATH='a place/lib' ./measure",
                                     caller_flags)),
        HasSubstr("16777217 outputs judged"));
  }

  void expect_only_the_bundles_libraries(const std::string& command, const std::string& library) const {
    write("loader.log", expect_status(0, "LD_DEBUG=libs " + command));
    const std::string loaded = "sed -n 's/.*calling init: //p' loader.log | sort -u";
    EXPECT_THAT(shell(loaded).out, testing::ContainsRegex("a place/[^\n]*" + library));
    EXPECT_EQ(
        shell(loaded +
              R"( | grep -Ev 'a place/|/(ld-linux.*|lib(c|m|dl|pthread|gcc_s|stdc\+\+|asan|ubsan))\.so')")
            .out,
        "");
  }

  void install() const {
    expect_status(0,
                  "cmake --install " + shell_word(build_folder()) + " --prefix first && mv first 'a place'");
  }
};

TEST_F(Installed, ByCMakeDoesTheMainJob) {
  install();
  expect_the_main_job();
  expect_no_use_of_the_checkout();
  expect_a_fast_math_caller_in_c_to_be_judged_rightly();
  expect_the_example_in_c_to_measure_its_function();
}

TEST_F(Installed, ThePackageServesTheExampleWhoseTestsCanFail) {
  install();
  configure_the_example();
  const std::string test = "cmake --build built && ctest --test-dir built --output-on-failure";
  EXPECT_THAT(expect_status(0, test), HasSubstr("0 tests failed out of 2"));

  // Both roundings are now in f32.
  expect_status(0, "sed -i 's/static_cast<double>(x)/x/' 'my project/my_math.cpp'");
  const std::string failures = expect_status(8, test);
  EXPECT_THAT(failures, HasSubstr("2 tests failed out of 2"));
  EXPECT_THAT(failures, HasSubstr("ulp, and the limit is 0.501"));
  EXPECT_THAT(failures, testing::ContainsRegex("fail +elementwise/libm/rsqrt/f32"));

  // A gate does not pass on a case that the backend lacks.
  expect_status(0,
                "cp 'a place/share/doc/ulpgate/examples/project/my_math.cpp' 'my project' && "
                "sed -i 's|CASES|CASES elementwise/libm/exp/f32|' 'my project/CMakeLists.txt'");
  EXPECT_THAT(expect_status(8, test), testing::AllOf(HasSubstr("1 tests failed"), HasSubstr("1 pass")));

  expect_status(0,
                "sed -i s/ULPGATE_ABI_VERSION/2/ 'my project/backend.cpp' && "
                "cmake --build built --target my_backend");
  expect_refusal("run --backend built/backends/my_backend", 3,
                 {"my_backend.so has ABI version 2, and this release reads 1"});

  expect_status(0, "sed -i 's/ulpgate 0.1/ulpgate 99/' 'my project/CMakeLists.txt'");
  EXPECT_THAT(expect_status(1, "cmake built"), HasSubstr("version: " ULPGATE_VERSION));
}

TEST_F(Installed, TheBundleIsSmallAndDoesTheMainJobOnItsOwnLibraries) {
  const std::string packed =
      expect_status(0, "cpack -B . --config " + shell_word(build_folder() / "CPackConfig.cmake") +
                           " && mv ulpgate-*.tar.gz bundle.tar.gz && mkdir 'a place' && tar xf bundle.tar.gz "
                           "--strip-components=1 -C 'a place'");
  EXPECT_LT(std::filesystem::file_size(folder / "bundle.tar.gz"), 50U << 20);
  EXPECT_THAT(read_text(folder / "a place/ARCHITECTURES.txt"), testing::ContainsRegex("\nhip: (gfx|none)"));
  if (std::filesystem::exists("/etc/debian_version")) {
    EXPECT_THAT(packed, testing::Not(HasSubstr("No licence")));
  }

  expect_the_main_job();
  expect_no_use_of_the_checkout();
  expect_only_the_bundles_libraries("'a place/bin/ulpgate' run '*/libm/exp/f32' --backend host", "libsleef");
  expect_a_fast_math_caller_in_c_to_be_judged_rightly();
  expect_only_the_bundles_libraries("./caller", "libmpfr");
  expect_the_example_in_c_to_measure_its_function();
  expect_only_the_bundles_libraries("LD_LIBRARY_PATH='a place/lib' ./measure", "libsleef");
  configure_the_example();
  expect_status(0,
                "cmake --build built --target my_backend && ctest --test-dir built -R gate --no-tests=error");
}

}  // namespace
}  // namespace ulpgate::tests
