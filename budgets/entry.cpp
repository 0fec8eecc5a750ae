#include "budgets/entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "numbers/names.hpp"
#include "text/matching.hpp"

namespace ulpgate::budgets {
namespace {

bool is_earlier(const std::string& version, const std::string& than) {
  // 3.4 and 3.4.0 are one version.
  const auto trimmed = [](std::string text) {
    text = plain_version(text);
    while (text.ends_with(".0")) text.resize(text.size() - 2);
    return text;
  };
  return strverscmp(trimmed(version).c_str(), trimmed(than).c_str()) < 0;
}

}  // namespace

std::string plain_version(const std::string& version) {
  // Eigen's release calls itself 5.0.1-dev. A later checkout is 5.0.1-dev+master, which counts as 5.0.1.1.
  return version.substr(0, version.find_first_of("-+")) +
         (version.find('+') == std::string::npos ? "" : ".1");
}

bool Range::contains(double value) const {
  const double compared = of_magnitude ? magnitude(value) : value;
  return is_nan(low) ? is_nan(compared) : low <= compared && compared <= high;
}

std::string Range::key() const {
  const std::string name(argument_names.at(argument));
  return of_magnitude ? "|" + name + "|" : name;
}

bool Entry::applies_to(const Toolchain& toolchain) const {
  if (!platforms.empty() && std::ranges::find(platforms, toolchain.platform) == platforms.end()) return false;
  if (!compiler.empty() && !matches(compiler, toolchain.compiler)) return false;
  if (!flags.empty() && !matches(flags, toolchain.flags)) return false;
  return std::ranges::all_of(libraries, [&](const auto& wanted) {
    const auto found = toolchain.libraries.find(wanted.first);
    return found != toolchain.libraries.end() && !is_earlier(found->second, wanted.second.from) &&
           (wanted.second.before.empty() || is_earlier(found->second, wanted.second.before));
  });
}

bool Entry::contains(const Signature& signature, const Point& point) const {
  return std::ranges::all_of(ranges, [&](const Range& range) {
    return range.contains(decode(signature.arguments[range.argument], point[range.argument]));
  });
}

std::string describe(const Limit& limit) {
  std::vector<std::string> parts;
  if (limit.bit_exact) parts.emplace_back("bit-exact");
  if (limit.max_ulp >= 0) parts.push_back(fmt::format("{:g} ulp", limit.max_ulp));
  if (limit.max_nearby_ulp >= 0) parts.push_back(fmt::format("{:g} ulp nearby", limit.max_nearby_ulp));
  if (limit.steps_per_abs_x > 0) {
    parts.push_back(fmt::format("{:g}+{:g}|x| steps", limit.max_steps, limit.steps_per_abs_x));
  } else if (limit.max_steps >= 0) {
    parts.push_back(fmt::format("{:g} step{}", limit.max_steps, limit.max_steps == 1 ? "" : "s"));
  }
  if (limit.max_abs >= 0) parts.push_back(fmt::format("{:.3g} abs", limit.max_abs));
  if (limit.max_rel >= 0) parts.push_back(fmt::format("{:.3g} rel", limit.max_rel));
  return parts.empty() ? "no bound" : fmt::format("{}", fmt::join(parts, " or "));
}

std::string describe_terms(const Entry& entry) {
  const Arithmetic& arithmetic = entry.arithmetic;
  if (entry.basis == Basis::floor) return "the floor";
  if (entry.basis == Basis::observed) return describe(entry.limit) + ", observed";
  if (!arithmetic.is_declared()) return describe(entry.limit);
  const bool direct = arithmetic.transform == Transform::none;
  std::string text =
      fmt::format("{}-bit {}", arithmetic.accumulator_bits,
                  direct ? "sums" : transform_names.at(static_cast<std::size_t>(arithmetic.transform)));
  if (arithmetic.input_bits != 0) text += fmt::format(" of {}-bit inputs", arithmetic.input_bits);
  if (arithmetic.intermediate_bits != 0) text += fmt::format(", {}-bit steps", arithmetic.intermediate_bits);
  return entry.limit.is_bounded() ? text + " or " + describe(entry.limit) : text;
}

std::string describe(const std::vector<Range>& ranges) {
  std::vector<std::string> parts;
  parts.reserve(ranges.size());
  for (const Range& range : ranges)
    parts.push_back(fmt::format("{} in [{:g}, {:g}]", range.key(), range.low, range.high));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace ulpgate::budgets
