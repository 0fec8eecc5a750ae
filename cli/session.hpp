// What `run` and `diff` share: options that say what to run, and a backend with its report so far.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/budget_files.hpp"
#include "cli/commands.hpp"
#include "harness/worker/client.hpp"
#include "reports/output_file.hpp"

namespace ulpgate::cli {

using Cases = std::vector<const harness::Case*>;

// These throw BadInput.
harness::Request request_of(const Options& options);
Cases choose_cases(const Options& options);
double slack_of(const Options& options);
// Refuses to overwrite a file that the command reads.
std::optional<reports::OutputFile> open_output(const Options& options);

// Whether the globs and --skip take this id, which need not be in the catalogue.
bool is_chosen(const Options& options, const std::string& id);

class Session {
 public:
  Session(const Options& options, const std::optional<std::string>& backend, const BudgetFiles& files);

  // With this run's effort and seed, and the case's budget.
  harness::Order order_for(const std::string& id) const;
  reports::Case run(const harness::Order& order);

  harness::Client client;
  reports::Report report;

 private:
  void add_seeds(const reports::Report& earlier);

  std::map<std::string, std::vector<std::vector<std::string>>> seeds_;  // by case
  harness::Request request_;
  const BudgetFiles& files_;
  double timeout_;
};

}  // namespace ulpgate::cli
