// The offload bundle that clang embeds for each source file, with a code object for each GPU.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ulpgate::emulator {

struct BundleEntry {
  std::string target;    // one of `targets`
  std::string features;  // as in ":sramecc+:xnack-"
  std::span<const std::byte> code_object;
};

// The entry for `preferred`, or else for the first of `targets` that has one.
std::optional<BundleEntry> choose_entry(const void* bundle, std::string_view preferred);

}  // namespace ulpgate::emulator
