#include "gate/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "gate/status.hpp"
#include "reports/combine.hpp"
#include "reports/diff.hpp"
#include "reports/input_file.hpp"
#include "reports/provenance.hpp"
#include "reports/wording.hpp"
#include "text/matching.hpp"

namespace ulpgate::gate {
namespace {

using reports::CaseResult;
using reports::Shard;

struct NamedReport {
  std::string name;
  reports::Report report;
};

// Takes the `shard` out of each, and returns one of them.
Shard check_shards(std::vector<NamedReport>& shards) {
  NamedReport& first = shards.front();
  std::map<std::uint64_t, std::string> names;
  std::optional<Shard> model;
  for (auto& [name, report] : shards) {
    if (!report.shard) throw BadInput(fmt::format("{}: it is not a shard; see run --shard", name));
    const Shard shard = *std::exchange(report.shard, std::nullopt);
    model = model.value_or(shard);
    std::string differences = differences_between_runs(first.report, report);
    if (shard.count != model->count)
      differences = fmt::format("the number of shards ({} and {})", model->count, shard.count);
    if (!differences.empty())
      throw BadInput(
          fmt::format("{} and {} are not of one run: they differ in {}", first.name, name, differences));
    // The first shard gathers them all, so that each later one is compared with every one before it.
    add_opened_later(first.report.backend, report.backend.opened_later);
    // The run began with its earliest shard.
    first.report.date = std::min(first.report.date, report.date);
    if (shard.index == 0 || shard.index > shard.count || shard.cases != model->cases)
      throw BadInput(fmt::format("{}: its key 'shard' is damaged", name));
    if (const auto [earlier, is_new] = names.emplace(shard.index, name); !is_new)
      throw BadInput(fmt::format("shard {} is doubled: {} and {}", describe(shard), earlier->second, name));
  }
  if (names.size() != model->count) {
    std::uint64_t absent = 1;
    while (names.contains(absent)) ++absent;
    const std::uint64_t others = model->count - names.size() - 1;
    throw BadInput(fmt::format("shard {} of {} is missing{}", absent, model->count,
                               others == 0 ? "" : fmt::format(", and {} more", others)));
  }
  return *model;
}

// `parts` are in the order of their starts.
CaseResult joined(std::vector<CaseResult> parts, std::uint64_t starts) {
  std::uint64_t next = 0;
  double seconds = 0;
  for (const CaseResult& part : parts) seconds += part.seconds;
  for (CaseResult& part : parts) {
    if (part.id != parts.front().id || part.part->first_start != next)
      throw BadInput(fmt::format("the shards have lost or doubled some of {}", parts.front().id));
    // A crash in any start is the whole case's.
    if (!part.search && (parts.size() == 1 || !part.ran())) {
      part.seconds = seconds;
      return std::move(part);
    }
    next += part.search.value_or(reports::Search{}).starts;
  }
  if (next != starts)
    throw BadInput(fmt::format("the shards have {} of the {} starts of {}", next, starts, parts.front().id));

  CaseResult result = parts.front();
  reports::GateFacts facts = result.part->facts;
  for (const CaseResult& later : std::span(parts).subspan(1)) {
    add_later_starts(result, later);
    facts.excusable = facts.excusable && later.part->facts.excusable;
    if (!result.comparison || !later.comparison) continue;
    const std::optional<double> largest =
        std::max(result.comparison->new_max_ulp, later.comparison->new_max_ulp);
    if (facts.objection.empty() && !later.part->facts.objection.empty()) {
      facts.objection = later.part->facts.objection;
      result.comparison = later.comparison;
    }
    result.comparison->new_max_ulp = largest;
  }
  if (parts.size() > 1) decide_status(result, facts);
  result.seconds = seconds;
  return result;
}

}  // namespace

reports::Report merge_shards(const std::vector<std::string>& paths) {
  std::vector<NamedReport> shards;
  for (const std::string& path : paths) shards.push_back({path, reports::read_report(path)});
  for (const auto& [name, report] : shards) {
    if (!report.complete)
      throw BadInput(fmt::format("{}: it is incomplete; finish it with run --resume", name));
  }
  if (shards.size() == 1 && !shards.front().report.shard) return std::move(shards.front().report);
  const Shard model = check_shards(shards);

  std::map<std::uint64_t, std::vector<CaseResult>> by_place;
  for (auto& [name, report] : shards) {
    for (CaseResult& each : std::exchange(report.cases, {})) {
      if (!each.part) throw BadInput(fmt::format("{}: {}: key 'part' is missing", name, each.id));
      by_place[each.part->place].push_back(std::move(each));
    }
  }
  if (by_place.size() != model.cases || (!by_place.empty() && by_place.rbegin()->first >= model.cases))
    throw BadInput(fmt::format("the shards hold {} of the run's {} cases", by_place.size(), model.cases));

  reports::Report whole = std::move(shards.front().report);
  for (auto& [place, parts] : by_place) {
    std::ranges::sort(parts, {}, [](const CaseResult& each) { return each.part->first_start; });
    whole.cases.push_back(joined(std::move(parts), whole.options.search.value_or(1)));
    whole.cases.back().part.reset();
  }
  return whole;
}

}  // namespace ulpgate::gate
