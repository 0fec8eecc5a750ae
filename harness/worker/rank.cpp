#include "harness/worker/rank.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/string/split.hpp>
#include <cstdlib>
#include <fstream>
#include <map>
#include <vector>

#include "harness/backend/module.hpp"
#include "harness/backend/platform.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// The names of its environment variables.
struct Launcher {
  const char* index;
  const char* count;
  const char* on_node;
  bool failure_ends_all;
};

// Slurm comes last, since an mpirun in a job hands on Slurm's variables. A job's own script has SLURM_PROCID
// and SLURM_NTASKS too, but no step.
constexpr std::array launchers{
    Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", true},
    Launcher{"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", false},  // MPICH and Intel MPI
    Launcher{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", false}};

// A launcher gives the variable to its children, and does not have it itself.
bool parent_has(const std::string& variable) {
  std::ifstream environment(fmt::format("/proc/{}/environ", getppid()));
  for (std::string entry; std::getline(environment, entry, '\0');) {
    if (entry.starts_with(variable + "=")) return true;
  }
  return false;
}

// The shell of `srun --pty` is the first task of its step, and the only one to run what is typed. The ranks
// of an srun that is typed there inherit its SLURM_PTY_PORT, but unlike the shell they have no terminal.
bool is_typed_in_slurm_shell(const Rank& rank) {
  return std::getenv("SLURM_PTY_PORT") != nullptr && rank.index == 0 && rank.through_a_script &&
         std::ifstream("/dev/tty").is_open();
}

// Those of all the platforms, since HIP reads CUDA's too.
std::vector<const char*> visibility_variables() {
  std::vector<const char*> variables;
  for (const Platform& platform : platforms()) {
    if (!platform.runs_in_process) variables.push_back(platform.device_variable.c_str());
  }
  return variables;
}

// The GPUs that the user or the scheduler gave this process, by the variable.
std::map<const char*, std::vector<std::string>> gpus_given() {
  std::map<const char*, std::vector<std::string>> given;
  for (const char* variable : visibility_variables()) {
    if (const char* list = std::getenv(variable); list != nullptr)
      boost::algorithm::split(given[variable], list, [](char c) { return c == ','; });
  }
  return given;
}

}  // namespace

std::optional<Rank> launched_rank() {
  for (const Launcher& launcher : launchers) {
    if (std::ranges::any_of(std::array{launcher.index, launcher.count, launcher.on_node},
                            [](const char* name) { return std::getenv(name) == nullptr; }))
      continue;
    const auto number = [](const char* name) { return whole_number(name, std::getenv(name)); };
    const Rank rank{number(launcher.index), number(launcher.count), number(launcher.on_node),
                    launcher.failure_ends_all, parent_has(launcher.index)};
    if (rank.index >= rank.count)
      throw BadInput(fmt::format("{} is not below {}", launcher.index, launcher.count));
    if (&launcher == &launchers.back() && is_typed_in_slurm_shell(rank)) break;
    return rank.count == 1 ? std::nullopt : std::optional(rank);
  }
  return std::nullopt;
}

std::string start_on_own_gpu(const Rank& rank, const std::function<void()>& start) {
  static const auto given = gpus_given();
  if (!given.empty()) {
    std::string gpu;
    for (const auto& [variable, gpus] : given) {
      gpu = gpus[rank.on_node % gpus.size()];
      setenv(variable, gpu.c_str(), 1);
    }
    start();
    return gpu;
  }

  const auto start_on = [&](std::uint64_t gpu) {
    std::string name = std::to_string(gpu);
    for (const char* variable : visibility_variables()) setenv(variable, name.c_str(), 1);
    start();
    return name;
  };
  const auto starts_on = [&](std::uint64_t gpu) {
    try {
      start_on(gpu);
      return true;
    } catch (const Unavailable& refusal) {
      if (!refusal.absent || gpu == 0) throw;
      return false;
    }
  };
  if (starts_on(rank.on_node)) return std::to_string(rank.on_node);
  // Only a worker can count the GPUs, as ulpgate itself loads no runtime.
  std::uint64_t count = 0;
  while (count < rank.on_node && starts_on(count)) ++count;
  return start_on(rank.on_node % count);
}

}  // namespace ulpgate::harness
