#include "harness/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>

namespace ulpgate::harness {

Channel::~Channel() { close(socket_); }

void Channel::send(const std::string& line) const {
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

void Channel::stop_sending() const { shutdown(socket_, SHUT_WR); }

Channel::Outcome Channel::receive(std::string& line, std::chrono::duration<double> patience,
                                  std::chrono::duration<double> grace) {
  const auto start = std::chrono::steady_clock::now();
  while (pending_.find('\n') == std::string::npos) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (was_interrupted() && waited >= grace) return Outcome::interrupted;
    const std::chrono::duration<double, std::milli> left = patience - waited;
    if (left.count() <= 0) return Outcome::timed_out;
    // Short waits, since a signal may come between the test above and the wait.
    pollfd waiting{socket_, POLLIN, 0};
    if (poll(&waiting, 1, static_cast<int>(std::min(left.count() + 1, 200.0))) <= 0) continue;
    std::array<char, 1 << 14> chunk{};
    const ssize_t size = read(socket_, chunk.data(), chunk.size());
    if (size <= 0) return was_interrupted() ? Outcome::interrupted : Outcome::closed;
    pending_.append(chunk.data(), size);
  }
  const std::size_t end = pending_.find('\n');
  line = pending_.substr(0, end);
  pending_.erase(0, end + 1);
  return Outcome::received;
}

}  // namespace ulpgate::harness
