// Which AMD GPUs can run the code that was built for a target. This follows HIP's runtime, and LLVM's
// AMDGPUUsage under "Target ID" and "AMDGPU Generic Processors". It needs none of HIP's headers.
//
// A target is a processor and then any settings of its features, as in gfx90a:sramecc+:xnack-.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace ulpgate::amd {

inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(text.size(), part.size() + 1));
  }
  return parts;
}

inline bool has_part(std::string_view text, char separator, std::string_view part) {
  const std::vector<std::string_view> parts = split(text, separator);
  return std::find(parts.begin(), parts.end(), part) != parts.end();
}

inline std::string_view processor_of(std::string_view target) { return target.substr(0, target.find(':')); }

// The generic processor whose code this one runs too, or nothing. gfx908 and gfx90a have none.
inline std::string_view generic_processor_of(std::string_view processor) {
  constexpr std::pair<std::string_view, std::string_view> families[] = {
      {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
      {"gfx9-4-generic", "gfx940 gfx941 gfx942 gfx950"},
      {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
      {"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
      {"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
      {"gfx12-generic", "gfx1200 gfx1201"}};
  for (const auto& [generic, members] : families) {
    if (has_part(members, ' ', processor)) return generic;
  }
  return {};
}

// `device` is the runtime's name for the GPU, which sets every feature that it has. Code that leaves a
// feature out runs with either setting. Code that sets one needs the device to have set it alike.
inline bool runs_on(std::string_view target, std::string_view device) {
  const std::vector<std::string_view> parts = split(target, ':');
  const std::string_view processor = processor_of(device);
  if (parts.empty() || (parts[0] != processor && parts[0] != generic_processor_of(processor))) return false;
  return std::all_of(parts.begin() + 1, parts.end(),
                     [&](std::string_view setting) { return has_part(device, ':', setting); });
}

// `targets` has spaces between them.
inline bool any_runs_on(std::string_view targets, std::string_view device) {
  const std::vector<std::string_view> each = split(targets, ' ');
  return std::any_of(each.begin(), each.end(),
                     [&](std::string_view target) { return runs_on(target, device); });
}

}  // namespace ulpgate::amd
