// The packet suite on planted faults.
#include <cstdlib>

#include "tests/support/program.hpp"
#include "text/quoting.hpp"

namespace ulpgate::tests {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class PacketFaults : public Program {
 protected:
  PacketFaults() {
    setenv("ULPGATE_FAULT",
           "swapped_lanes partial_mask lost_payload address_rounded short_store long_store gaps_filled "
           "wide_product odd_order one_lane_loses_sign untested_flags wrong_size",
           1);
  }

  const std::string backend = " --backend " + shell_word(build_folder() / "selftest/host");

  // By operation and type.
  std::map<std::string, json> results_of(const std::string& arguments, int status) {
    const json report = report_of(arguments + backend, status);
    std::map<std::string, json> cases;
    for (const json& result : report["cases"]) cases[result["id"].get<std::string>().substr(13)] = result;
    return cases;
  }
};

TEST_F(PacketFaults, EachIsCaughtAndNamed) {
  std::map<std::string, json> cases = results_of("'packet/eigen/p*/f32'", 1);
  const std::map<std::string, std::string> kinds{
      {"preverse", "bits"},    {"pcmp_lt", "bits"},     {"pload", "bits"},
      {"ploadu", "bits"},      {"pstore", "unwritten"}, {"pstoreu_partial", "overrun"},
      {"pscatter", "overrun"}, {"pfloor", "zero_sign"}, {"pceil", "zero_sign"}};
  for (const auto& [operation, kind] : kinds) {
    const json& result = cases[operation + "/f32"];
    EXPECT_EQ(result["status"], "fail") << operation;
    EXPECT_TRUE(result["mismatches"].contains(kind)) << result;
  }
  // One of these two faults shows only when every lane is tried, and the main run's figures must outlive
  // that.
  for (const char* rounding : {"pfloor/f32", "pceil/f32"}) {
    EXPECT_GT(cases[rounding]["inputs"], 4096) << rounding;
    EXPECT_TRUE(cases[rounding].contains("input_digest")) << rounding;
  }
  // No order of f32 products gives what an f64 accumulator does, but any order of sums will do.
  EXPECT_EQ(cases["predux_mul/f32"]["status"], "fail");
  EXPECT_EQ(cases["predux/f32"]["status"], "pass");
  EXPECT_EQ(cases["padd/f32"]["status"], "unsupported");

  int commands = 0;
  const std::string out = last.out;
  for (std::size_t at = out.find("ulpgate eval"); at != std::string::npos;
       at = out.find("ulpgate eval", at + 1)) {
    const std::string command = out.substr(at, out.find('\n', at) - at);
    const Outcome again = shell(command);
    EXPECT_THAT(again.out + again.err, testing::ContainsRegex("verdict   fail|outside the output"))
        << command;
    ++commands;
  }
  EXPECT_EQ(commands, kinds.size() + 1);
}

TEST_F(PacketFaults, EvalTriesTheSettingsThatItIsNotGiven) {
  const std::string store = "eval packet/eigen/pstoreu_partial/f32 1 2 3 4" + backend;
  EXPECT_THAT(ulpgate(store + " count=2 offset=1").out, HasSubstr("got       0x1p+1 0x1.8p+1\n"));
  EXPECT_THAT(ulpgate(store).err, HasSubstr("outside the output"));
  expect_refusal(store + " count=5", 1, {"4 lanes"});
  expect_refusal(store + " 5", 1, {"4 lanes"});
}

TEST_F(PacketFaults, CoverageNamesEachFlagWithoutACase) {
  std::map<std::string, json> cases = results_of("'packet/eigen/coverage/*'", 1);
  const json& result = cases["coverage/f32"];
  EXPECT_EQ(result["failed"], 2);
  EXPECT_THAT(result["reason"], HasSubstr("HasTan is set"));
  EXPECT_THAT(result["reason"], HasSubstr("HasNovelty is set"));
  EXPECT_THAT(result["reason"], HasSubstr("gap HasShift"));
  EXPECT_THAT(result["reason"], Not(HasSubstr("HasFloor")));
  EXPECT_THAT(cases["coverage/f64"]["reason"], HasSubstr("size is 4"));
}

TEST_F(PacketFaults, AKnownFailureHidesNothingOutsideItsRegionOrCeiling) {
  const auto status_with = [&](const std::string& operation, const std::string& terms, int exit) {
    write_budgets("known.json", R"({"cases": "packet/eigen/p*", "known_failure": "why", )" + terms + "}");
    return results_of("packet/eigen/" + operation + " --budgets known.json", exit)[operation]["status"];
  };
  const std::string bits = R"("allow_mismatches": ["bits"])";
  EXPECT_EQ(status_with("preverse/f32", bits, 0), "known");
  EXPECT_EQ(status_with("preverse/f32", bits + R"(, "range": {"x": [0, "inf"]})", 1), "fail");
  EXPECT_EQ(status_with("preverse/f32", R"("allow_mismatches": ["nan"], "max_steps": 1e18)", 1), "fail");
  EXPECT_EQ(status_with("pstore/f32", bits, 1), "fail");
  EXPECT_EQ(status_with("pscatter/f32", bits, 1), "fail");
}

}  // namespace
}  // namespace ulpgate::tests
