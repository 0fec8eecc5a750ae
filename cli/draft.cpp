#include "reports/draft_limits.hpp"

#include <fmt/format.h>

#include "cli/notice.hpp"
#include "cli/stored.hpp"
#include "reports/draft_known.hpp"
#include "reports/input_file.hpp"
#include "text/matching.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {

ExitStatus draft(const Options& options) {
  std::error_code missing;
  if (options.out && std::filesystem::is_regular_file(*options.out, missing))
    throw BadInput(fmt::format("'{}' exists, and may hold reasons that a draft would lose", *options.out));
  const std::optional<reports::OutputFile> output = open_output(options);
  std::vector<reports::Report> runs{reports::read_report(options.files[0])};
  for (const std::string& path : options.other_reports) {
    const budgets::Toolchain& other = runs.emplace_back(reports::read_report(path)).backend.toolchain;
    const budgets::Toolchain& first = runs.front().backend.toolchain;
    if (other.platform != first.platform || other.libraries != first.libraries)
      throw BadInput(fmt::format("{} is from another platform or library than {}", path, options.files[0]));
  }
  std::vector<reports::Report*> all;
  for (reports::Report& run : runs) all.push_back(&run);
  keep_chosen(options, all);

  const reports::Draft drafted =
      options.limits ? reports::draft_limits(runs) : reports::draft_known_failures(runs.front());
  deliver(output, drafted.budget_file());
  for (const std::string& line : drafted.left_out) notify("ulpgate: not drafted: {}\n", one_line(line));
  const std::size_t count = drafted.entries.size();
  if (count == 0) {
    notify("ulpgate: no entry was drafted\n");
  } else {
    notify("ulpgate: drafted {} {}; {}, and pass the file with --budgets\n", count,
           count == 1 ? "entry" : "entries",
           options.limits ? "see that you can live with such errors" : "replace each TODO with a reason");
  }
  return success;
}

}  // namespace ulpgate::cli
