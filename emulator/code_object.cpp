#include "emulator/code_object.hpp"

#include <llvm/Object/ELF.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "emulator/fault.hpp"

namespace ulpgate::emulator {
namespace {

using Elf = llvm::object::ELF64LEFile;

Fault unreadable(const std::string& why) { return Fault("the code object cannot be read: " + why); }

template <class T>
T required(llvm::Expected<T> expected) {
  if (!expected) throw unreadable(llvm::toString(expected.takeError()));
  return std::move(*expected);
}

std::span<std::byte> part_of(std::span<std::byte> image, u64 offset, u64 size) {
  if (offset > image.size() || size > image.size() - offset) throw unreadable("an address lies outside it");
  return image.subspan(offset, size);
}

std::span<std::byte> load_segments(const Elf& elf, Memory& memory) {
  u64 size = 0;
  for (const auto& segment : required(elf.program_headers()))
    size = std::max<u64>(size, segment.p_vaddr + segment.p_memsz);
  const std::span image(memory.allocate(size), size);
  std::ranges::fill(image, std::byte{0});
  for (const auto& segment : required(elf.program_headers())) {
    if (segment.p_type != llvm::ELF::PT_LOAD) continue;
    const auto bytes = required(elf.getSegmentContents(segment));
    std::memcpy(part_of(image, segment.p_vaddr, bytes.size()).data(), bytes.data(), bytes.size());
  }
  return image;
}

void relocate(const Elf& elf, const Elf::Elf_Shdr& section, std::span<std::byte> image) {
  for (const auto& relocation : required(elf.relas(section))) {
    u64 address = reinterpret_cast<u64>(image.data()) + relocation.r_addend;
    if (relocation.getType(false) == llvm::ELF::R_AMDGPU_ABS64) {
      address +=
          required(elf.getRelocationSymbol(relocation, required(elf.getSection(section.sh_link))))->st_value;
    } else if (relocation.getType(false) != llvm::ELF::R_AMDGPU_RELATIVE64) {
      throw lack_of("the relocation " + elf.getRelocationTypeName(relocation.getType(false)).str());
    }
    std::memcpy(part_of(image, relocation.r_offset, sizeof address).data(), &address, sizeof address);
  }
}

// One for each kernel.
std::vector<nlohmann::json> metadata_in(const Elf& elf, const Elf::Elf_Shdr& section) {
  std::vector<nlohmann::json> kernels;
  llvm::Error error = llvm::Error::success();
  for (const auto note : elf.notes(section, error)) {
    if (note.getType() != llvm::ELF::NT_AMDGPU_METADATA) continue;
    const auto bytes = note.getDesc(4);
    const auto metadata = nlohmann::json::from_msgpack(bytes.begin(), bytes.end(), false);
    for (const nlohmann::json& kernel : metadata.at("amdhsa.kernels")) kernels.push_back(kernel);
  }
  if (error) throw unreadable(llvm::toString(std::move(error)));
  return kernels;
}

}  // namespace

CodeObject::CodeObject(std::span<const std::byte> file, const std::string& target, Memory& memory) try
    : program_(target) {
  const Elf elf = required(Elf::create({reinterpret_cast<const char*>(file.data()), file.size()}));
  const std::span<std::byte> image = load_segments(elf, memory);
  std::vector<nlohmann::json> metadata;
  for (const auto& section : required(elf.sections())) {
    if (section.sh_type == llvm::ELF::SHT_RELA) relocate(elf, section, image);
    if (section.sh_type == llvm::ELF::SHT_NOTE)
      std::ranges::copy(metadata_in(elf, section), std::back_inserter(metadata));
    if (section.sh_type != llvm::ELF::SHT_SYMTAB && section.sh_type != llvm::ELF::SHT_DYNSYM) continue;
    const llvm::StringRef names = required(elf.getStringTableForSymtab(section));
    for (const auto& symbol : required(elf.symbols(&section))) {
      if (symbol.st_size == 0 || symbol.isAbsolute()) continue;
      const std::span<std::byte> bytes = part_of(image, symbol.st_value, symbol.st_size);
      if (symbol.getType() == llvm::ELF::STT_FUNC) program_.add_function(bytes);
      if (symbol.getType() == llvm::ELF::STT_OBJECT)
        variables_[required(symbol.getName(names)).str()] = bytes;
    }
  }
  for (const nlohmann::json& described : metadata) {
    Kernel& each = kernels_[described.at(".name")];
    each.program = &program_;
    each.descriptor = reinterpret_cast<const KernelDescriptor*>(variable(described.at(".symbol")).data());
    each.argument_bytes = described.at(".kernarg_segment_size");
    each.most_threads = described.at(".max_flat_workgroup_size");
    for (const nlohmann::json& argument : described.value(".args", nlohmann::json::array()))
      each.arguments.push_back({argument.at(".value_kind"), argument.at(".offset"), argument.at(".size")});
  }
} catch (const nlohmann::json::exception& error) {
  throw unreadable(error.what());
}

const Kernel& CodeObject::kernel(const std::string& name) const {
  const auto found = kernels_.find(name);
  if (found == kernels_.end()) throw Fault("the code object has no kernel " + name);
  return found->second;
}

std::span<std::byte> CodeObject::variable(const std::string& name) const {
  const auto found = variables_.find(name);
  if (found == variables_.end()) throw Fault("the code object has no variable " + name);
  return found->second;
}

}  // namespace ulpgate::emulator
