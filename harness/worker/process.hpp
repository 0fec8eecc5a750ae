// A running worker.
#pragma once

#include <sys/types.h>

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/worker/channel.hpp"

namespace ulpgate::harness {

// The worker crashed or hung. It is of no further use.
struct WorkerLost : std::runtime_error {
  // A worker is `killed` from outside, as when the machine runs out of memory.
  enum Way : std::uint8_t { crashed, killed, timed_out };

  WorkerLost(const std::string& why, Way how) : std::runtime_error(why), way(how) {}
  Way way;
};

class WorkerProcess {
 public:
  explicit WorkerProcess(const std::vector<std::string>& command);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  void send(const std::string& line) const { channel_.send(line); }
  // Throws WorkerLost and Interrupted.
  std::string receive(double seconds, double seconds_of_grace = 0);
  // Does not wait for the orders in hand. Returns the wait status.
  int kill();

 private:
  WorkerProcess(const std::vector<std::string>& command, std::array<int, 2> sockets);
  // Returns the wait status.
  int end();

  Channel channel_;
  pid_t pid_ = 0;
};

}  // namespace ulpgate::harness
