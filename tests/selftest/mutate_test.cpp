// `selftest --mutate`, over every case of the host.
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using testing::HasSubstr;

class MutateHost : public Program, public testing::WithParamInterface<const char*> {};

TEST_P(MutateHost, NoSpoiledCaseStaysGreen) {
  const Outcome outcome = ulpgate(std::string("selftest --mutate --backend host '") + GetParam() + "/*'");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr(" 0 stay green"));
}

INSTANTIATE_TEST_SUITE_P(Suites, MutateHost,
                         testing::Values("elementwise", "special", "packet", "reduction", "contraction",
                                         "convolution"),
                         [](const auto& suite) { return suite.param; });

using Mutate = Program;

TEST_F(Mutate, ListsWhatALooseLimitLetsThrough) {
  write_budgets("loose.json", R"({"cases": "*/exp/f32", "max_rel": 0.5, "max_ulp": 1})");
  const Outcome outcome =
      ulpgate("selftest --mutate elementwise/libm/exp/f32 --backend host --budgets loose.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("GREEN  elementwise/libm/exp/f32 one_binade"));
  EXPECT_THAT(outcome.out, HasSubstr("1 cases spoiled in 5 ways: 3 caught, 0 no fault, 2 stay green"));
}

TEST_F(Mutate, ACaseThatIsRedAnywayProvesNothing) {
  write_budgets("tight.json", R"({"cases": "*/exp/f32", "max_ulp": 0})");
  const Outcome outcome =
      ulpgate("selftest --mutate elementwise/libm/exp/f32 --backend host --budgets tight.json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("fails before it is spoiled"));
  EXPECT_EQ(ulpgate("selftest --mutate elementwise/libm/rcbrt/f32 '*/libm/exp/f32' --backend host").status,
            1);
  EXPECT_EQ(ulpgate("selftest --mutate '*/rcbrt/*' --backend host").status, 3);
}

}  // namespace
}  // namespace ulpgate::tests
