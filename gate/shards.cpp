#include "gate/shards.hpp"

#include <span>
#include <tuple>

#include "harness/search/search.hpp"
#include "harness/worker/rank.hpp"

namespace ulpgate::gate {
namespace {

constexpr std::uint64_t most_shards = 1'000'000;

bool will_search(const PlannedCase& planned, const harness::Client& backend) {
  const harness::Case& subject = *planned.subject;
  return backend.has(subject.kernel) && !subject.procedure && is_searched(subject, planned.order.request) &&
         !backend.has(own_screen_of(subject));
}

// Variants that share their inputs stay together, so that the truth is computed once.
std::vector<std::span<PlannedCase>> families_of(std::span<PlannedCase> plan) {
  std::vector<std::span<PlannedCase>> families;
  while (!plan.empty()) {
    const auto end = std::ranges::find_if(plan, [&](const PlannedCase& planned) {
      return planned.subject->inputs_id != plan.front().subject->inputs_id;
    });
    families.emplace_back(plan.begin(), end);
    plan = {end, plan.end()};
  }
  return families;
}

// Families of one kind take about as long as each other.
auto kind_of(std::span<const PlannedCase> family, const harness::Client& backend) {
  const harness::Case& first = *family.front().subject;
  const std::string& id = first.id;
  const std::string library = id.substr(0, id.find('/', id.find('/') + 1));
  return std::tuple(!backend.has(first.kernel), library, first.tensor ? id.substr(id.rfind('/')) : "",
                    first.signature.result, will_search(family.front(), backend), first.signature.arity,
                    family.size());
}

// Narrows a search to the starts of the shard that is `turn` places after the one with the first. Answers
// whether it has any.
bool take_starts(harness::Request& request, std::uint64_t turn, std::uint64_t shards) {
  const std::uint64_t each = request.starts / shards;
  const std::uint64_t spare = request.starts % shards;
  request.first_start = turn * each + std::min(turn, spare);
  request.starts = each + (turn < spare ? 1 : 0);
  return request.starts != 0;
}

}  // namespace

std::optional<reports::Shard> shard_of(const std::optional<std::string>& choice, RunObserver& observer) {
  reports::Shard shard;
  if (!is_by_rank(choice)) {
    const std::string& text = *choice;
    const BadInput refusal(fmt::format(
        "--shard takes I/N, with I from 1 to N and N up to {}, or auto; not '{}'", most_shards, text));
    const std::size_t slash = text.find('/');
    if (slash == std::string::npos) throw BadInput(refusal);
    try {
      shard = {whole_number("", text.substr(0, slash)), whole_number("", text.substr(slash + 1))};
    } catch (const BadInput&) {
      throw BadInput(refusal);
    }
    if (shard.index == 0 || shard.index > shard.count || shard.count > most_shards) throw BadInput(refusal);
  } else if (const std::optional<harness::Rank> rank = harness::launched_rank()) {
    if (choice || !rank->through_a_script) {
      shard = {rank->index + 1, rank->count};
    } else {
      observer.notice("note: a rank's script started this, so it runs every case; --shard auto splits them");
    }
  }
  return shard.count == 1 ? std::nullopt : std::optional(shard);
}

std::string report_of_shard(const std::string& path, const reports::Shard& shard) {
  std::filesystem::path name(path);
  return name.replace_extension(
      fmt::format(".shard-{}-of-{}{}", shard.index, shard.count, name.extension().string()));
}

std::vector<PlannedCase> plan_for_shard(std::vector<PlannedCase> plan, const reports::Shard& shard,
                                        const harness::Client& backend) {
  std::vector<std::span<PlannedCase>> families = families_of(plan);
  std::ranges::sort(families, {}, [&](std::span<const PlannedCase> family) {
    return std::pair(kind_of(family, backend), family.data());
  });

  std::uint64_t assigned = 0;
  const auto own_turn = [&](std::uint64_t first) {
    return (shard.index - 1 + shard.count - first % shard.count) % shard.count;
  };
  for (const std::span<PlannedCase> family : families) {
    const std::uint64_t first = assigned;
    std::uint64_t shards_used = 1;
    for (PlannedCase& planned : family) {
      harness::Request& request = planned.order.request;
      const bool is_split = request.starts > 1 && will_search(planned, backend);
      if (is_split) shards_used = request.starts;
      if (is_split ? !take_starts(request, own_turn(first), shard.count) : own_turn(first) != 0) continue;
      planned.part = {static_cast<std::uint64_t>(&planned - plan.data()), request.first_start};
    }
    assigned += shards_used;
  }
  std::erase_if(plan, [](const PlannedCase& planned) { return !planned.part; });
  return plan;
}

}  // namespace ulpgate::gate
