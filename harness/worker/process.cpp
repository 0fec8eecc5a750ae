#include "harness/worker/process.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "harness/worker/spawn.hpp"

namespace ulpgate::harness {
namespace {

std::array<int, 2> connected_sockets() {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket for the worker");
  }
  return sockets;
}

}  // namespace

WorkerProcess::WorkerProcess(const std::vector<std::string>& command)
    : WorkerProcess(command, connected_sockets()) {}

WorkerProcess::WorkerProcess(const std::vector<std::string>& command, std::array<int, 2> sockets)
    : channel_(sockets[0]) {
  const int error = spawn(pid_, command, {{sockets[1], worker_socket}});
  close(sockets[1]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start the worker");
}

WorkerProcess::~WorkerProcess() {
  if (pid_ == 0) return;
  // A profiler or a sanitizer around the worker reports only if it may exit by itself.
  channel_.stop_sending();
  std::string unused;
  if (channel_.receive(unused, std::chrono::seconds(10)) != Channel::Outcome::closed) ::kill(pid_, SIGKILL);
  end();
}

std::string WorkerProcess::receive(double seconds, double seconds_of_grace) {
  std::string line;
  const Channel::Outcome outcome = channel_.receive(line, std::chrono::duration<double>(seconds),
                                                    std::chrono::duration<double>(seconds_of_grace));
  if (outcome == Channel::Outcome::received) return line;
  const int status = kill();
  if (outcome == Channel::Outcome::interrupted) throw Interrupted();
  if (outcome == Channel::Outcome::timed_out)
    throw WorkerLost(fmt::format("timed out after {:g} s", seconds), WorkerLost::timed_out);
  if (WIFSIGNALED(status))
    throw WorkerLost(fmt::format("the worker crashed: {}", strsignal(WTERMSIG(status))),
                     WTERMSIG(status) == SIGKILL ? WorkerLost::killed : WorkerLost::crashed);
  throw WorkerLost(fmt::format("the worker exited with status {}", WEXITSTATUS(status)), WorkerLost::crashed);
}

int WorkerProcess::kill() {
  if (pid_ == 0) return 0;
  ::kill(pid_, SIGKILL);
  return end();
}

int WorkerProcess::end() {
  int status = 0;
  // A process that is stuck in a GPU's driver may not die at all.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (waitpid(pid_, &status, WNOHANG) == 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  pid_ = 0;
  return status;
}

}  // namespace ulpgate::harness
