#include "cli/open_backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "suites/catalogue.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {
namespace {

// The kernels that are not for the catalogue: the screen's, the probes, Eigen's traits, and users' checks.
bool is_ulpgates_own(const std::string& kernel) {
  static const std::vector<std::string> globs{"judge/*",     "enclose/*", "prepare/*",
                                              "window/*",    "pattern/*", "differ",
                                              "weigh",       "probe/*",   "packet/eigen/traits/*",
                                              "check/user/*"};
  return matches_any(globs, kernel);
}

std::string advice_on_name(const std::string& kernel, const std::set<std::string>& called) {
  const auto subject = std::ranges::find(suites::catalogue(), kernel, &harness::Case::id);
  if (subject == suites::catalogue().end()) return nearest(kernel, as_strings(called));
  return fmt::format("the case of that name shares the kernel {} with others", subject->kernel);
}

}  // namespace

harness::Client open_backend(const std::optional<std::string>& choice) {
  harness::Client client(choice);
  std::set<std::string> called;
  for (const harness::Case& each : suites::catalogue()) called.insert(each.kernel);
  std::vector<std::string> idle = client.kernels();
  std::erase_if(idle,
                [&](const std::string& name) { return called.contains(name) || is_ulpgates_own(name); });
  if (idle.empty()) return client;
  throw BadInput(fmt::format("backend {}: its kernel '{}' serves no case{}; {}", client.name(), idle.front(),
                             idle.size() == 1 ? "" : fmt::format(" (and so for {} more)", idle.size() - 1),
                             advice_on_name(idle.front(), called)));
}

}  // namespace ulpgate::cli
