#include "cli/named_cases.hpp"

#include <algorithm>
#include <string_view>

#include "cli/notice.hpp"
#include "cli/session.hpp"
#include "text/quoting.hpp"

namespace ulpgate::cli {
namespace {

constexpr std::string_view named_but = "it was named in full, but ";

}  // namespace

bool is_named_in_full(const Options& options, const std::string& id) {
  return std::ranges::find(options.globs, id) != options.globs.end();
}

void fail_if_named_and_lacking(const Options& options, reports::Case& result) {
  if (result.status != reports::Status::unsupported || !is_named_in_full(options, result.id)) return;
  result.status = reports::Status::fail;
  result.reason.insert(0, named_but);
}

bool is_lacking(const reports::Case& result) {
  return result.status == reports::Status::unsupported || result.reason.starts_with(named_but);
}

bool has_named_cases(const Options& options, const reports::Diff& diff) {
  bool has_all = true;
  for (const std::string& id : options.globs) {
    const bool is_glob = id.find_first_of("*?[\\") != std::string::npos;
    if (is_glob || !is_chosen(options, id) ||
        std::ranges::find(diff.cases, id, &reports::CaseChange::id) != diff.cases.end())
      continue;
    notify("ulpgate: {}: {}neither side ran it\n", one_line(id), named_but);
    has_all = false;
  }
  return has_all;
}

}  // namespace ulpgate::cli
