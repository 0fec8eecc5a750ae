#include "harness/build/path_calls.hpp"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string_view>

namespace ulpgate::harness {
namespace {

// Which of a call's arguments are what.
struct CallLayout {
  std::uint32_t number;
  int folder;  // the descriptor that a relative path starts from
  int path;
  PathUse use;
  int open_flags = -1;
};

constexpr int no_descriptor = -1;
// Older headers lack these two, whose numbers are the same on every architecture.
constexpr std::uint32_t openat2_number = 437;
constexpr std::uint32_t faccessat2_number = 439;

constexpr std::array call_layouts{
    CallLayout{SYS_openat, 0, 1, PathUse::reads, 2},
    CallLayout{openat2_number, 0, 1, PathUse::reads, 2},
    CallLayout{SYS_newfstatat, 0, 1, PathUse::asks},
    CallLayout{SYS_statx, 0, 1, PathUse::asks},
    CallLayout{SYS_faccessat, 0, 1, PathUse::asks},
    CallLayout{faccessat2_number, 0, 1, PathUse::asks},
    CallLayout{SYS_readlinkat, 0, 1, PathUse::asks},
    CallLayout{SYS_chdir, no_descriptor, 0, PathUse::asks},
    CallLayout{SYS_execve, no_descriptor, 0, PathUse::runs},
    CallLayout{SYS_execveat, 0, 1, PathUse::runs},
    CallLayout{SYS_renameat, 2, 3, PathUse::writes},
    CallLayout{SYS_renameat2, 2, 3, PathUse::writes},
#ifdef SYS_open
    CallLayout{SYS_open, no_descriptor, 0, PathUse::reads, 1},
    CallLayout{SYS_creat, no_descriptor, 0, PathUse::writes},
    CallLayout{SYS_stat, no_descriptor, 0, PathUse::asks},
    CallLayout{SYS_lstat, no_descriptor, 0, PathUse::asks},
    CallLayout{SYS_access, no_descriptor, 0, PathUse::asks},
    CallLayout{SYS_readlink, no_descriptor, 0, PathUse::asks},
    CallLayout{SYS_rename, no_descriptor, 1, PathUse::writes},
#endif
};

// Where a system call's first four arguments lie among the registers that ptrace gives.
using ArgumentRegisters = std::array<std::size_t, 4>;

#if defined(__x86_64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
constexpr ArgumentRegisters argument_registers{14, 13, 12, 7};  // rdi, rsi, rdx and r10
#elif defined(__aarch64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
constexpr ArgumentRegisters argument_registers{0, 1, 2, 3};
#else
// No call is understood, so no build is used twice.
constexpr std::uint32_t own_architecture = 0;
constexpr ArgumentRegisters argument_registers{};
#endif

std::optional<std::uint64_t> word_at(pid_t process, std::uint64_t address) {
  errno = 0;
  const long word = ptrace(PTRACE_PEEKDATA, process, address, nullptr);
  return errno == 0 ? std::optional<std::uint64_t>(word) : std::nullopt;
}

// A tool waits while its path is read, and one call for the whole of it is much quicker than one for each
// word. A container may forbid this call, and a long path may not fit.
std::optional<std::string> short_text_at(pid_t process, std::uint64_t address) {
  std::array<char, 512> bytes{};
  const iovec here{bytes.data(), bytes.size()};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const iovec there{reinterpret_cast<void*>(address), bytes.size()};
  const ssize_t count = process_vm_readv(process, &here, 1, &there, 1, 0);
  const std::string_view read(bytes.data(), std::max<ssize_t>(count, 0));
  const std::size_t end = read.find('\0');
  return end == std::string_view::npos ? std::nullopt : std::optional<std::string>(read.substr(0, end));
}

std::optional<std::string> text_at(pid_t process, std::uint64_t address) {
  if (std::optional<std::string> whole = short_text_at(process, address)) return whole;
  std::string text;
  // An aligned word never reaches into the next page, which may not exist.
  for (std::uint64_t next = address; address != 0;) {
    const std::optional<std::uint64_t> word = word_at(process, next - next % 8);
    if (!word) return std::nullopt;
    const auto bytes = std::bit_cast<std::array<char, 8>>(*word);
    do {
      if (bytes.at(next % 8) == '\0') return text;
      text += bytes.at(next % 8);
    } while (++next % 8 != 0);
  }
  return text;
}

PathUse use_of_open(std::uint64_t flags) {
  if ((flags & O_ACCMODE) == O_RDONLY) return PathUse::reads;
  const bool sees_nothing_old = (flags & O_ACCMODE) == O_WRONLY || (flags & (O_TRUNC | O_EXCL)) != 0;
  return sees_nothing_old ? PathUse::writes : PathUse::reads_and_writes;
}

}  // namespace

std::vector<sock_filter> filter_for_path_calls() {
  // The tracer is told the index of the call's layout.
  const auto stop_with = [](std::size_t index) -> sock_filter {
    return BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE | static_cast<std::uint32_t>(index));
  };
  std::vector<sock_filter> program{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, own_architecture, 1, 0),
                                   stop_with(call_layouts.size()),
                                   BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (std::size_t i = 0; i < call_layouts.size(); ++i) {
    program.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call_layouts.at(i).number, 0, 1));
    program.push_back(stop_with(i));
  }
  program.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  return program;
}

std::optional<PathCall> path_call_of(pid_t process) {
  unsigned long index = 0;
  std::array<std::uint64_t, 64> registers{};
  iovec place{registers.data(), sizeof registers};
  if (ptrace(PTRACE_GETEVENTMSG, process, nullptr, &index) != 0 || index >= call_layouts.size() ||
      ptrace(PTRACE_GETREGSET, process, static_cast<long>(NT_PRSTATUS), &place) != 0)
    return std::nullopt;
  const CallLayout& layout = call_layouts.at(index);
  const auto argument = [&](int number) { return registers.at(argument_registers.at(number)); };
  const std::optional<std::string> path = text_at(process, argument(layout.path));
  if (!path) return std::nullopt;

  PathCall call{*path, layout.use};
  if (layout.open_flags >= 0) {
    std::optional<std::uint64_t> flags = argument(layout.open_flags);
    if (layout.number == openat2_number) flags = word_at(process, *flags);  // they begin a structure
    if (!flags) return std::nullopt;
    call.use = use_of_open(*flags);
  }
  if (path->empty() || path->starts_with('/')) return call;
  const int folder = layout.folder == no_descriptor ? AT_FDCWD : static_cast<int>(argument(layout.folder));
  std::error_code error;
  call.path =
      std::filesystem::read_symlink(folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", process)
                                                       : fmt::format("/proc/{}/fd/{}", process, folder),
                                    error) /
      *path;
  return error ? std::nullopt : std::optional(call);
}

}  // namespace ulpgate::harness
