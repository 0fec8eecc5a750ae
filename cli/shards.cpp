#include "cli/shards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <tuple>

#include "cli/notice.hpp"
#include "harness/search/search.hpp"
#include "harness/worker/rank.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {
namespace {

constexpr std::uint64_t most_shards = 1'000'000;

bool will_search(const Job& job, const harness::Client& backend) {
  const harness::Case& subject = *job.subject;
  return backend.has(subject.kernel) && !subject.procedure && is_searched(subject, job.order.request) &&
         !backend.has(own_screen_of(subject));
}

// Variants that share their inputs stay together, so that the truth is computed once.
std::vector<std::span<Job>> families_of(std::span<Job> jobs) {
  std::vector<std::span<Job>> families;
  while (!jobs.empty()) {
    const auto end = std::ranges::find_if(
        jobs, [&](const Job& job) { return job.subject->inputs_id != jobs.front().subject->inputs_id; });
    families.emplace_back(jobs.begin(), end);
    jobs = {end, jobs.end()};
  }
  return families;
}

// Families of one kind take about as long as each other.
auto kind_of(std::span<const Job> family, const harness::Client& backend) {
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

std::optional<reports::Shard> shard_of(const Options& options) {
  reports::Shard shard;
  if (!is_sharded_by_rank(options)) {
    const std::string& text = *options.shard;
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
    if (options.shard || !rank->through_a_script) {
      shard = {rank->index + 1, rank->count};
    } else {
      notify(
          "ulpgate: note: a rank's script started this, so it runs every case; --shard auto splits them\n");
    }
  }
  return shard.count == 1 ? std::nullopt : std::optional(shard);
}

std::string report_of_shard(const std::string& path, const reports::Shard& shard) {
  std::filesystem::path name(path);
  return name.replace_extension(
      fmt::format(".shard-{}-of-{}{}", shard.index, shard.count, name.extension().string()));
}

std::vector<Job> share_of(std::vector<Job> jobs, const reports::Shard& shard,
                          const harness::Client& backend) {
  std::vector<std::span<Job>> families = families_of(jobs);
  std::ranges::sort(families, {}, [&](std::span<const Job> family) {
    return std::pair(kind_of(family, backend), family.data());
  });

  std::uint64_t dealt = 0;
  const auto own_turn = [&](std::uint64_t first) {
    return (shard.index - 1 + shard.count - first % shard.count) % shard.count;
  };
  for (const std::span<Job> family : families) {
    const std::uint64_t first = dealt;
    std::uint64_t shards_used = 1;
    for (Job& job : family) {
      harness::Request& request = job.order.request;
      const bool is_split = request.starts > 1 && will_search(job, backend);
      if (is_split) shards_used = request.starts;
      if (is_split ? !take_starts(request, own_turn(first), shard.count) : own_turn(first) != 0) continue;
      job.part = {static_cast<std::uint64_t>(&job - jobs.data()), request.first_start};
    }
    dealt += shards_used;
  }
  std::erase_if(jobs, [](const Job& job) { return !job.part; });
  return jobs;
}

}  // namespace ulpgate::cli
