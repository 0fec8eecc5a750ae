#include "harness/worker/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "harness/backend/installation.hpp"
#include "harness/worker/framework.hpp"
#include "harness/worker/present_gpu.hpp"
#include "harness/worker/rank.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

constexpr double seconds_to_start = 300;
// Until the first worker has named the backend, an interrupt would leave nothing to report on.
constexpr double seconds_to_name_backend = 5;
// A device that has hung may hang every new worker too.
constexpr int most_failed_starts = 3;

std::filesystem::path folder_of(const std::string& name) {
  const std::vector<std::string> platforms = platform_names();
  std::error_code error;
  if (std::ranges::find(platforms, name) == platforms.end()) {
    if (name.find('/') != std::string::npos || std::filesystem::is_directory(name, error)) return name;
    throw BadInput(
        fmt::format("unknown backend '{}', and no folder has that name; {}", name, nearest(name, platforms)));
  }
  std::filesystem::path folder = installed_backend(name);
  if (!std::filesystem::is_directory(folder, error)) throw Unavailable("it is not part of this build", true);
  return folder;
}

std::vector<std::string> worker_command(const std::vector<std::string>& backends,
                                        const Emulation& emulation) {
  if (std::ranges::all_of(backends, names_a_framework)) return framework_worker(backends);
  std::vector<std::string> words{own_file(), "worker"};
  if (emulation) words.push_back(emulation->empty() ? "--emulate" : "--emulate=" + *emulation);
  for (const std::string& backend : backends) words.push_back(std::filesystem::absolute(folder_of(backend)));
  return words;
}

}  // namespace

bool spoils_the_worker(const reports::CaseResult& result) {
  return (result.cause && is_an_error(*result.cause)) || !result.observations.harness_fault.empty() ||
         result.figures.mismatches.contains("overrun");
}

std::vector<std::string> start_on_default_platform(const std::function<void(const std::string&)>& start) {
  std::vector<std::string> passed_over;
  for (const Platform& platform : platforms()) {
    if (platform.runs_in_process) continue;
    try {
      start(platform.name);
      return {};
    } catch (const Unavailable& refusal) {
      require_no_gpu(platform.name, refusal);
      passed_over.emplace_back(refusal.what());
    }
  }
  start(platforms().back().name);
  return passed_over;
}

bool can_be_emulated(const std::string& backend) {
  if (find_platform(backend) != nullptr) return backend == emulated_platform;
  return !names_a_framework(backend) && !is_for_another_platform(folder_of(backend));
}

void require_emulable(const std::string& backend) {
  if (!can_be_emulated(backend))
    throw BadInput(fmt::format("--emulate runs only the machine code of hip, and {} has none", backend));
}

Client::Client(const std::optional<std::string>& choice, Emulation emulation)
    : emulation_(std::move(emulation)) {
  if (emulation_) {
    require_emulable(choice.value_or(emulated_platform));
    connect(choice.value_or(emulated_platform));
  } else if (choice) {
    try {
      connect(*choice);
    } catch (const Unavailable& refusal) {
      if (*choice != emulated_platform || !refusal.absent ||
          !std::filesystem::exists(installed(emulator::library_path)))
        throw;
      throw Unavailable(refusal.what() + std::string("; --emulate runs it with no GPU"), true);
    }
  } else {
    passed_over_ = start_on_default_platform([&](const std::string& platform) { connect(platform); });
  }
}

void Client::connect(const std::string& name) {
  const auto refuse = [&](const char* why, bool absent) {
    worker_.reset();
    throw Unavailable(fmt::format("backend {} cannot run: {}", name, why), absent);
  };
  try {
    const std::vector<std::string> command =
        worker_command(before_ ? std::vector{*before_, name} : std::vector{name}, emulation_);
    const auto start = [&] {
      worker_.reset();
      worker_ = std::make_unique<WorkerProcess>(command);
      worker_description_ = read_worker_description(
          worker_->receive(seconds_to_start, name_.empty() ? seconds_to_name_backend : 0));
    };
    if (const std::optional<Rank> rank = launched_rank(); rank && !runs_in_process(name) && !emulation_) {
      gpu_ = start_on_own_gpu(*rank, start);
      if (runs_in_process(worker_description_.backend.toolchain.platform)) gpu_.clear();
    } else {
      start();
    }
    if (names_a_framework(name) && name.find(':') == std::string::npos &&
        runs_in_process(worker_description_.backend.toolchain.platform))
      refuse_to_pass_over_a_gpu(name);
    name_ = name;
  } catch (const Unavailable& refusal) {
    refuse(refusal.what(), refusal.absent);
  } catch (const WorkerLost& loss) {
    refuse(loss.what(), false);
  }
}

bool Client::has(const std::string& kernel) const {
  return std::ranges::binary_search(worker_description_.kernels, kernel);
}

bool Client::has_slots() const { return !emulation_ && !names_a_framework(name_); }

Reply Client::receive(double timeout_seconds) {
  Reply reply = read_reply(worker_->receive(timeout_seconds));
  for (const auto& [file, fingerprint] : reply.opened_later)
    worker_description_.backend.opened_later[file] = fingerprint;
  return reply;
}

void Client::kill_worker() {
  worker_->kill();
  worker_.reset();
}

reports::CaseResult Client::run(const Order& order, double timeout_seconds) {
  auto start = std::chrono::steady_clock::now();
  reports::CaseResult result;
  try {
    if (failed_starts_ >= most_failed_starts) throw Unavailable("the backend no longer starts", false);
    if (!worker_) connect(name_);
    failed_starts_ = 0;
    start = std::chrono::steady_clock::now();
    send(order);
    result = receive(timeout_seconds).result;
  } catch (const WorkerLost& loss) {
    result = reports::without_figures(order.case_id, reports::NotRunCause::fault, loss.what());
  } catch (const Unavailable& refusal) {
    ++failed_starts_;
    result = reports::without_figures(order.case_id, reports::NotRunCause::no_worker,
                                      std::string("not run, as ") + refusal.what());
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (spoils_the_worker(result) || std::ranges::any_of(result.other_models, spoils_the_worker))
    worker_.reset();
  return result;
}

}  // namespace ulpgate::harness
