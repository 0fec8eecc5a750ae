#include "emulator/bundle.hpp"

#include <llvm/Support/Endian.h>

#include <cstring>
#include <map>
#include <utility>

#include "emulator/control.hpp"

namespace ulpgate::emulator {
namespace {

// What an entry leaves open is as these GPUs are usually set up.
std::string features_for(std::string_view id) {
  const auto has = [&](const char* feature) { return id.find(feature) != std::string_view::npos; };
  return std::string(has(":sramecc-") ? ":sramecc-" : ":sramecc+") + (has(":xnack+") ? ":xnack+" : ":xnack-");
}

}  // namespace

std::optional<BundleEntry> choose_entry(const void* bundle, std::string_view preferred) {
  constexpr std::string_view magic = "__CLANG_OFFLOAD_BUNDLE__";
  const auto* const start = static_cast<const char*>(bundle);
  if (std::strncmp(start, magic.data(), magic.size()) != 0) return std::nullopt;
  const char* next = start + magic.size();
  const auto number = [&] { return llvm::support::endian::read64le(std::exchange(next, next + 8)); };

  std::map<std::string, BundleEntry, std::less<>> entries;
  for (std::uint64_t count = number(); count != 0; --count) {
    const std::uint64_t offset = number();
    const std::uint64_t size = number();
    const std::uint64_t id_size = number();
    // As in hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-.
    std::string_view id(std::exchange(next, next + id_size), id_size);
    id.remove_prefix(std::min(id.find("gfx"), id.size()));
    const std::string_view processor = id.substr(0, id.find(':'));
    const bool is_generic = processor == "gfx9-4-generic";
    const std::string target(is_generic ? "gfx942" : processor);
    if (!is_generic || !entries.contains(target))
      entries[target] = {target, features_for(id), std::as_bytes(std::span(start + offset, size))};
  }
  for (const std::string_view target : {preferred, targets[0], targets[1]}) {
    if (const auto found = entries.find(target); !target.empty() && found != entries.end())
      return found->second;
  }
  return std::nullopt;
}

}  // namespace ulpgate::emulator
