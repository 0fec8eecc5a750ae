#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/fingerprint.hpp"
#include "cli/journal.hpp"
#include "cli/named_cases.hpp"
#include "cli/notice.hpp"
#include "cli/shards.hpp"
#include "harness/backend/installation.hpp"
#include "harness/backend/provenance.hpp"
#include "harness/worker/rank.hpp"
#include "reports/input_file.hpp"
#include "reports/json.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

// The keys finish the sentence "they differ in".
std::map<std::string, std::string> fingerprints_of(const Options& options, const std::vector<Job>& jobs,
                                                   const Session& session, const BudgetFiles& files,
                                                   const Gate& gate) {
  Fingerprint build;
  build.add_file(harness::own_file());
  for (const std::string& module : session.client.modules()) build.add_file(module);
  Fingerprint budgets;
  for (const budgets::Entry& entry : files.entries()) {
    if (entry.applies_to(session.report.backend.toolchain))
      budgets.add(reports::json_text(Json::array({entry.cases, budgets::terms_to_json(entry)}), -1));
  }
  Fingerprint cases;
  Fingerprint required;
  Fingerprint named;
  Fingerprint search;
  search.add(std::to_string(request_of(options).starts));
  for (const Job& job : jobs) {
    cases.add(job.order.case_id);
    if (matches_any(options.require, job.order.case_id)) required.add(job.order.case_id);
    if (is_named_in_full(options, job.order.case_id)) named.add(job.order.case_id);
    if (!job.order.request.seeds.empty()) search.add(Json(job.order.request.seeds).dump());
  }
  return {{"backend or program files", build.text()},
          {"budgets", budgets.text()},
          {"cases", cases.text()},
          {"required cases", required.text()},
          {"cases named in full", named.text()},
          {"search", search.text()},
          {"baseline", gate.fingerprint_of_baseline()}};
}

// The journal of a run that was killed, or else the report of one that ended. The libraries that
// its kernels opened are added to `now`.
std::vector<reports::Case> cases_to_resume(const Journal& journal, const std::string& path,
                                           reports::Report& now) {
  std::optional<reports::Report> earlier = journal.read();
  const std::string source = earlier ? journal.path().string() : path;
  if (!earlier && std::filesystem::exists(path)) earlier = reports::read_report(path);
  if (!earlier) return {};
  if (earlier->fingerprints.empty())
    throw BadInput(
        fmt::format("cannot resume {}: it is from another command, or an earlier release", source));
  for (const auto& [file, fingerprint] : earlier->backend.opened_later)
    now.backend.opened_later[file] = harness::fingerprint_of_library(file);
  if (const std::string differences = differences_between_runs(*earlier, now); !differences.empty())
    throw BadInput(fmt::format("cannot resume {}: that run and this one differ in {}", source, differences));
  return std::move(earlier->cases);
}

// Moves the jobs that are done into the report. They come first, as jobs run in order.
void resume(std::vector<reports::Case> done, std::vector<Job>& jobs, reports::Report& report) {
  done.erase(std::ranges::find_if(done, harness::lacked_a_worker), done.end());
  const auto [own, job] = std::ranges::mismatch(done, jobs, {}, &reports::Case::id,
                                                [](const Job& each) { return each.order.case_id; });
  done.erase(own, done.end());
  notify("ulpgate: resuming after {} of {} cases\n", done.size(), jobs.size());
  jobs.erase(jobs.begin(), job);
  report.cases = std::move(done);
}

// `by_rank` if the other shards are sure to be running too.
ExitStatus run_shard(const Options& options, const std::optional<reports::Shard>& shard, bool by_rank) {
  const Cases cases = choose_cases(options);
  const BudgetFiles files(options.budgets);
  const Gate gate(options);
  std::optional<Journal> journal;
  if (gate.writes_a_file()) journal.emplace(*options.out);
  if (options.resume && !journal) throw BadInput("--resume needs --out, with the run's report file");

  Session session(options, options.backend, files);
  reports::Report& report = session.report;
  std::vector<Job> jobs;
  for (const harness::Case* each : cases) jobs.push_back({each, session.order_for(each->id)});
  if (options.out) report.fingerprints = fingerprints_of(options, jobs, session, files, gate);
  if (shard) {
    report.shard = shard;
    report.shard->cases = jobs.size() + gate.lost_cases(cases).size();
    jobs = share_of(std::move(jobs), *shard, session.client);
  }
  const auto has_kernel = [&](const harness::Case* each) { return session.client.has(each->kernel); };
  const bool may_be_idle = by_rank && std::ranges::any_of(cases, has_kernel) &&
                           std::ranges::none_of(jobs, has_kernel, &Job::subject);
  if (options.resume) resume(cases_to_resume(*journal, *options.out, report), jobs, report);

  announce(session);
  gate.open(report);
  files.explain(cases, report.backend.toolchain);
  if (journal) journal->begin(report);
  gate.run(session, jobs, cases, [&](const reports::Case& result) {
    if (journal) journal->add(result, report.backend);
  });
  const ExitStatus status = gate.close(report, may_be_idle);
  if (journal) journal->discard();
  return status;
}

}  // namespace

ExitStatus run(const Options& given) {
  harness::catch_interrupts();
  request_of(given);
  const std::optional<reports::Shard> shard = shard_of(given);
  if (!shard || !is_sharded_by_rank(given)) return run_shard(given, shard, false);
  if (!given.out || !open_output(given)->is_a_file()) return run_shard(given, shard, true);

  const auto start = std::filesystem::file_time_type::clock::now();
  Options options = given;
  options.out = report_of_shard(*given.out, *shard);
  const ExitStatus status = run_shard(options, shard, true);
  notify("ulpgate: wrote {}; {} is left to ulpgate merge\n", one_line(*options.out), one_line(*given.out));
  if (status != success && harness::launched_rank()->failure_ends_all) {
    for (reports::Shard other{1, shard->count}; other.index <= other.count; ++other.index)
      Journal::wait_for(report_of_shard(*given.out, other), start);
  }
  return status;
}

}  // namespace ulpgate::cli
