#include "cli/fingerprint.hpp"

#include <fmt/format.h>

#include "harness/backend/file_digest.hpp"
#include "text/matching.hpp"

namespace ulpgate::cli {

void Fingerprint::add_file(const std::string& path) {
  const std::optional<std::string> digest = harness::digest_of_library(path);
  if (!digest) throw BadInput(fmt::format("cannot read '{}'", path));
  add(*digest);
}

std::string Fingerprint::text() const { return fmt::format("{:016x}", hash_); }

}  // namespace ulpgate::cli
