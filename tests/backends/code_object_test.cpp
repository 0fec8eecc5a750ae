// Without a GPU: every kernel that a module lists has machine code in it for each architecture.
#include <dlfcn.h>
#include <elf.h>

#include <cstring>
#include <span>

#include "backends/abi/ulpgate_abi.h"
#include "harness/backend/installation.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/program.hpp"

namespace ulpgate::tests {
namespace {

struct Target {
  std::string platform;
  std::string architecture;
  Elf64_Half machine;
  Elf64_Word flag_mask;
  Elf64_Word flags;
};

template <class T>
T read_at(std::string_view bytes, std::size_t offset) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value, offset);
  return value;
}

// The names of the functions that have code in a module's embedded ELF images for one target, one a line.
std::string device_functions(std::string_view module, const Target& target) {
  std::string names;
  for (std::size_t start = module.find(ELFMAG, 1); start != std::string::npos;
       start = module.find(ELFMAG, start + 1)) {
    const std::string_view image = module.substr(start);
    const auto header = read_at<Elf64_Ehdr>(image, 0);
    // From version 8 of its ABI, a cubin has the architecture in the second byte of its flags.
    const int shift = header.e_machine == EM_CUDA && header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
    if (header.e_machine != target.machine || ((header.e_flags >> shift) & target.flag_mask) != target.flags)
      continue;
    const auto section = [&](std::size_t i) {
      return read_at<Elf64_Shdr>(image, header.e_shoff + i * header.e_shentsize);
    };
    for (std::size_t i = 0; i < header.e_shnum; ++i) {
      const Elf64_Shdr table = section(i);
      for (std::size_t at = 0; table.sh_type == SHT_SYMTAB && at < table.sh_size; at += sizeof(Elf64_Sym)) {
        const auto symbol = read_at<Elf64_Sym>(image, table.sh_offset + at);
        if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_size == 0) continue;
        names.append(&image.at(section(table.sh_link).sh_offset + symbol.st_name)) += '\n';
      }
    }
  }
  return names;
}

// A pattern for the mangled name of the kernel behind a row of a module's table.
std::string pattern_for(const std::string& name) {
  const std::size_t first = name.find('/');
  const std::size_t second = name.find('/', first + 1);
  if (name.starts_with("prepare/")) return "run_body.*Prepare";
  if (name.starts_with("judge/") || name.starts_with("enclose/")) {
    const std::string tag = name.substr(first + 1, second - first - 1) + "_screen";
    return (name.starts_with("judge/") ? "run_body.*SpanJudge.*" : "run_body.*Encloser.*") +
           std::to_string(tag.size()) + tag;
  }
  std::string tag = name.substr(second + 1);
  std::ranges::replace(tag, '/', '_');
  return "run_body.*" + std::to_string(tag.size()) + tag;
}

class CodeObjects : public Program, public testing::WithParamInterface<Target> {};

TEST_P(CodeObjects, HoldEveryKernel) {
  const Target& target = GetParam();
  int cases = 0;
  for (const char* library : {"libm.so", "intrinsic.so", "screen.so"}) {
    const std::filesystem::path path = harness::installed_backend(target.platform) / library;
    void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(handle, nullptr) << dlerror();
    const ulpgate_module& module =
        *reinterpret_cast<decltype(&ulpgate_module_entry)>(dlsym(handle, "ulpgate_module_entry"))();
    EXPECT_EQ(module.platform, target.platform);
    EXPECT_GT(module.kernel_count, 0U);
    write("functions", device_functions(read_text(path), target));
    for (const ulpgate_kernel& kernel : std::span(module.kernels, module.kernel_count)) {
      EXPECT_EQ(shell("grep -q '" + pattern_for(kernel.name) + "' functions").status, 0) << kernel.name;
      cases += std::ranges::count(suites::catalogue(), kernel.name, &harness::Case::id);
    }
  }
  // CUDA has every one of these cases, so none is untested for want of a kernel.
  const auto all = static_cast<int>(suites::select({"*/libm/*", "*/intrinsic/*"}).size());
  EXPECT_GE(cases, target.platform == "cuda" ? all : all / 2);
}

const std::vector<Target> built_targets{
#ifdef ULPGATE_BUILT_CUDA
    {"cuda", "sm_90", EM_CUDA, 0xff, 90},
#endif
#ifdef ULPGATE_BUILT_HIP
    {"hip", "gfx90a", EM_AMDGPU, 0xff, 0x3f},
    {"hip", "gfx1030", EM_AMDGPU, 0xff, 0x36},
#endif
};

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(CodeObjects);
INSTANTIATE_TEST_SUITE_P(Built, CodeObjects, testing::ValuesIn(built_targets),
                         [](const auto& each) { return each.param.architecture; });

}  // namespace
}  // namespace ulpgate::tests
