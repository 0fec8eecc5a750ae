// A build narrowed by a glob has those kernels of Eigen's and no others.
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using Selection = Program;

TEST_F(Selection, NarrowsABackendThatIsBuiltOnItsOwn) {
  const Outcome built = shell("cmake -S " + shell_word(ULPGATE_SOURCE_DIR "/backends") +
                              " -B tree -G Ninja -DULPGATE_BACKEND_DIR=$PWD/narrow"
                              " '-DULPGATE_CASES=*/digamma/f64 */abs/f1*/scalar'"
                              " && cmake --build tree --target eigen_module");
  ASSERT_EQ(built.status, 0) << built.out << built.err;
  EXPECT_EQ(
      ulpgate("list --backend narrow").out,
      "elementwise/eigen/abs/f16/scalar\nspecial/eigen/digamma/f64\nspecial/eigen/digamma/f64/lengths\n");
  EXPECT_EQ(report_of("'*/eigen/abs/*' --backend narrow", 0)["summary"]["pass"], 1);
}

}  // namespace
}  // namespace ulpgate::tests
