#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <system_error>

#include "cli/gate.hpp"
#include "cli/limits.hpp"
#include "cli/notice.hpp"
#include "cli/own_case.hpp"
#include "harness/check/check.hpp"
#include "harness/check/finite_range.hpp"
#include "harness/outputs/csv.hpp"
#include "harness/outputs/judge_rows.hpp"
#include "harness/outputs/npy.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

std::vector<std::ifstream> open_all(const std::vector<std::string>& paths) {
  std::vector<std::ifstream> streams;
  for (const std::string& path : paths) {
    std::ifstream& stream = streams.emplace_back(path, std::ios::binary);
    stream.peek();  // a folder opens, and fails only here
    if (stream.fail())
      throw BadInput(fmt::format("{}: cannot be read: {}", path, std::generic_category().message(errno)));
  }
  return streams;
}

std::unique_ptr<harness::Rows> rows_of(const harness::Case& subject, const std::vector<std::string>& paths,
                                       std::vector<std::ifstream>& streams) {
  const Signature& signature = subject.signature;
  const harness::ConversionResult conversion = harness::conversion_result_of(*subject.function);
  if (paths.size() == 1 && !paths[0].ends_with(".npy"))
    return harness::csv_rows(signature, streams[0], paths[0], conversion);
  if (std::ssize(paths) != signature.arity + 1) {
    throw BadInput(fmt::format(
        "this function needs one CSV, or {} .npy files: one for each argument, and then the result",
        signature.arity + 1));
  }
  std::vector<harness::NpyFile> files;
  files.reserve(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) files.push_back({streams[i], paths[i]});
  return harness::npy_rows(signature, files, conversion);
}

reports::Report report_on_files(const Options& options) {
  reports::Report report;
  report.version = ULPGATE_VERSION;
  report.reference = references::library_version();
  report.backend.toolchain.platform = budgets::platform_of_files;
  report.backend.device = fmt::format("{}", fmt::join(options.files, " "));
  report.effort = "quick";  // every report has one
  return report;
}

}  // namespace

ExitStatus judge(const Options& given) {
  harness::Case subject = case_of_files(given);
  const std::string range = fmt::format("{}", fmt::join(given.ranges, ","));
  harness::confine_to_range(subject, range);
  Options options = given;
  options.globs = {subject.id};
  const Limits limits(options, {{&subject}});
  require_matches("case", options.require, {subject.id});
  const Gate gate(options);
  std::vector<std::ifstream> streams = open_all(options.files);
  const std::unique_ptr<harness::Rows> rows = rows_of(subject, options.files, streams);

  reports::Report report = report_on_files(options);
  const budgets::Budget budget = limits.budget_for(subject.id, report.backend.toolchain);
  limits.explain({&subject}, report.backend.toolchain);

  harness::catch_interrupts();
  std::future<reports::Case> judging =
      std::async(std::launch::async, [&] { return harness::judge_rows(subject, budget, *rows); });
  while (judging.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout) {
    // The thread may be waiting on a pipe, so it is not joined.
    if (harness::was_interrupted()) std::quick_exit(gate.close(report));
  }
  reports::Case& result = report.cases.emplace_back(judging.get());
  if (subject.function->formula != nullptr) result.check["truth"] = subject.function->name;
  if (!range.empty()) result.check["range"] = range;
  harness::offer_finite_range(subject.signature, result);
  gate.hold(subject, result, {report});
  gate.complete(report, {&subject});

  for (const std::string& warning : result.warnings)
    notify("ulpgate: warning: {}: {}\n", one_line(report.backend.device), warning);
  fmt::print("outputs from {}\n", one_line(report.backend.device));
  for (const auto& [key, text] : result.check) fmt::print("  {}: {}\n", key, one_line(text));
  for (const std::string& note : rows->notes()) fmt::print("  ({})\n", note);
  gate.open(report);
  return gate.close(report);
}

}  // namespace ulpgate::cli
