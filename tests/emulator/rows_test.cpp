// Runs every row: assembled by LLVM, decoded by a Program, and executed by a Wave.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "emulator/fault.hpp"
#include "emulator/instructions/table.hpp"
#include "emulator/program.hpp"
#include "tests/emulator/llvm_programs.hpp"
#include "tests/emulator/row.hpp"
#include "tests/emulator/row_state.hpp"

namespace ulpgate::emulator {
namespace {

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// Adds a copy of each plain row in which the destination, v0, is moved onto the first source.
void add_overlapping_copies(std::vector<Row>& rows) {
  for (const Row& row : std::vector(rows)) {
    if (!row.expected.starts_with(" v0") || contains(row.given, " v0") || !contains(row.given, " v2=") ||
        contains(row.code, ";") || contains(row.code, "dpp") || contains(row.code, "v[0:2]") ||
        contains(row.code, "v[0:3]"))
      continue;
    rows.push_back({row.target, replaced(replaced(row.code, " v0,", " v2,"), " v[0:1],", " v[2:3],"),
                    row.given, replaced(row.expected, " v0", " v2")});
  }
}

std::vector<Row> rows_for(std::string_view target) {
  std::vector<Row> rows = written_rows();
  std::ranges::copy(generated_rows(), std::back_inserter(rows));
  std::erase_if(rows, [&](const Row& row) { return !row.target.empty() && row.target != target; });
  // gfx942 has another name for the flag that asks an atomic for its result.
  for (Row& row : rows) row.code = replaced(row.code, " glc", target == "gfx942" ? " sc0" : " glc");
  return rows;
}

std::vector<Code> code_of(std::string_view target, const std::vector<Row>& rows) {
  std::vector<std::string> texts;
  for (const Row& row : rows) texts.push_back(row.code);
  return assemble(target, texts);
}

// Returns the fault's message, if there is one.
std::string run_to_end(RowState& state, const Program& program, const Code& code, const Block& global) {
  const Blocks blocks{global};
  const Block no_arguments;
  Wave& wave = state.wave;
  wave.program = &program;
  wave.blocks = &blocks;
  wave.arguments = &no_arguments;
  wave.shared_memory = state.shared_memory;
  wave.private_memory = state.private_memory;
  wave.next = &program.instruction_at(reinterpret_cast<u64>(code.data()));
  std::ranges::copy(state.global_memory, global.storage.get());
  try {
    // It goes on after a barrier or a sleep.
    for (int turn = 0; turn < 3 && wave.state != Wave::State::ended; ++turn) {
      wave.state = Wave::State::running;
      wave.run(1000);
    }
  } catch (const Fault& fault) {
    return fault.what();
  }
  std::copy_n(global.storage.get(), state.global_memory.size(), state.global_memory.begin());
  return wave.state == Wave::State::ended ? "" : "it did not end";
}

// A row must hold for any EXEC, SCC and model that it does not name. Empty if it does.
std::string failure_of(const Row& row, const Program& program, const Code& code) {
  static const auto fresh = std::make_unique<const RowState>();
  static const auto state = std::make_unique<RowState>();
  static const auto expected = std::make_unique<RowState>();
  static const Block global = Block::of_size(RowState::global_bytes);
  constexpr std::string_view fault_mark = " fault: ";
  // All lanes, many and few each take a path of their own.
  constexpr std::array<u64, 4> execs{all_lanes, 0x7f31'9c5a'e60d'b4a6, 0x4000'0000'0000'0026, all_lanes};
  for (std::size_t variant = 0; variant < model_names.size(); ++variant) {
    *state = *fresh;
    state->wave.model = static_cast<Model>(variant);
    state->wave.scc = variant % 2 != 0;
    state->wave.set_pair(exec_register, execs[variant]);
    state->assign(row.given, all_lanes, global.begin);
    *expected = *state;
    const std::string fault = run_to_end(*state, program, code, global);
    if (row.expected.starts_with(fault_mark))
      return contains(fault, row.expected.substr(fault_mark.size())) ? "" : "the fault was: " + fault;
    expected->assign(row.expected, expected->wave.exec(), global.begin);
    const std::string failure = fault.empty() ? state->difference_from(*expected) : fault;
    if (!failure.empty()) return fmt::format("in variant {}: {}", variant, failure);
    if (variant >= 2 && state->wave.approximations == 0) break;
  }
  return "";
}

std::string failure_of(const Row& row, std::string_view target, const Code& code) {
  Program program{std::string(target)};
  program.add_function(code);
  return failure_of(row, program, code);
}

TEST(EmulatorRows, AllHoldOnBothTargets) {
  for (const std::string_view target : targets) {
    std::vector<Row> rows = rows_for(target);
    add_overlapping_copies(rows);
    const std::vector<Code> functions = code_of(target, rows);
    for (std::size_t index = 0; const Row& row : rows) {
      EXPECT_EQ(failure_of(row, target, functions[index++]), "")
          << target << ": " << row.code << " @" << row.given.substr(0, 200) << " =>"
          << row.expected.substr(0, 200);
    }
  }
}

TEST(EmulatorRows, AWrongRowFails) {
  std::vector<Row> rows;
  for (const char* line : {"v_mov_b32 v0, 1 @ => v0=2", "v_mov_b32 v0, 1 @ =>", "s_cmp_eq_u32 0, 0 @ =>",
                           "s_mov_b32 s0, 1 @ => s0=1 s1=0", "ds_write_b32 v2, v2 @ v2=0 =>", "s_trap 2 @ =>",
                           "s_nop 0 @ => fault: trapped",
                           "v_mov_b32 v0, 1; s_mov_b64 exec, -1; v_mov_b32 v0, 1 @ => v0=1 exec=-1",
                           "v_rcp_f32 v0, v2 @ v2=3.0f => v0=0x3eaaaaab"})
    rows.push_back(parse_row(line));
  const std::vector<Code> functions = code_of(targets[0], rows);
  for (std::size_t index = 0; const Row& row : rows)
    EXPECT_NE(failure_of(row, targets[0], functions[index++]), "") << row.code;
}

// A row has to be assembled, so this also finds a name in the table that no real instruction has.
TEST(EmulatorRows, CoverEveryMnemonic) {
  std::set<std::string> covered;
  for (const std::string_view target : targets) {
    Code all;
    for (const Code& code : code_of(target, rows_for(target)))
      all.insert(all.end(), code.begin(), code.end());
    Program program{std::string(target)};
    program.add_function(all);
    const auto start = reinterpret_cast<u64>(all.data());
    for (const Instruction* next = &program.instruction_at(start); next->address < start + all.size();
         ++next) {
      const Instruction& instruction = *next;
      std::string name = instruction.text.substr(0, instruction.text.find(' '));
      for (const char* encoding : {"_e32", "_e64", "_sdwa", "_dpp"}) name = replaced(name, encoding, "");
      if (instruction.lack.empty()) covered.insert(name);
    }
  }
  for (const auto& [name, opcode] : opcodes())
    EXPECT_TRUE(covered.contains(name)) << name << " has no row, or is no instruction of either target";
  RecordProperty("mnemonics", static_cast<int>(opcodes().size()));
  RecordProperty("written_rows", static_cast<int>(written_rows().size()));
  RecordProperty("generated_rows", static_cast<int>(generated_rows().size()));
}

}  // namespace
}  // namespace ulpgate::emulator
