// One loaded shared library of a backend.
#pragma once

#include <atomic>
#include <cfenv>
#include <clocale>
#include <filesystem>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>

#include "backends/abi/ulpgate_abi.h"

namespace ulpgate::harness {

// Nothing can run on this backend.
struct Unavailable : std::runtime_error {
  Unavailable(const std::string& why, bool no_device) : std::runtime_error(why), absent(no_device) {}
  bool absent;  // the machine has no such device, as against one that cannot be used
};

// A module answered with a status other than ULPGATE_OK.
struct Refusal : std::runtime_error {
  Refusal(const std::string& why, ulpgate_status answer) : std::runtime_error(why), status(answer) {}
  ulpgate_status status;
};

// Never unloaded: GPU runtimes do not survive it.
class Module {
 public:
  // `library` is what a Loader has just returned for the path. Throws Unavailable.
  Module(const std::filesystem::path& path, void* library);

  const ulpgate_module& table() const { return *table_; }
  std::map<std::string, std::string> facts() const;
  std::uint64_t memory_shortages() const { return memory_shortages_; }
  // A library's scratch memory, such as Eigen's, serves only one of the module's tensor kernels at a time.
  [[nodiscard]] std::unique_lock<std::mutex> take_turn() const { return std::unique_lock(turn_); }

  // Calls one of the module's functions in the module's own floating-point environment. Throws Refusal.
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    ulpgate_message message{};
    if (use_locale_ != nullptr) use_locale_(LC_GLOBAL_LOCALE);
    std::fesetenv(&environment_);
    const ulpgate_status status = function(arguments..., &message);
    std::fesetenv(FE_DFL_ENV);
    message.text[sizeof message.text - 1] = '\0';
    if (status == ULPGATE_OUT_OF_MEMORY) ++memory_shortages_;
    if (status != ULPGATE_OK) throw Refusal(message.text, status);
  }

 private:
  const ulpgate_module* table_ = nullptr;
  std::fenv_t environment_{};
  mutable std::atomic<std::uint64_t> memory_shortages_ = 0;
  mutable std::mutex turn_;
  // A module in another link namespace has a C library of its own, which has never seen the harness's
  // threads. Its uselocale gives a thread the tables that isdigit and the like read.
  locale_t (*use_locale_)(locale_t) = nullptr;
};

}  // namespace ulpgate::harness
