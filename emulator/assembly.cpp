#include "emulator/assembly.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

#include "emulator/fault.hpp"
#include "emulator/instructions/shuffles.hpp"
#include "emulator/instructions/table.hpp"
#include "emulator/operand_syntax.hpp"
#include "emulator/wave.hpp"

namespace ulpgate::emulator {
namespace {

// These say how memory is cached, which changes no result here.
constexpr std::array<std::string_view, 6> cache_flags{"glc", "slc", "scc", "sc0", "sc1", "nt"};
constexpr std::array<std::string_view, 7> other_flags{"clamp", "offen",      "idxen",          "lds",
                                                      "gds",   "row_mirror", "row_half_mirror"};

// The words after the operands. Each is taken by the code that obeys it, so any that is left was not obeyed.
class Modifiers {
 public:
  // False if the word is an operand.
  bool add(std::string_view word) {
    if (std::ranges::count(cache_flags, word) != 0) return true;
    const std::size_t colon = word.find(':');
    if (colon >= word.find('[') && std::ranges::count(other_flags, word) == 0) return false;
    values_[word.substr(0, colon)] = colon == std::string_view::npos ? "" : word.substr(colon + 1);
    return true;
  }

  std::optional<std::string_view> take(std::string_view name) {
    const auto node = values_.extract(name);
    return node ? std::optional(node.mapped()) : std::nullopt;
  }

  i64 take_integer(std::string_view name, i64 otherwise) {
    const auto value = take(name);
    return value ? parse_integer(*value) : otherwise;
  }

  // A list of zeros and ones, with the first as bit 0.
  u8 take_bits(std::string_view name, u8 otherwise = 0) {
    const auto list = take(name);
    if (!list) return otherwise;
    u8 bits = 0;
    for (int position = 0; const int bit : parse_list(*list)) bits |= bit << position++;
    return bits;
  }

  void require_all_taken() const {
    if (!values_.empty()) throw lack_of("the modifier " + std::string(values_.begin()->first));
  }

