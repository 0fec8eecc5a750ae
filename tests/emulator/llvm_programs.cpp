#include "tests/emulator/llvm_programs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace ulpgate::emulator {
namespace {

// The command reads the file `in` and writes the file `out`.
std::string output_of(const std::string& command, const std::string& input) {
  std::string folder = std::filesystem::temp_directory_path() / "ulpgate-emulator-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  std::ofstream(folder + "/in") << input;
  const int status = std::system(
      fmt::format("cd '{}' && PATH='{}':$PATH && {}", folder, ULPGATE_LLVM_PROGRAMS, command).c_str());
  std::ostringstream output;
  output << std::ifstream(folder + "/out", std::ios::binary).rdbuf();
  std::filesystem::remove_all(folder);
  if (status != 0) throw std::runtime_error("this failed: " + command);
  return output.str();
}

}  // namespace

std::vector<Code> assemble(std::string_view target, const std::vector<std::string>& texts) {
  std::string source;
  for (const std::string& text : texts) source += ".long 99f - 98f;98:;" + text + ";s_endpgm;99:;";
  std::ranges::replace(source, ';', '\n');
  const std::string bytes =
      output_of(fmt::format("llvm-mc -triple=amdgcn-amd-amdhsa -mcpu={} -filetype=obj in -o object && "
                            "llvm-objcopy --dump-section .text=out object",
                            target),
                source);
  std::vector<Code> functions;
  for (std::size_t at = 0; functions.size() < texts.size();) {
    std::uint32_t size = 0;
    std::memcpy(&size, &bytes.at(at), sizeof size);
    std::memcpy(functions.emplace_back(size).data(), &bytes.at(at + sizeof size), size);
    at += sizeof size + size;
  }
  return functions;
}

std::string compile(std::string_view target, const std::string& function) {
  std::istringstream lines(
      output_of(fmt::format("llc -mtriple=amdgcn-amd-amdhsa -mcpu={} in -o out", target), function));
  std::string text;
  for (std::string line; std::getline(lines, line) && !line.starts_with("\ts_setpc");) {
    if (line.starts_with("\tv_") || line.starts_with("\ts_")) text += line.substr(0, line.find(';')) + ";";
  }
  return text;
}

}  // namespace ulpgate::emulator
