// Without a GPU: every kernel that a module lists has machine code in it for each architecture.
#include <dlfcn.h>
#include <elf.h>

#include <cstring>
#include <map>
#include <span>

#include <set>
#include "backends/abi/fused_scan.hpp"
#include "backends/abi/ulpgate_abi.h"
#include "harness/backend/installation.hpp"
#include "harness/build/architectures.hpp"
#include "suites/catalogue.hpp"
#include "tests/support/program.hpp"
#include "text/matching.hpp"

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
  if (name == "differ" || name == "weigh")
    return name == "differ" ? "run_body.*ChangeFinder" : "run_body.*ChangeMeasurer";
  if (const std::string fused = ULPGATE_FUSED_SCAN_PREFIX; name.starts_with(fused))
    return "run_body.*FusedScan" + pattern_for(name.substr(fused.size())).substr(std::strlen("run_body"));
  if (name.starts_with("window/"))
    return name == "window/prepare" ? "run_body.*WindowWriter" : "run_body.*WindowScanner";
  if (name.starts_with("pattern/"))
    return name == "pattern/fill" ? "run_body.*PatternFiller" : "run_body.*PatternComparer";
  if (name == "enclose/formula") return "run_body.*FormulaEncloser";
  if (name.starts_with("screen/formula/")) return "run_body.*FormulaScreener";
  if (name.starts_with("screen/") || name.starts_with("enclose/")) {
    const std::string tag = name.substr(first + 1, second - first - 1) + "_screen";
    return (name.starts_with("screen/") ? "run_body.*SpanScreener.*" : "run_body.*Encloser.*") +
           std::to_string(tag.size()) + tag;
  }
  if (matches_any({"packet/*/coverage/*", "packet/*/traits/*"}, name)) return "run_body.*TraitsReader";
  std::string tag = name.substr(second + 1);
  // One kernel serves both lanes of a function of pairs.
  if (matches_any({"*/low", "*/high"}, name)) tag = tag.substr(0, tag.rfind('/')) + "/pair";
  std::ranges::replace(tag, '/', '_');
  return "run_body.*" + std::to_string(tag.size()) + tag;
}

class CodeObjects : public Program, public testing::WithParamInterface<Target> {};

std::vector<std::string> kernels_of(const std::filesystem::path& path) {
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  const ulpgate_module& module =
      *reinterpret_cast<decltype(&ulpgate_module_entry)>(dlsym(handle, "ulpgate_module_entry"))();
  std::vector<std::string> names;
  for (const ulpgate_kernel& kernel : std::span(module.kernels, module.kernel_count))
    names.emplace_back(kernel.name);
  return names;
}

TEST_P(CodeObjects, HoldEveryKernel) {
  const Target& target = GetParam();
  std::set<std::string> offered;
  for (const char* library : {"libm.so", "intrinsic.so", "screen.so", "eigen_packet.so"}) {
    const std::filesystem::path path = harness::installed_backend(target.platform) / library;
    write("functions", device_functions(read_text(path), target));
    const std::vector<std::string> names = kernels_of(path);
    EXPECT_FALSE(names.empty());
    for (const std::string& name : names)
      EXPECT_EQ(shell("grep -q '" + pattern_for(name) + "' functions").status, 0) << name;
    offered.insert(names.begin(), names.end());
  }
  if (target.platform != "cuda") return;
  // CUDA has every one of these cases but those of HIP's own types and C23's additions, so none is
  // untested for want of a kernel.
  const std::vector<std::string> absent{
      "*fnuz*",      "*/hip_bf16",  "*/roundeven/*", "*/nextup/*", "*/nextdown/*", "*/pown/*",
      "*/fmaximum*", "*/fminimum*", "*/tanpi/*",     "*/a*pi/*",   "*/exp2m1/*",   "*/exp10m1/*",
      "*/log*p1/*",  "*/llogb/*",   "*/powr/*",      "*/rootn/*",  "*/compoundn/*"};
  for (const harness::Case* each : suites::select({"*/libm/*", "*/intrinsic/*"}))
    EXPECT_NE(offered.contains(each->id), matches_any(absent, each->id)) << each->id;
}

// Eigen names its kernels by their expressions, so they are counted.
TEST_P(CodeObjects, HoldAnEigenKernelForEveryTensorCase) {
  const std::filesystem::path path = harness::installed_backend(GetParam().platform) / "eigen.so";
  const std::vector<std::string> names = kernels_of(path);
  for (const harness::Case* each : suites::select({"elementwise/eigen/*", "special/eigen/*"})) {
    EXPECT_THAT(names, testing::Contains(each->kernel));
  }
  write("functions", device_functions(read_text(path), GetParam()));
  // In-place evaluation shares the kernels of exp.
  EXPECT_GE(std::stoul(shell("grep '^_ZN5Eigen8internal15EigenMetaKernel' functions | sort -u | wc -l").out),
            names.size() - 4);
}

TEST_P(CodeObjects, HoldTheTensorLibrariesKernels) {
  const auto functions_of = [&](const char* module) {
    return device_functions(read_text(harness::installed_backend(GetParam().platform) / module), GetParam());
  };
  const std::string eigen = functions_of("eigen_tensor.so");
  for (const char* kernel : {"FullReductionKernel", "ContractionKernel", "EigenConvolutionKernel3D"})
    EXPECT_THAT(eigen, testing::HasSubstr(kernel));
  if (GetParam().platform == "cuda") {
    EXPECT_THAT(functions_of("cub.so"), testing::HasSubstr("DeviceReduceKernel"));
  }
  for (const std::string library : {"cub", "rocprim", "blas", "dnn", "mma"}) {
    const std::filesystem::path path = harness::installed_backend(GetParam().platform) / (library + ".so");
    if (!std::filesystem::exists(path)) continue;  // each is for one vendor, and its headers are optional
    if (library == "rocprim") {
      EXPECT_THAT(functions_of("rocprim.so"), testing::HasSubstr("block_reduce_kernel"));
    }
    const std::vector<std::string> names = kernels_of(path);
    for (const harness::Case* each : suites::select({"*/" + library + "/*"}))
      EXPECT_THAT(names, testing::Contains(each->kernel));
  }
}

// Those that the backends were built for, less any AMD GPU whose number in an ELF header is not listed here.
std::vector<Target> built_targets() {
  std::vector<Target> targets;
  for (const std::string& name : harness::installed_architectures("cuda"))
    targets.push_back({"cuda", name, EM_CUDA, 0xff, static_cast<Elf64_Word>(std::stoul(name.substr(3)))});
  const std::map<std::string, Elf64_Word> amd_numbers{{"gfx90a", 0x3f}, {"gfx942", 0x4c}, {"gfx1030", 0x36}};
  for (const std::string& name : harness::installed_architectures("hip")) {
    if (amd_numbers.contains(name)) targets.push_back({"hip", name, EM_AMDGPU, 0xff, amd_numbers.at(name)});
  }
  return targets;
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(CodeObjects);
INSTANTIATE_TEST_SUITE_P(Built, CodeObjects, testing::ValuesIn(built_targets()),
                         [](const auto& each) { return each.param.architecture; });

}  // namespace
}  // namespace ulpgate::tests
