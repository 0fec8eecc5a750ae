#include "harness/worker/server.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "harness/worker/channel.hpp"
#include "harness/worker/messages.hpp"

namespace ulpgate::harness {

void serve(const std::filesystem::path& backend_folder, std::span<const Case> cases) {
  // A worker in an endless kernel would otherwise outlive a killed ulpgate.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A copy, so that the socket stays open, and ulpgate keeps its watch, until this process has really gone.
  Channel channel(dup(worker_socket));
  try {
    const Backend backend(backend_folder);
    channel.send(to_line(Greeting{backend.description(), backend.kernel_names()}));
    Runner runner(backend);
    for (std::string line;
         channel.receive(line, std::chrono::duration<double>(inf)) == Channel::Outcome::received;) {
      const Order order = read_order(line);
      const auto subject = std::ranges::find(cases, order.case_id, &Case::id);
      if (subject == cases.end()) throw std::logic_error("the worker has no case " + order.case_id);
      channel.send(to_line(runner.run(*subject, order.request)));
    }
  } catch (const Unavailable& refusal) {
    channel.send(to_line(refusal));
  }
}

}  // namespace ulpgate::harness
