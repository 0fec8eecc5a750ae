// Dot products of the small integers that are packed into two registers, added to a third. Those of f16s are
// left out, since the manuals do not say where they round.
#include "emulator/instructions/bits.hpp"
#include "emulator/instructions/lanewise.hpp"

namespace ulpgate::emulator {
namespace {

template <class T, u32 width>
u32 dot_product(T x, T y) {
  u32 sum = 0;
  for (u32 first = 0; first < 32; first += width)
    sum += static_cast<u32>(bit_field(x, first, width) * bit_field(y, first, width));
  return sum;
}

template <u32 width>
void add_dot_products_of(Opcodes& table) {
  const std::string name = "v_dot" + std::to_string(32 / width);
  const std::string bits = std::to_string(width);
  const Opcode of_signed = lanewise([](i32 x, i32 y, u32 z) { return dot_product<i32, width>(x, y) + z; });
  table[name + "_i32_i" + bits] = of_signed;
  table[name + "c_i32_i" + bits] = of_signed.with(reads_destination);
  table[name + "_u32_u" + bits] =
      lanewise([](u32 x, u32 y, u32 z) { return dot_product<u32, width>(x, y) + z; });
}

}  // namespace

void add_dot_products(Opcodes& table) {
  add_dot_products_of<4>(table);
  add_dot_products_of<8>(table);
  add_dot_products_of<16>(table);
}

}  // namespace ulpgate::emulator
