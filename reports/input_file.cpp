#include "reports/input_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "reports/json.hpp"
#include "reports/wording.hpp"
#include "text/matching.hpp"

namespace ulpgate::reports {
namespace {

std::string contents_of(const std::string& path) {
  constexpr std::size_t largest_document = std::size_t{256} << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 1 << 16> chunk{}; file; text.append(chunk.data(), file.gcount())) {
    if (text.size() > largest_document) throw BadInput("it is not a ulpgate report: it is over 256 MiB");
    file.read(chunk.data(), chunk.size());
  }
  if (!file.eof()) throw BadInput("cannot be read: " + std::generic_category().message(errno));
  return text;
}

}  // namespace

Document read_document(const std::string& path) {
  try {
    return document_from_text(contents_of(path));
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", path, error.what()));
  }
}

Report read_report(const std::string& path) {
  Document document = read_document(path);
  if (std::holds_alternative<Diff>(document))
    throw BadInput(fmt::format("{}: it is a diff, and a report from ulpgate run is needed", path));
  return std::get<Report>(std::move(document));
}

Report read_unsharded_report(const std::string& path) {
  Report report = read_report(path);
  if (report.shard) {
    throw BadInput(fmt::format("{}: it is only shard {}; join the shards with ulpgate merge", path,
                               describe(*report.shard)));
  }
  return report;
}

}  // namespace ulpgate::reports
