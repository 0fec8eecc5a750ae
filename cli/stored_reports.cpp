// The commands that turn stored reports into other files.
#include "cli/commands.hpp"
#include "cli/notice.hpp"
#include "reports/draft_known.hpp"
#include "reports/draft_limits.hpp"
#include "reports/input_file.hpp"
#include "reports/render/formats.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {

void deliver(const std::optional<reports::OutputFile>& output, const std::string& text) {
  if (output) {
    output->replace_with(text);
  } else if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw BadInput("cannot write to standard output");
  }
}

ExitStatus render(const Options& options) {
  constexpr std::array formats{reports::html_text, reports::markdown_text, reports::junit_text,
                               reports::csv_text};
  const auto format = formats.at(choose("format", options.format, {"html", "markdown", "junit", "csv"}));
  const std::optional<reports::OutputFile> output = gate::open_output(options);
  const reports::Document document = reports::read_document(options.files[0]);
  deliver(output, format(reports::view_of(document)));
  return success;
}

ExitStatus draft(const Options& options) {
  std::error_code missing;
  if (options.output.path && std::filesystem::is_regular_file(*options.output.path, missing))
    throw BadInput(
        fmt::format("'{}' exists, and may hold reasons that a draft would lose", *options.output.path));
  const std::optional<reports::OutputFile> output = gate::open_output(options);
  std::vector<reports::Report> runs{reports::read_report(options.files[0])};
  for (const std::string& path : options.other_reports) {
    const budgets::Toolchain& other = runs.emplace_back(reports::read_report(path)).backend.toolchain;
    const budgets::Toolchain& first = runs.front().backend.toolchain;
    if (other.platform != first.platform || other.libraries != first.libraries)
      throw BadInput(fmt::format("{} is from another platform or library than {}", path, options.files[0]));
    if (runs.back().backend.emulated.empty() != runs.front().backend.emulated.empty())
      throw BadInput(fmt::format("only one of {} and {} is emulated", path, options.files[0]));
  }
  gate::keep_chosen(options.cases, runs);

  const reports::BudgetDraft drafted =
      options.draft_limits ? reports::draft_limits(runs) : reports::draft_known_failures(runs.front());
  deliver(output, drafted.budget_file());
  for (const std::string& line : drafted.left_out) notify("ulpgate: not drafted: {}\n", one_line(line));
  const std::size_t count = drafted.entries.size();
  if (count == 0) {
    notify("ulpgate: no entry was drafted\n");
  } else {
    notify(
        "ulpgate: drafted {} {}; {}, and pass the file with --budgets\n", count,
        count == 1 ? "entry" : "entries",
        options.draft_limits ? "see that you can live with such errors" : "replace each TODO with a reason");
  }
  return success;
}

}  // namespace ulpgate::cli
