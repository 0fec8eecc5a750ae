#include "harness/packet/bit_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/packet/bit_inputs.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness::packet {

std::vector<std::string> setting_words(const BitRule& rule, const Shape& shape) {
  std::vector<std::string> words;
  if (rule.shifted) words.push_back(fmt::format("shift={}", shape.shift));
  if (rule.partial) words.push_back(fmt::format("count={}", shape.count));
  if (rule.partial) words.push_back(fmt::format("offset={}", shape.offset));
  if (rule.strided) words.push_back(fmt::format("stride={}", shape.stride));
  return words;
}

BitArguments::BitArguments(const BitRule& rule, const Shape& shape, const std::vector<std::string>& words)
    : rule_(rule) {
  const std::vector<std::string> examples = setting_words(rule, shape);
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      values_.push_back(shape.from.parse(word));
      continue;
    }
    const std::string key = word.substr(0, equals + 1);
    if (std::ranges::none_of(examples, [&](const std::string& each) { return each.starts_with(key); }))
      throw BadInput(fmt::format("this case has no setting '{}'", word.substr(0, equals)));
    settings_.push_back(key + i32.text(i32.parse(word.substr(equals + 1))));
  }
  if (values_.empty() || values_.size() % rule.operands != 0) {
    throw BadInput(
        fmt::format("this case has {} operand{}; give the same number of values for each, not {} in all",
                    rule.operands, rule.operands == 1 ? "" : "s", values_.size()));
  }
  const std::size_t given = values_.size() / rule.operands;
  for (std::size_t lane = 0; lane < given; ++lane) {
    Point point{};
    for (int k = 0; k < rule.operands; ++k) point[k] = values_[k * given + lane];
    if (admits(rule, shape, point)) continue;
    throw BadInput(rule.mask_first ? fmt::format("a mask is 0 or {}", shape.from.text(shape.from.all_ones()))
                                   : "the primitive is not defined for these values");
  }
}

bool BitArguments::fit(const Shape& shape) const {
  const std::vector<std::string> own = setting_words(rule_, shape);
  return std::ssize(values_) <= rule_.operands * rule_.length(shape) &&
         std::ranges::all_of(settings_,
                             [&](const std::string& word) { return std::ranges::count(own, word) != 0; });
}

PacketOperands BitArguments::row(const Shape& shape) const {
  const std::size_t given = values_.size() / rule_.operands;
  const std::size_t length = rule_.length(shape);
  PacketOperands row(rule_.operands * length);
  for (std::size_t i = 0; i < row.size(); ++i) row[i] = values_[i / length * given + i % length % given];
  return row;
}

}  // namespace ulpgate::harness::packet
