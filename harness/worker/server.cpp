#include "harness/worker/server.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <deque>

#include "harness/backend/probes.hpp"
#include "harness/changes/counter.hpp"
#include "harness/check/run_check.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/emulated_order.hpp"
#include "harness/worker/messages.hpp"
#include "harness/worker/replier.hpp"
#include "harness/worker/slots.hpp"

namespace ulpgate::harness {
namespace {

reports::CaseResult count_changes(ChangeCounter& counter, const Backend& second, const Case& subject,
                                  const Order& order) {
  if (const std::string& library = second.loader().borrowed_library(); !library.empty()) {
    return reports::without_figures(
        subject.id, reports::NotRunCause::fault,
        "each backend has its own " + library + ", and on a GPU one process cannot load both");
  }
  reports::CaseResult result;
  result.id = subject.id;
  try {
    result.comparison.emplace().inputs =
        order.changed_cells.empty() ? counter.in_samples(subject, order.request, order.only_newly_over_limit)
                                    : counter.in_cells(subject, order.changed_cells);
  } catch (const Refusal& refusal) {
    result = reports::without_figures(subject.id, reports::NotRunCause::fault, refusal.what());
  } catch (const FailedAudit& failure) {
    result = reports::without_figures(subject.id, reports::NotRunCause::fault,
                                      std::string("the screen failed its audit: ") + failure.what());
  }
  return result;
}

}  // namespace

void serve(const std::function<void(std::deque<Backend>&)>& load, std::span<const Case> cases) {
  // A worker in an endless kernel would otherwise outlive a killed ulpgate.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A copy, so that the socket stays open, and ulpgate keeps its watch, until this process has really gone.
  Channel channel(dup(worker_socket));
  try {
    std::deque<Backend> backends;
    load(backends);
    const emulator::Control* emulator = nullptr;
    for (const Backend& each : backends) emulator = emulator != nullptr ? emulator : each.emulator();
    const Backend& backend = backends.back();
    Replier replier(channel, backend);
    WorkerDescription worker_description{backend.description(), backend.kernel_names(), backend.files()};
    worker_description.backend.arithmetic = probe_arithmetic(backend);
    worker_description.memory = backend.device_facts().memory;
    channel.send(to_line(worker_description));
    ChangeCounter counter(backends.front(), backend);
    const auto result_of = [&](Runner& runner, const Order& order) {
      if (!order.check.empty()) return run_check(runner, Check::from(order.check), order.request);
      const auto subject = std::ranges::find(cases, order.case_id, &Case::id);
      if (subject == cases.end()) throw std::logic_error("the worker has no case " + order.case_id);
      return backends.size() == 1 ? runner.run(*subject, order.request)
                                  : count_changes(counter, backend, *subject, order);
    };
    const auto carry_out = [&](Runner& runner, const Order& order) {
      replier.reply_to(order, [&] {
        if (emulator == nullptr) return result_of(runner, order);
        runner.begin_repeats();
        return run_emulated(*emulator, order.request.model, [&] { return result_of(runner, order); });
      });
    };
    Runner runner(backend);
    Slots slots(backend, carry_out);
    for (std::string line;
         channel.receive(line, std::chrono::duration<double>(inf)) == Channel::Outcome::received;) {
      Order order = read_order(line);
      if (order.slot) {
        slots.hand_over(std::move(order));
      } else {
        slots.close();
        carry_out(runner, order);
      }
    }
  } catch (const Unavailable& refusal) {
    channel.send(to_line(refusal));
  }
}

void serve_folders(const std::vector<std::string>& folders, const Emulation& emulation,
                   std::span<const Case> cases) {
  const auto load = [&](std::deque<Backend>& backends) {
    keep_preloaded_math_from_the_program();
    const emulator::Control* emulator = emulation ? &start_emulator(*emulation) : nullptr;
    for (const std::string& folder : folders)
      backends.emplace_back(folder,
                            emulator == nullptr || is_for_another_platform(folder) ? nullptr : emulator);
  };
  serve(load, cases);
}

}  // namespace ulpgate::harness
