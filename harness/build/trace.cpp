#include "harness/build/trace.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <system_error>

#include "harness/backend/module.hpp"
#include "harness/build/path_calls.hpp"
#include "harness/worker/interrupts.hpp"

namespace ulpgate::harness {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

// These describe the process that asks, or the machine. CMake lists /proc itself when a program fails to
// start.
bool is_made_up_by_the_kernel(const std::string& path) {
  return path == "/proc" || path.starts_with("/proc/") || path.starts_with("/sys/") ||
         (path.starts_with("/dev/") && !path.starts_with("/dev/shm/"));
}

// The tool's TMPDIR. nvcc reads the names in that folder, so one that others use would never look the same
// twice.
class ScratchFolder {
 public:
  ScratchFolder()
      : path_(std::filesystem::absolute(std::filesystem::temp_directory_path()) / "ulpgate-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// Follows the processes of one tool. Only the thread that started the tool may use it.
class Tracer {
 public:
  Tracer(pid_t tool, Grouping grouping, std::string scratch) : tool_(tool), scratch_(std::move(scratch)) {
    command_of_[tool] = grouping == Grouping::whole ? begin_command(tool) : no_command;
  }

  Trace follow() {
    while (command_of_.contains(tool_)) handle_next();
    if (has_missed_a_call_ || !has_seen_a_call_) trace_.commands.clear();
    return std::move(trace_);
  }

 private:
  static constexpr int no_command = -1;

  void handle_next() {
    int status = 0;
    const auto process = static_cast<pid_t>(TEMP_FAILURE_RETRY(waitpid(-1, &status, __WALL | __WNOTHREAD)));
    if (process < 0) throw std::system_error(errno, std::generic_category(), "cannot wait for the build");
    if (!WIFSTOPPED(status)) {
      note_end(process, status == 0);
    } else if (!command_of_.contains(process)) {
      unclaimed_.insert(process);
    } else {
      ptrace(PTRACE_CONT, process, nullptr, static_cast<long>(handle_stop(process, status)));
    }
  }

  // Returns the signal to pass on, or 0.
  int handle_stop(pid_t process, int status) {
    switch (status >> 16) {
      case 0:
        return WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status);
      case PTRACE_EVENT_FORK:
      case PTRACE_EVENT_VFORK:
      case PTRACE_EVENT_CLONE:
        note_child(process);
        break;
      case PTRACE_EVENT_EXEC: {
        // The kernel opens a script's interpreter by itself.
        std::error_code gone;
        note(process,
             {std::filesystem::read_symlink(fmt::format("/proc/{}/exe", process), gone), PathUse::reads});
        break;
      }
      case PTRACE_EVENT_SECCOMP:
        has_seen_a_call_ = true;
        if (const std::optional<PathCall> call = path_call_of(process)) {
          note(process, *call);
        } else {
          has_missed_a_call_ = true;
        }
        break;
      default:
        break;
    }
    return 0;
  }

  void note_child(pid_t parent) {
    unsigned long message = 0;
    if (ptrace(PTRACE_GETEVENTMSG, parent, nullptr, &message) != 0) return;
    const auto child = static_cast<pid_t>(message);
    command_of_[child] = command_of_[parent];
    if (unclaimed_.erase(child) != 0) ptrace(PTRACE_CONT, child, nullptr, nullptr);
  }

  void note_end(pid_t process, bool succeeded) {
    if (process == tool_) trace_.succeeded = succeeded;
    if (leaders_.erase(process) != 0) trace_.commands[command_of_[process]].succeeded = succeeded;
    command_of_.erase(process);
  }

  void note(pid_t process, const PathCall& call) {
    int& index = command_of_[process];
    if (index == no_command && call.use == PathUse::runs && call.path == "/bin/sh")
      index = begin_command(process);
    if (index == no_command || call.path.empty() || is_made_up_by_the_kernel(call.path) ||
        call.path.starts_with(scratch_))
      return;
    TracedCommand& command = trace_.commands[index];
    // What a command has written itself, such as a temporary file, is no input of it.
    if (command.written.contains(call.path)) return;
    if (call.use != PathUse::writes) {
      const bool is_opened = call.use != PathUse::asks;
      const auto [entry, is_new] = command.looked_at.try_emplace(call.path);
      if (is_new) {
        entry->second = FileState::of(call.path, is_opened);
      } else if (is_opened && entry->second.contents.empty()) {
        entry->second.contents = FileState::of(call.path, true).contents;
      }
    }
    if (call.use == PathUse::writes || call.use == PathUse::reads_and_writes)
      command.written.insert(call.path);
  }

  int begin_command(pid_t leader) {
    leaders_.insert(leader);
    trace_.commands.emplace_back();
    return static_cast<int>(trace_.commands.size()) - 1;
  }

  pid_t tool_;
  std::string scratch_;
  std::map<pid_t, int> command_of_;
  std::set<pid_t> leaders_;    // the first process of each command
  std::set<pid_t> unclaimed_;  // new processes, which wait until their parents have been heard from
  bool has_seen_a_call_ = false;
  bool has_missed_a_call_ = false;
  Trace trace_;
};

// Starts the tool in a process group of its own, traced by the calling thread if the system allows it.
pid_t start_traced(std::vector<std::string>& words, std::vector<std::string>& environment,
                   const std::filesystem::path& working_folder, int output) {
  const auto refuse = [&](int error) {
    throw Unavailable(fmt::format("cannot start {}: {}", words[0], std::generic_category().message(error)),
                      false);
  };
  const std::vector<char*> arguments = pointers_to(words);
  std::vector<char*> variables = pointers_to(environment);
  std::vector<sock_filter> filter = filter_for_path_calls();
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  // The child waits to be told through these whether it is traced.
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) refuse(errno);

  bool is_traced = false;
  const pid_t tool = fork();
  if (tool == 0) {
    close(sockets[0]);
    setpgid(0, 0);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    environ = variables.data();
    if (TEMP_FAILURE_RETRY(read(sockets[1], &is_traced, 1)) == 1 && chdir(working_folder.c_str()) == 0) {
      // With the filter and no tracer, every call that it names would fail.
      if (is_traced && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
      execvp(arguments[0], arguments.data());
    }
    std::perror(arguments[0]);
    _exit(127);
  }
  const int error = errno;
  if (tool > 0) {
    setpgid(tool, tool);
    constexpr long options = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                             PTRACE_O_TRACEEXEC | PTRACE_O_TRACESECCOMP | PTRACE_O_EXITKILL;
    is_traced = ptrace(PTRACE_SEIZE, tool, nullptr, options) == 0;
    send(sockets[0], &is_traced, 1, MSG_NOSIGNAL);
  }
  for (const int socket : sockets) close(socket);
  if (tool < 0) refuse(error);
  return tool;
}

}  // namespace

Trace run_traced(std::vector<std::string> words, std::vector<std::string> environment,
                 const std::filesystem::path& working_folder, Grouping grouping, int output) {
  const ScratchFolder scratch;
  environment.push_back("TMPDIR=" + scratch.path());
  std::atomic<pid_t> tool = 0;
  // A thread of its own waits for no other child of this process, and its end kills what the tool left
  // running.
  std::future<Trace> trace = std::async(std::launch::async, [&] {
    tool = start_traced(words, environment, working_folder, output);
    return Tracer(tool, grouping, scratch.path()).follow();
  });
  while (trace.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    if (was_interrupted() && tool != 0) kill(-tool, SIGTERM);
  }
  return trace.get();
}

}  // namespace ulpgate::harness
