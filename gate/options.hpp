// What a caller asks of the gate, with one type for each concern.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/check/file.hpp"
#include "harness/procedure.hpp"
#include "reports/output_file.hpp"
#include "text/matching.hpp"

namespace ulpgate::gate {

using CaseList = std::vector<const harness::Case*>;

// Each list holds globs over the ids of cases.
struct CaseSelection {
  std::vector<std::string> globs;  // none for all cases
  std::vector<std::string> skip;
  std::vector<std::string> require;

  bool chooses(const std::string& id) const {
    return (globs.empty() || matches_any(globs, id)) && !matches_any(skip, id);
  }
  bool names_in_full(const std::string& id) const { return std::ranges::find(globs, id) != globs.end(); }
};

struct EffortOptions {
  std::optional<harness::Effort> level;  // quick by default
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> search;   // how many times a search starts
  std::vector<std::string> search_from;  // reports whose worst inputs it begins with
  double timeout = 1800;                 // in seconds, for each case that runs in a worker
};

struct BaselineOptions {
  std::optional<std::string> path;
  double slack = 0;  // in ulp
  bool regressions_only = false;
};

struct OutputOptions {
  std::optional<std::string> path;
  std::vector<std::string> inputs;   // other files that are read, and so must not be overwritten
  std::vector<std::string> command;  // that repeats a user's own cases; the report records it
};

struct GateOptions {
  CaseSelection cases;
  EffortOptions effort;
  harness::Emulation emulation;
  harness::GivenLimit limit;                      // for a user's own cases, but its allow_ftz is for any case
  std::string limit_source = "the command line";  // where the user gave that, for the report
  std::vector<std::string> budgets;               // the user's budget files
  BaselineOptions baseline;
  OutputOptions output;
};

// These check the options that they read, and throw BadInput.
harness::Request request_of(const EffortOptions& effort);
double slack_of(const BaselineOptions& baseline);
// A glob stands for the frameworks' cases on a framework, and for the others on any other backend.
CaseList choose_from_catalogue(const CaseSelection& selection, const std::optional<std::string>& backend);
// Leaves only the chosen cases in stored reports. Each glob must match a case in one of them.
void keep_chosen(const CaseSelection& selection, std::vector<reports::Report>& stored);
// Refuses to overwrite a file that the options name as an input.
std::optional<reports::OutputFile> open_output(const GateOptions& options);

}  // namespace ulpgate::gate
