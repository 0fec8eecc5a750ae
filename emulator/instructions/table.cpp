#include "emulator/instructions/table.hpp"

namespace ulpgate::emulator {

const Opcodes& opcodes() {
  static const Opcodes all = [] {
    Opcodes table;
    for (const auto add :
         {add_approximate, add_arithmetic, add_comparisons, add_conversions, add_division, add_dot_products,
          add_flow, add_integer, add_loads_and_stores, add_packed, add_scalar, add_shuffles})
      add(table);
    return table;
  }();
  return all;
}

}  // namespace ulpgate::emulator