 private:
  std::map<std::string_view, std::string_view> values_;
};

// SDWA: an operand is a byte or a half of its register.
void select_part(Operand& operand, std::optional<std::string_view> part) {
  if (!part || part == "DWORD") return;
  const int width = part->starts_with("BYTE_") ? 8 : 16;
  operand.select(static_cast<int>(parse_integer(part->substr(5))) * width, width);
}

void take_parts(Modifiers& modifiers, Operand& destination, std::span<Operand> sources) {
  select_part(destination, modifiers.take("dst_sel"));
  if (const auto unused = modifiers.take("dst_unused")) {
    destination.unused = unused == "UNUSED_PRESERVE" ? UnusedBits::keep
                         : unused == "UNUSED_SEXT"   ? UnusedBits::sign_extend
                                                     : UnusedBits::zero;
  }
  select_part(sources[0], modifiers.take("src0_sel"));
  if (sources.size() > 1) select_part(sources[1], modifiers.take("src1_sel"));
}

// op_sel has a bit for each source and then one for the destination, which is set for the upper half.
void take_halves(Modifiers& modifiers, const Opcode& opcode, Operand& destination,
                 std::span<Operand> sources) {
  const u8 upper = modifiers.take_bits("op_sel");
  for (std::size_t k = 0; k < sources.size(); ++k) {
    if ((upper >> k & 1) != 0) sources[k].select(16, 16);
  }
  if (!opcode.has(keeps_other_half)) {
    if (upper >> sources.size() != 0) throw lack_of("op_sel for a destination of 32 bits");
    return;
  }
  destination.select((upper >> sources.size() & 1) * 16, 16);
  destination.unused = UnusedBits::keep;
}

void take_shuffle(Modifiers& modifiers, Instruction& instruction, Operand& source) {
  for (const std::string_view pattern : shuffle_patterns) {
    const auto argument = modifiers.take(pattern);
    if (!argument) continue;
    // The manuals have DPP move the first source of these too. LLVM's developers found that GPUs move the
    // second.
    if (instruction.text.find("rev_") != std::string::npos && !instruction.text.starts_with("v_bfrev"))
      throw lack_of("DPP for an instruction with reversed sources");
    instruction.shuffle = {
        lanes_read_by(pattern, *argument),
        lanes_written(modifiers.take_integer("row_mask", 15), modifiers.take_integer("bank_mask", 15)),
        modifiers.take("bound_ctrl").has_value(), std::exchange(source.index, spare_register)};
    instruction.run_after_shuffle = std::exchange(instruction.run, run_shuffled);
  }
}

void take_vector_modifiers(Modifiers& modifiers, const Opcode& opcode, Instruction& instruction) {
  Operand& destination = instruction.operands[0];
  const std::span sources = std::span(instruction.operands)
                                .first(instruction.operand_count)
                                .subspan(opcode.has(writes_carry) ? 2 : 1);
  instruction.clamps = opcode.has(may_clamp) && modifiers.take("clamp");
  if (opcode.has(is_packed)) {
    instruction.op_sel = modifiers.take_bits("op_sel");
    instruction.op_sel_hi = modifiers.take_bits("op_sel_hi", opcode.has(mixes_types) ? 0 : 7);
    if (!opcode.has(negates_elements)) return;
    instruction.neg_lo = modifiers.take_bits("neg_lo");
    instruction.neg_hi = modifiers.take_bits("neg_hi");
    return;
  }
  if (opcode.has(may_scale)) {
    instruction.output_scale = static_cast<float>(modifiers.take_integer("mul", 1)) /
                               static_cast<float>(modifiers.take_integer("div", 1));
  }
  if (opcode.has(keeps_other_half | selects_halves)) take_halves(modifiers, opcode, destination, sources);
  take_parts(modifiers, destination, sources);
  take_shuffle(modifiers, instruction, sources[0]);
}

void take_offsets(Modifiers& modifiers, Instruction& instruction) {
  // Instructions for shared memory read their offsets from the encoding.
  if (instruction.text.starts_with("ds_")) {
    for (const char* name : {"offset", "offset0", "offset1"}) modifiers.take(name);
  }
  instruction.offset = static_cast<i32>(modifiers.take_integer("offset", 0));
  modifiers.take("offen");  // without it, the address is `off`
}

// An operation is the same in each of its encodings.
std::string_view without_encoding(std::string_view mnemonic) {
  for (const std::string_view suffix : {"_e32", "_e64", "_sdwa", "_dpp"}) {
    if (mnemonic.ends_with(suffix)) mnemonic.remove_suffix(suffix.size());
  }
  return mnemonic;
}

const u32* in_every_lane(u32 bits) {
  static std::mutex guard;
  static std::map<u32, Lanes<u32>> constants;
  const std::scoped_lock lock(guard);
  const auto [place, is_new] = constants.try_emplace(bits);
  if (is_new) place->second.fill(bits);
  return place->second.data();
}

// What the handlers would otherwise work out each time that the instruction runs.
void prepare_shortcuts(Instruction& instruction) {
  instruction.is_plain = !instruction.clamps && instruction.output_scale == 1;
  for (Operand& operand : instruction.operands) {
    if (operand.width != 32) instruction.is_plain = false;
    if (operand.kind == Operand::Kind::constant) operand.in_every_lane = in_every_lane(operand.as_32_bits);
  }
}

Instruction understand(std::string_view text, u32 first_word) {
  const std::vector<std::string_view> words = split_words(text);
  const auto found = opcodes().find(without_encoding(words.at(0)));
  if (found == opcodes().end()) throw lack_of("the instruction " + std::string(words[0]));
  const Opcode& opcode = found->second;
  Instruction instruction{.run = opcode.run,
                          .rounding = opcode.rounding,
                          .immediate = static_cast<u16>(first_word),
                          .text = std::string(text)};
  if (opcode.has(ignores_operands)) return instruction;

  Modifiers modifiers;
  std::vector<Operand> operands;
  for (const std::string_view word : std::span(words).subspan(1)) {
    if (!modifiers.add(word)) operands.push_back(parse_operand(word));
  }
  if (opcode.has(may_omit_destination) && std::ssize(operands) < opcode.operand_count)
    operands.insert(operands.begin(), Operand{});
  if (opcode.has(reads_destination)) operands.push_back(operands.at(0));
  if (std::ssize(operands) != opcode.operand_count) throw lack_of("this form of " + std::string(words[0]));
  std::ranges::copy(operands, instruction.operands.begin());
  instruction.operand_count = static_cast<u8>(operands.size());

  if (text.starts_with("v_")) take_vector_modifiers(modifiers, opcode, instruction);
  if (opcode.has(has_offset)) take_offsets(modifiers, instruction);
  modifiers.require_all_taken();
  if (opcode.prepare != nullptr) opcode.prepare(instruction);
  if (text.starts_with("v_")) prepare_shortcuts(instruction);
  return instruction;
}

}  // namespace

Instruction faulting_instruction(std::string text, std::string lack) {
  return {.run = [](Wave& /*wave*/, const Instruction& instruction) { throw Fault(instruction.lack); },
          .text = std::move(text),
          .lack = std::move(lack)};
}

Instruction parse_instruction(std::string_view text, u32 first_word) {
  text.remove_prefix(text.find_first_not_of(" \t"));
  try {
    return understand(text, first_word);
  } catch (const Fault& fault) {
    return faulting_instruction(std::string(text), fault.what());
  }
}

}  // namespace ulpgate::emulator
