// A row is one example of what some instructions do, on a line:
//
//   v_add_f32 v0, v2, v4 @ v2=1.5f v4=2.0f => v0=3.5f
//
// The state before them follows the @, and all that they change follows the =>. Nothing else may change, nor
// may an inactive lane. `=> fault: some words` expects a Fault with these words. A row that begins with
// `gfx90a:` or `gfx942:` is for that GPU alone.
//
// Places: v2, a2, s2, vcc, exec, m0, scc, mode, model; v2[5] for one lane; global[8], shared[8], private[8].
// Values: a list with commas, lowest bits first, which runs on into the next registers or bytes. Each item is
//   - a number with a point, or inf, and then h, f or d, for an f16, f32 or f64; or
//   - a sum of integers, of `lane*N`, of `active` (EXEC before), and of the flat addresses `global`, `shared`
//     and `private`. It has 16 bits with an H at its end, and 64 with an L, a name or over 8 hex digits.
// The mode's three hex digits are: 2 for IEEE and 1 for clamping NaN to 0; the subnormals that are kept (1
// and 2 for f32's inputs and outputs, 4 and 8 for the others'); and the rounding (1 up, 2 down, 3 toward zero
// for f32, and 4, 8 and c for the others). It is 0x3f0 unless given.
#pragma once

#include <string>
#include <vector>

namespace ulpgate::emulator {

struct Row {
  std::string target;  // empty for both
  std::string code;
  std::string given;
  std::string expected;
};

Row parse_row(const std::string& line);
// Those in the folder `rows`.
std::vector<Row> written_rows();
// For the families of instructions that are too regular to write out.
std::vector<Row> generated_rows();

}  // namespace ulpgate::emulator
