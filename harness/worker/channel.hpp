// Lines of text over a socket, between ulpgate and its worker.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "harness/worker/interrupts.hpp"

namespace ulpgate::harness {

// The worker's end, as a file descriptor. Its standard output is the kernels' to print on.
constexpr int worker_socket = 3;

class Channel {
 public:
  enum class Outcome : std::uint8_t { received, closed, timed_out, interrupted };

  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // `line` ends in a newline. If the other end has gone, the next `receive` says so.
  void send(const std::string& line) const;
  void stop_sending() const;
  // An interrupt ends the wait, once the grace is over.
  Outcome receive(std::string& line, std::chrono::duration<double> patience,
                  std::chrono::duration<double> grace = {});

 private:
  int socket_;
  std::string pending_;
};

}  // namespace ulpgate::harness
