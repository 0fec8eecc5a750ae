#include "cli/commands.hpp"
#include "gate/session.hpp"

namespace ulpgate::cli {

ExitStatus list(const Options& options) {
  gate::CaseList cases = gate::choose_from_catalogue(options.cases, options.backend);
  if (options.backend || options.emulation) {
    const harness::Client client = gate::open_backend(options.backend, options.emulation);
    std::erase_if(cases, [&](const harness::Case* each) { return !client.has(each->kernel); });
    if (cases.empty()) throw harness::Unavailable("this backend has none of these cases", false);
  }
  for (const harness::Case* each : cases) fmt::print("{}\n", each->id);
  return success;
}

}  // namespace ulpgate::cli
