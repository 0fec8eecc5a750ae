// A backend, as ulpgate sees it: behind a worker, so that a crash or a hang costs one case.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/worker/messages.hpp"
#include "harness/worker/process.hpp"

namespace ulpgate::harness {

// Calls `start` with each GPU platform until it does not throw Unavailable, and failing that with the host.
// Returns why the GPUs were passed over, if they were. A GPU that is there but does not work is not passed
// over.
std::vector<std::string> start_on_default_platform(const std::function<void(const std::string&)>& start);

// False for a platform, or a folder, that is not HIP's. Throws BadInput for a name that is neither.
bool can_be_emulated(const std::string& backend);
// Throws BadInput unless it can be.
void require_emulable(const std::string& backend);

// A faulted device stays faulted, and a kernel that writes outside its buffer may have written anywhere.
bool spoils_the_worker(const reports::CaseResult& result);

class Client {
 public:
  // `choice` is a platform, a folder or a framework. Without one: a GPU if the machine has one, else the
  // host. With an emulation it must be HIP's, and that is also the default. Throws BadInput and Unavailable.
  explicit Client(const std::optional<std::string>& choice, Emulation emulation = {});
  // Both backends in one worker, whose results hold only the changes from the one to the other.
  // An emulation is for those of them that are HIP's.
  Client(const std::string& before, const std::string& after, Emulation emulation)
      : before_(before), emulation_(std::move(emulation)) {
    connect(after);
  }

  // What to pass as `choice` to get this backend again.
  const std::string& name() const { return name_; }
  // Why no GPU was taken, where that was a choice.
  const std::vector<std::string>& passed_over() const { return passed_over_; }
  const reports::BackendDescription& backend() const { return worker_description_.backend; }
  const std::vector<std::string>& modules() const { return worker_description_.modules; }
  // Which of the node's GPUs it took, under srun or mpirun.
  const std::string& gpu() const { return gpu_; }
  const std::vector<std::string>& kernels() const { return worker_description_.kernels; }
  bool has(const std::string& kernel) const;

  // Throws Interrupted.
  reports::CaseResult run(const Order& order, double timeout_seconds);

  // The rest is for a Scheduler, which keeps several orders in the worker.
  // The emulator and the frameworks have one state for a whole process, and so take one order at a time.
  bool has_slots() const;
  std::int64_t device_memory() const { return worker_description_.memory; }
  // If there is none, `run` starts one.
  bool has_worker() const { return worker_ != nullptr; }
  void send(const Order& order) const { worker_->send(to_line(order)); }
  // Throws WorkerLost and Interrupted.
  Reply receive(double timeout_seconds);
  void kill_worker();

 private:
  void connect(const std::string& name);

  std::optional<std::string> before_;
  Emulation emulation_;
  std::string name_;
  std::string gpu_;
  int failed_starts_ = 0;  // in a row
  std::vector<std::string> passed_over_;
  WorkerDescription worker_description_;
  std::unique_ptr<WorkerProcess> worker_;
};

}  // namespace ulpgate::harness
