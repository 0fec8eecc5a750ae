// Functions of pairs: their cases, their budgets, and kernels that mix up the lanes.
#include <map>
#include <set>

#include "budgets/budget.hpp"
#include "budgets/file.hpp"
#include "harness/backend/installation.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

class PairedKernels : public Program {};

TEST_F(PairedKernels, AFaultFailsTheLaneThatItSpoils) {
  const nlohmann::json report =
      report_of("'*/f16/low' '*/f16/high' --backend " + shell_word(build_folder() / "faulty/host/lanes"), 1);
  std::map<std::string, std::vector<std::string>> ids_by_status;
  for (const nlohmann::json& result : report["cases"]) {
    const std::string id = result["id"];
    ids_by_status[result["status"]].push_back(id.substr(std::string("elementwise/libm/").size()));
  }
  EXPECT_THAT(ids_by_status["fail"], testing::UnorderedElementsAre(
                                         "floor/f16/low", "floor/f16/high", "ceil/f16/high", "sqrt/f16/low",
                                         "trunc/f16/high", "sub/f16/high", "abs/f16/high"));
  EXPECT_THAT(ids_by_status["pass"],
              testing::UnorderedElementsAre("rint/f16/low", "rint/f16/high", "add/f16/low", "add/f16/high",
                                            "ceil/f16/low", "sqrt/f16/high", "trunc/f16/low", "sub/f16/low",
                                            "abs/f16/low"));
}

TEST(LaneCases, HaveTheInputsAndThePromiseOfTheCaseForOneValue) {
  const std::vector<budgets::Entry> entries = budgets::read_folder(harness::installed_budgets());
  const auto terms = [&](const std::string& id, const budgets::Toolchain& toolchain) {
    std::set<std::string> texts;
    for (const budgets::Entry& entry : budget_for(id, toolchain, entries).entries)
      texts.insert(describe(entry.ranges) + describe_terms(entry) + entry.known_failure);
    return texts;
  };
  const budgets::Toolchain cuda{"cuda", "nvcc", {{"cuda", "13.0"}}};
  const budgets::Toolchain hip{"hip", "hipcc", {{"hip", "5.2"}, {"ocml", "5.2.3"}}};
  const std::vector<const harness::Case*> lanes = suites::select({"elementwise/*/low", "elementwise/*/high"});
  EXPECT_EQ(lanes.size(), 2 * (2 * 26 + 2 + 4));
  for (const harness::Case* lane : lanes) {
    const harness::Case& single = suites::case_named(lane->id.substr(0, lane->id.rfind('/')));
    EXPECT_EQ(lane->kernel, lane->id);
    EXPECT_EQ(lane->inputs_id, single.inputs_id);
    EXPECT_EQ(terms(lane->id, cuda), terms(single.id, cuda)) << lane->id;
    EXPECT_EQ(terms(lane->id, hip), terms(single.id, hip)) << lane->id;
    EXPECT_EQ(budget_for(lane->id, cuda, entries).entries.at(0).basis, budgets::Basis::promised) << lane->id;
  }
}

}  // namespace
}  // namespace ulpgate::tests
