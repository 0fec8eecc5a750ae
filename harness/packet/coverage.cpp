#include "harness/packet/coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "harness/compare/conclusion.hpp"
#include "harness/packet/traits.hpp"
#include "harness/runner.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness::packet {
namespace {

constexpr int gpu_packet_bytes = 16;

// A build may leave out a whole suite, as one narrowed to the packets does.
bool has_suite_of(const Backend& backend, std::string_view prefix) {
  const std::string_view suite = prefix.substr(0, prefix.rfind('/') + 1);
  return std::ranges::any_of(backend.kernel_names(),
                             [&](const std::string& name) { return name.starts_with(suite); });
}

class Coverage : public Procedure {
 public:
  Coverage(const Element& element, std::vector<TestedFlag> tested_flags, std::vector<UntestedFlag> gaps)
      : element_(element), tested_flags_(std::move(tested_flags)), untested_flags_(std::move(gaps)) {}

  void check_arguments(const Case& subject, const std::vector<std::string>& /*arguments*/) const override {
    throw BadInput(fmt::format("{} has no input; use `run`", subject.id));
  }

  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override {
    const Backend& backend = runner.backend();
    const Traits traits = read_traits(backend, kernel);
    // Eigen has packets of 16-bit types only for some targets.
    const bool optional = has_gpu_packets(backend) ? element_.code == ULPGATE_BF16 : element_.size == 2;
    if (optional && traits.vectorizable == 0 && traits.size == 1)
      return reports::without_figures(subject.id, reports::NotRunCause::unsupported,
                                      "Eigen has no such packet here");

    const budgets::Region region = request.budget.region_of(subject.signature, {});
    Tally tally;
    std::vector<std::string> faults;
    const auto check = [&](bool holds, const std::string& fault) {
      tally.add(holds ? verdict_on(request.budget.rule_for(region), {}, {}) : Judgement{Verdict::fail, {}});
      if (!holds) faults.push_back(fault);
    };
    check(traits.vectorizable == 1, fmt::format("Vectorizable is {}", traits.vectorizable));
    check(traits.size > 1 && traits.size == traits.unpacket_size &&
              traits.size * element_.size == traits.bytes &&
              (!has_gpu_packets(backend) || traits.bytes == gpu_packet_bytes),
          fmt::format("size is {} in packet_traits and {} in unpacket_traits, for a packet of {} bytes",
                      traits.size, traits.unpacket_size, traits.bytes));

    std::map<std::string_view, std::vector<std::string>> gaps;
    std::istringstream flags(traits.flags.data());
    for (std::string flag; flags >> flag;) {
      const auto cover = std::ranges::find(tested_flags_, flag, &TestedFlag::flag);
      const bool covered = cover != tested_flags_.end() && can_run(backend, *cover);
      std::string_view why = covered ? "" : listed_gap(flag);
      if (why.empty() && cover != tested_flags_.end() && !has_suite_of(backend, cover->prefixes.front()))
        why = "tested by another suite, which this backend was built without";
      if (!why.empty()) gaps[why].push_back(flag);
      check(covered || !why.empty(), flag + " is set, but has neither a case that runs nor a listed gap");
    }

    reports::CaseResult result =
        conclusion(subject.id, request.budget, {.regions = {{region, tally}}, .exhaustive = true});
    result.observations.trait_faults = faults;
    for (const auto& [why, names] : gaps)
      result.observations.trait_gaps.push_back(fmt::format("gap {}: {}", fmt::join(names, " "), why));
    result.digest = fmt::format("{:016x}", XXH64(&traits, sizeof traits, 0));
    return result;
  }

 private:
  bool can_run(const Backend& backend, const TestedFlag& cover) const {
    return std::ranges::all_of(cover.prefixes, [&](std::string_view prefix) {
      return backend.find(fmt::format("{}/{}", prefix, element_.name)) != nullptr;
    });
  }

  std::string_view listed_gap(std::string_view flag) const {
    const auto gap = std::ranges::find(untested_flags_, flag, &UntestedFlag::flag);
    return gap == untested_flags_.end() ? "" : gap->why;
  }

  Element element_;
  std::vector<TestedFlag> tested_flags_;
  std::vector<UntestedFlag> untested_flags_;
};

}  // namespace

std::shared_ptr<const Procedure> coverage(const Element& element, std::vector<TestedFlag> tested_flags,
                                          std::vector<UntestedFlag> gaps) {
  return std::make_shared<Coverage>(element, std::move(tested_flags), std::move(gaps));
}

}  // namespace ulpgate::harness::packet
