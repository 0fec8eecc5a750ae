// What --help shows must work as it is shown.
#include <map>
#include <sstream>

#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

using HelpText = Program;

// The lines under a heading, up to the next empty one.
std::vector<std::string> lines_under(const std::string& heading, const std::string& help) {
  std::istringstream text(help);
  std::string line;
  while (std::getline(text, line) && line != heading) continue;
  std::vector<std::string> lines;
  while (std::getline(text, line) && !line.empty()) lines.push_back(line);
  return lines;
}

TEST_F(HelpText, EveryCommandHasItsExitStatusesAndAnExampleThatWorks) {
  const std::string overview = ulpgate("--help").out;
  EXPECT_EQ(lines_under("Exit status:", overview).size(), 4U);
  std::map<std::string, std::string> examples;
  for (const std::string& line : lines_under("Subcommands:", overview)) {
    std::string command;
    std::istringstream(line) >> command;
    const std::string help = ulpgate(command + " --help").out;
    EXPECT_THAT(lines_under("Exit status:", help),
                testing::IsSupersetOf({testing::StartsWith("  0  "), testing::StartsWith("  2  ")}));
    const std::vector<std::string> example = lines_under("Example:", help);
    ASSERT_THAT(example, testing::ElementsAre(testing::StartsWith("  ulpgate " + command + " ")));
    examples[command] = example.front();
  }
  EXPECT_EQ(examples.size(), 14U);

  // The files that the examples read.
  const std::string run = "ulpgate run 'elementwise/libm/exp*/f32' --backend host ";
  ASSERT_EQ(shell(run + "--out report.json && cp report.json old.json && cp report.json new.json && " + run +
                  "--shard 1/2 --out shard-1.json && " + run + "--shard 2/2 --out shard-2.json")
                .status,
            0);
  write("outputs.csv", "0,1\n");
  for (const auto& [command, example] : examples) {
    const Outcome outcome = shell("XDG_CACHE_HOME=$PWD/cache " + example);
    EXPECT_EQ(outcome.status, 0) << example << "\n" << outcome.out << outcome.err;
  }
}

}  // namespace
}  // namespace ulpgate::tests
