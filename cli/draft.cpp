#include "reports/draft.hpp"

#include <fmt/format.h>

#include "cli/notice.hpp"
#include "cli/stored.hpp"
#include "reports/input_file.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {

ExitStatus draft(const Options& options) {
  std::error_code missing;
  if (options.out && std::filesystem::is_regular_file(*options.out, missing))
    throw BadInput(fmt::format("'{}' exists, and may hold reasons that a draft would lose", *options.out));
  const std::optional<reports::OutputFile> output = open_output(options);
  reports::Report report = reports::read_report(options.files[0]);
  keep_chosen(options, {&report});
  const reports::Draft drafted = reports::draft_known_failures(report);
  deliver(output, drafted.budget_file);
  for (const std::string& line : drafted.left_out) notify("ulpgate: not drafted: {}\n", one_line(line));
  notify("ulpgate: {}\n",
         drafted.entries == 0
             ? "no entry was drafted"
             : fmt::format("drafted {}; replace each TODO with a reason, and pass the file with --budgets",
                           drafted.entries == 1 ? "1 entry" : fmt::format("{} entries", drafted.entries)));
  return success;
}

}  // namespace ulpgate::cli
