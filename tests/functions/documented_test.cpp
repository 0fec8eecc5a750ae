// Every function that a vendor documents has a case, or a stated reason for having none.
#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include "suites/catalogue.hpp"
#include "tests/support/program.hpp"
#include "text/matching.hpp"

namespace ulpgate::tests {
namespace {

bool has_case(std::string glob, const std::string& name) {
  if (const std::size_t place = glob.find('%'); place != std::string::npos) glob.replace(place, 1, name);
  return std::ranges::any_of(suites::catalogue(), [&](const auto& each) { return matches(glob, each.id); });
}

TEST(DocumentedFunctions, HaveACaseOrAReason) {
  std::istringstream file(read_text(ULPGATE_SOURCE_DIR "/tests/functions/documented.txt"));
  std::map<std::string, std::set<std::string>> names;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    std::istringstream text(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
    const auto mark =
        std::ranges::find_if(words, [](const auto& word) { return word == "->" || word == "--"; });
    ASSERT_GE(words.end() - mark, 2) << "it has neither cases nor a reason: " << line;
    for (auto name = words.begin() + 1; name < mark; ++name) {
      EXPECT_TRUE(names[words.front()].insert(*name).second) << *name << " is listed twice";
      for (auto glob = mark + 1; *mark == "->" && glob != words.end(); ++glob)
        EXPECT_TRUE(has_case(*glob, *name)) << *name << " has no case " << *glob;
    }
  }
  // The lengths of the vendors' tables, so that no name can be dropped unseen.
  const std::map<std::string, std::size_t> lengths{
      {"cuda", 88}, {"cuda-16-bit", 21}, {"cuda-intrinsic", 20}, {"ocml", 96}};
  for (const auto& [table, length] : lengths) EXPECT_EQ(names[table].size(), length) << table;
}

}  // namespace
}  // namespace ulpgate::tests
