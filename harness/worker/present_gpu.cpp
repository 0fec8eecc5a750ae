#include "harness/worker/present_gpu.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

#include "harness/backend/platform.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {
namespace {

// These are the usual ways to ask for no GPU; the last is Slurm's. The number of a GPU that is not there
// hides them all too, but by mistake.
bool asks_for_no_gpu(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  return value != nullptr && matches_any({"", "-1", "NoDevFiles"}, value);
}

std::set<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  std::error_code missing;
  return {std::filesystem::directory_iterator(folder, missing), std::filesystem::directory_iterator()};
}

std::string first_word_in(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

}  // namespace

std::optional<std::string> sign_of_gpu(const std::string& platform, const std::filesystem::path& root) {
  const Platform* vendor = find_platform(platform);
  if (vendor == nullptr || std::ranges::any_of(vendor->hiding_variables, asks_for_no_gpu))
    return std::nullopt;

  for (const std::filesystem::path& file : files_in(root / "dev")) {
    if (!matches_any(vendor->device_files, file.filename())) continue;
    return file.string() + (access(file.c_str(), R_OK | W_OK) == 0 ? "" : ", which this user may not open");
  }
  // Without its vendor's driver a GPU has no device file, as happens after an upgrade of Linux. One that has
  // a driver and no file here belongs to another container, or to a virtual machine.
  for (const std::filesystem::path& device : files_in(root / "sys/bus/pci/devices")) {
    if (first_word_in(device / "vendor") != vendor->pci_vendor ||
        !matches_any(vendor->pci_classes, first_word_in(device / "class")))
      continue;
    std::error_code unbound;
    const std::string driver = std::filesystem::read_symlink(device / "driver", unbound).filename();
    if (unbound || driver == "nouveau")
      return fmt::format("PCI device {}, which lacks its vendor's driver", device.filename().string());
  }
  return std::nullopt;
}

void require_no_gpu(const std::string& platform, const Unavailable& refusal) {
  if (!refusal.absent) throw Unavailable(refusal);
  if (const std::optional<std::string> sign = sign_of_gpu(platform)) {
    throw Unavailable(fmt::format("{}; but this machine has such a GPU ({}). To test the CPU instead, give "
                                  "--backend host, or to check, --platform host",
                                  refusal.what(), *sign),
                      false);
  }
}

}  // namespace ulpgate::harness
