#include "budgets/parse_json.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "text/matching.hpp"

namespace ulpgate::budgets {
namespace {

TEST(ParseJson, AgreesWithTheLibraryAndKeepsTheOrder) {
  for (const char* text :
       {R"({"z": [1, -2, 0.5, 18446744073709551615, [], {}], "a": {"": null, "b": [true]}})",
        R"([{"a": "\u00e9"}, {"a": [{"a": 1}]}])", "7"})
    EXPECT_EQ(parse_json(text, 8).dump(), Json::parse(text).dump());
  EXPECT_THROW(parse_json("{} {}", 8), Json::parse_error);
  EXPECT_THROW(parse_json("[[[]]]", 1), BadInput);
  EXPECT_THAT([] { parse_json(R"({"list": [{"a": 1}, {"b": {"a": 1, "a": 2}}]})", 8); },
              testing::ThrowsMessage<BadInput>("entry 2: key 'a' is given twice"));
}

// A parser that takes quadratic time needs many minutes for either.
TEST(ParseJson, ReadsLongListsAndWideObjects) {
  constexpr std::size_t count = 1'000'000;
  std::string list = "[{}";
  std::string object = R"({"0": 0)";
  for (std::size_t i = 1; i < count; ++i) {
    list += ",{}";
    object += ",\"" + std::to_string(i) + "\":0";
  }
  EXPECT_EQ(parse_json(list + "]", 8).size(), count);
  EXPECT_EQ(parse_json(object + "}", 8).size(), count);
}

}  // namespace
}  // namespace ulpgate::budgets
