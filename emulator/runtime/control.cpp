#include "emulator/control.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "emulator/instructions/approximate.hpp"
#include "emulator/runtime/device.hpp"

namespace ulpgate::emulator {
namespace {

const char* start(const char* target) {
#if defined(__AVX2__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return "this build needs a processor with AVX2; build with -DULPGATE_HOST_AVX2=OFF";
#endif
  Device::instance().preferred_target = target;
  // A module names HIP's library as one that it needs. The linker is content with one of that name that is
  // loaded already, and finds the functions here.
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(start), &own);
  for (const int version : {ULPGATE_HIP_MAJOR_VERSIONS}) {
    const auto file =
        std::filesystem::path(own.dli_fname).replace_filename(fmt::format("libamdhip64.so.{}", version));
    if (dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) return dlerror();
  }
  return nullptr;
}

const char* latest_target() {
  static std::string text;
  const Device& device = Device::instance();
  text = device.entry_for(nullptr).value_or(BundleEntry{}).target;
  return device.preferred_target.empty() || text == device.preferred_target ? text.c_str() : "";
}

const char* take_approximations() {
  static std::string text;
  const u32 bits = Device::instance().approximations.exchange(0);
  std::vector<std::string_view> names;
  std::ranges::copy_if(approximation_names, std::back_inserter(names),
                       [&](std::string_view name) { return (bits & approximation_bit(name)) != 0; });
  text = fmt::format("{}", fmt::join(names, " "));
  return text.c_str();
}

const char* take_fault() {
  static std::string text;
  text = Device::instance().take_fault();
  return text.empty() ? nullptr : text.c_str();
}

// A plain function cannot carry a name, so each missing call gets the next of many. The last serves all the
// rest.
constexpr std::size_t stand_in_count = 128;
std::array<std::string, stand_in_count> missing_names;

template <std::size_t index>
Error missing_call() {
  return failing("the emulator lacks HIP's function " + missing_names[index]);
}

void* stand_in_for(const char* name) {
  static constexpr auto stand_ins = []<std::size_t... index>(std::index_sequence<index...>) {
    return std::array{missing_call<index>...};
  }(std::make_index_sequence<stand_in_count>());
  std::size_t index = 0;
  while (index + 1 < stand_in_count && !missing_names[index].empty() && missing_names[index] != name) ++index;
  std::string& kept = missing_names[index];
  kept = kept.empty() || kept == name ? name : kept + " or " + name;
  return reinterpret_cast<void*>(stand_ins[index]);
}

}  // namespace

ULPGATE_EXPORT const Control ulpgate_emulator_control{
    start,      latest_target, [](Model model) { Device::instance().model = model; }, take_approximations,
    take_fault, stand_in_for};

}  // namespace ulpgate::emulator
