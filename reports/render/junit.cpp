#include <fmt/format.h>

#include <algorithm>

#include "reports/render/formats.hpp"
#include "text/quoting.hpp"

namespace ulpgate::reports {
namespace {

// Only what was checked and found in order is a passed test.
const char* junit_element(const Item& item, bool is_diff) {
  if (item.tone == Tone::bad) return item.outcome == "error" ? "error" : "failure";
  return item.tone == Tone::good || (is_diff && item.tone == Tone::notable) ? nullptr : "skipped";
}

std::string test_case(const Item& item, const char* element) {
  // Servers group by the class, and some show only the name.
  std::string group = item.id.substr(0, item.id.find('/', item.id.find('/') + 1));
  std::ranges::replace(group, '/', '.');
  const std::string head =
      fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", as_markup(group),
                  as_markup(item.id), item.after == nullptr ? 0 : item.after->seconds);
  if (element == nullptr) return head + "/>\n";
  const std::string message = as_markup(item.outcome + (item.reason.empty() ? "" : ": " + item.reason));
  if (item.tone != Tone::bad)
    return fmt::format("{}>\n      <skipped message=\"{}\"/>\n    </testcase>\n", head, message);
  std::string body = message;
  for (const EvidenceLine& line : item.evidence) body += '\n' + as_markup(line.text);
  return fmt::format("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n", head,
                     element, item.outcome, message, body);
}

std::string suite_name(const View& view) {
  const bool is_emulated =
      !view.after->backend.emulated.empty() || (view.is_diff && !view.before->backend.emulated.empty());
  return (view.is_diff ? "diff" : as_markup(view.after->backend.toolchain.platform)) +
         (is_emulated ? " emulated" : "");
}

}  // namespace

std::string as_markup(const std::string& text) {
  std::string markup;
  for (const char c : one_line(text)) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      markup += c;
    } else {
      markup += fmt::format("&#{};", static_cast<int>(c));
    }
    // XML has no way to hold U+FFFE and U+FFFF, so they become U+FFFD.
    if (markup.ends_with("\xef\xbf\xbe") || markup.ends_with("\xef\xbf\xbf")) markup.back() = '\xbd';
  }
  return markup;
}

std::string junit_text(const View& view) {
  std::vector<Item> items = view.items;
  if (!view.problem.empty())
    items.insert(items.begin(), {"ulpgate/run", "error", Tone::bad, view.problem, {}});
  std::string cases;
  std::map<std::string, std::size_t> counts;
  double seconds = 0;
  for (const Item& item : items) {
    const char* element = junit_element(item, view.is_diff);
    if (element != nullptr) ++counts[element];
    seconds += item.after == nullptr ? 0 : item.after->seconds;
    cases += test_case(item, element);
  }
  std::string properties;
  std::string output;
  if (view.is_diff) {
    std::vector<AnswerNote> notes = view.answer.notes;
    notes.insert(notes.begin(), {"answer", view.headline});
    // Some servers show a suite's properties, and others its output.
    for (const AnswerNote& note : notes) {
      properties +=
          fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", note.topic, as_markup(note.text));
      output += fmt::format("{}: {}\n", note.topic, as_markup(note.text));
    }
    output = "    <system-out>" + output + "</system-out>\n";
  }
  for (const auto& [name, value] : facts_of(*view.after))
    properties +=
        fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", as_markup(name), as_markup(value));
  const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                         items.size(), counts["failure"], counts["error"], seconds);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="ulpgate" {0}>
  <testsuite name="ulpgate {1}" {0} skipped="{2}">
    <properties>
{3}    </properties>
{4}{5}  </testsuite>
</testsuites>
)",
                     totals, suite_name(view), counts["skipped"], properties, cases, output);
}

}  // namespace ulpgate::reports
