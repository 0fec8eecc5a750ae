// `ulpgate table`: the bounds and worst errors of stored reports, to publish.
#include "cli/commands.hpp"
#include "reports/input_file.hpp"
#include "reports/table/formats.hpp"

namespace ulpgate::cli {

ExitStatus table(const Options& options) {
  namespace tables = reports::table;
  constexpr std::array formats{tables::markdown_table, tables::html_table, tables::csv_table,
                               tables::latex_table};
  const auto format = formats.at(choose("format", options.format, {"markdown", "html", "csv", "latex"}));
  const std::optional<reports::OutputFile> output = gate::open_output(options);
  std::vector<reports::Report> runs;
  runs.reserve(options.files.size());
  for (const std::string& path : options.files) runs.push_back(reports::read_unsharded_report(path));
  deliver(output, format(tables::table_of(runs, options.cases.globs)));
  return success;
}

}  // namespace ulpgate::cli
