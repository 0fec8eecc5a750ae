// One decoded instruction. The names of fields and registers are those of AMD's instruction set manuals.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace ulpgate::emulator {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

// The hardware numbers its special scalar registers like the ordinary ones.
constexpr int flat_scratch_register = 102;
constexpr int vcc_register = 106;
constexpr int m0_register = 124;
constexpr int exec_register = 126;
constexpr int scalar_register_count = 128;
// The accumulation registers follow the 256 ordinary vector registers. Two of our own come last, for DPP.
constexpr int first_accumulation_register = 256;
constexpr int spare_register = 512;
constexpr int vector_register_count = 514;

// A flat address in one of these two ranges of 2^32 bytes is of shared or of private memory.
constexpr u64 shared_aperture = u64{1} << 48;
constexpr u64 private_aperture = u64{2} << 48;

// What becomes of the bits of a destination that the result does not fill.
enum class UnusedBits : u8 { zero, sign_extend, keep };

struct Operand {
  enum class Kind : u8 { off, vector, scalar, constant, scc };

  Kind kind = Kind::off;
  bool is_modified = false;  // by any of the next five
  bool negates = false;
  bool takes_magnitude = false;
  bool sign_extends = false;
  // The bits of the register that it uses.
  u8 shift = 0;
  u8 width = 32;
  UnusedBits unused = UnusedBits::zero;
  u16 index = 0;
  u16 count = 1;  // of registers
  // A constant such as 1.0 has other bits for each type that an instruction may read it as.
  u32 as_32_bits = 0;
  u32 as_f16 = 0;
  u64 as_64_bits = 0;
  u64 as_f64 = 0;
  const u32* in_every_lane = nullptr;  // `as_32_bits` 64 times, so that it can be read like a register

  void select(int first_bit, int bits) {
    shift = static_cast<u8>(first_bit);
    width = static_cast<u8>(bits);
    is_modified = true;
  }
};

// Which of the mode register's two rounding fields an instruction obeys.
enum class RoundingField : u8 { none, f32, f64_and_f16, both };
enum class Space : u8 { global, flat, scratch, buffer, shared };

// DPP: the first source is read from other lanes.
struct LaneShuffle {
  std::array<i8, 64> sources{};  // -1 where there is none
  u64 written = ~u64{0};
  bool reads_zero_for_none = false;  // if not, such a lane is left as it is
  u16 source_register = 0;
};

struct Wave;
struct Instruction;
using Handler = void (*)(Wave&, const Instruction&);

struct Instruction {
  Handler run = nullptr;
  RoundingField rounding = RoundingField::none;
  Space space = Space::global;
  bool clamps = false;
  bool is_plain = false;  // it uses whole registers, and neither clamps nor scales its result
  u8 operand_count = 0;
  // A bit for each source of a packed instruction.
  u8 op_sel = 0;
  u8 op_sel_hi = 0;
  u8 neg_lo = 0;
  u8 neg_hi = 0;
  float output_scale = 1;
  i32 offset = 0;         // of an address
  u8 outcomes = 0;        // of a comparison: those for which it holds
  u32 approximation = 0;  // of a modelled instruction: its bit among a wave's `approximations`
  u16 immediate = 0;      // the low 16 bits of the encoding
  // In the order of the assembly language, so destinations come first.
  std::array<Operand, 5> operands{};
  const Instruction* target = nullptr;  // of a branch
  u64 address = 0;
  Handler run_after_shuffle = nullptr;
  LaneShuffle shuffle{};
  std::string text{};
  std::string lack{};  // what the emulator lacks to run it, if anything
};

}  // namespace ulpgate::emulator
