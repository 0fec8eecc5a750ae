#include "reports/merge.hpp"

#include <fmt/format.h>

#include "cli/gate.hpp"
#include "reports/input_file.hpp"
#include "reports/terminal.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {

ExitStatus merge(const Options& options) {
  const Gate gate(options);
  std::vector<reports::NamedReport> shards;
  shards.reserve(options.files.size());
  for (const std::string& path : options.files) shards.push_back({path, reports::read_report(path)});
  const reports::Report report = reports::merge(std::move(shards));
  fmt::print("backend {}; effort {}, seed {}\n\n", reports::describe(report.backend), one_line(report.effort),
             report.seed);
  return gate.close(report);
}

}  // namespace ulpgate::cli
