#include "cli/stored.hpp"

#include <cstdio>
#include <set>

#include "text/matching.hpp"

namespace ulpgate::cli {

void keep_chosen(const Options& options, const std::vector<reports::Report*>& stored) {
  std::set<std::string> ids;
  for (reports::Report* report : stored) {
    for (const reports::Case& each : report->cases) ids.insert(each.id);
    std::erase_if(report->cases, [&](const reports::Case& each) { return !is_chosen(options, each.id); });
  }
  require_matches("case of the reports", options.globs, as_strings(ids));
}

void deliver(const std::optional<reports::OutputFile>& output, const std::string& text) {
  if (output) {
    output->replace_with(text);
  } else if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw BadInput("cannot write to standard output");
  }
}

}  // namespace ulpgate::cli
