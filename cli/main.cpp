#include <fcntl.h>

#include <cfenv>
#include <csignal>
#include <cstdio>
#include <exception>
#include <filesystem>

#include "cli/commands.hpp"
#include "harness/worker/process.hpp"
#include "text/quoting.hpp"

namespace {

int complain(const char* why, ulpgate::cli::ExitStatus status) {
  std::fprintf(stderr, "ulpgate: %s\n", ulpgate::one_line(why).c_str());
  return status;
}

// Some daemons start a program with its standard streams closed. The next files to be opened would get their
// numbers, and what is printed would then go into a report or to the worker.
void open_closed_streams() {
  for (const int stream : {0, 1, 2}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

}  // namespace

int main(int count, char** words) {
  using namespace ulpgate;  // NOLINT(google-build-using-namespace)
  open_closed_streams();
  // If this were inherited as ignored, the exit status of a worker or a compiler would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  // A preloaded library may have turned on flush-to-zero.
  std::fesetenv(FE_DFL_ENV);
  // A limit on the size of files is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const cli::ExitStatus status = cli::dispatch({words, words + count});
    // A reader that has had enough, such as `head`, is no error.
    const bool lost_some = std::ferror(stdout) != 0 && !std::filesystem::is_fifo("/dev/stdout");
    if (std::fflush(stdout) != 0 || (lost_some && status == cli::success))
      throw BadInput("cannot write to standard output");
    return status;
  } catch (const BadInput& error) {
    return complain(error.what(), cli::bad_input);
  } catch (const harness::Interrupted&) {
    return complain("interrupted", cli::gate_failed);
  } catch (const std::exception& error) {
    return complain(error.what(), cli::nothing_ran);
  }
}
