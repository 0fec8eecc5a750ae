#include "tests/emulator/row.hpp"

#include <filesystem>
#include <fstream>

namespace ulpgate::emulator {

Row parse_row(const std::string& line) {
  const std::size_t code = line.starts_with("gfx") ? line.find(':') + 2 : 0;
  const std::size_t given = line.find(" @");
  const std::size_t expected = line.find(" =>");
  if (given >= expected || expected == std::string::npos) throw std::invalid_argument("not a row: " + line);
  return {line.substr(0, code == 0 ? 0 : code - 2), line.substr(code, given - code),
          line.substr(given + 2, expected - given - 2), line.substr(expected + 3)};
}

std::vector<Row> written_rows() {
  std::vector<Row> rows;
  for (const auto& entry : std::filesystem::directory_iterator(ULPGATE_ROWS)) {
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (!line.empty() && line.front() != '#') rows.push_back(parse_row(line));
    }
  }
  return rows;
}

}  // namespace ulpgate::emulator
