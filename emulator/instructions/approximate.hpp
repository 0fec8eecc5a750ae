// The instructions whose bits AMD does not document, and which the emulator therefore only models.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "emulator/control.hpp"
#include "emulator/instruction.hpp"

namespace ulpgate::emulator {

constexpr std::array<std::string_view, 25> approximation_names{
    "v_cos_f16",  "v_cos_f32",       "v_cvt_pk_bf8_f32", "v_cvt_pk_fp8_f32", "v_exp_f16",
    "v_exp_f32",  "v_fma_mixhi_f16", "v_fma_mixlo_f16",  "v_log_f16",        "v_log_f32",
    "v_max3_f16", "v_med3_f16",      "v_min3_f16",       "v_rcp_f16",        "v_rcp_f32",
    "v_rcp_f64",  "v_rcp_iflag_f32", "v_rsq_f16",        "v_rsq_f32",        "v_rsq_f64",
    "v_sin_f16",  "v_sin_f32",       "v_sqrt_f16",       "v_sqrt_f32",       "v_sqrt_f64"};

// Its bit among a wave's `approximations`.
constexpr u32 approximation_bit(std::string_view name) {
  return 1U << (std::ranges::find(approximation_names, name) - approximation_names.begin());
}

// Gives an instruction its bit.
void note_approximation(Instruction& instruction);

// Where the documents can be read in two ways, half of the models take each.
constexpr bool takes_first_reading(Model model) { return model == Model::nearest || model == Model::down; }

}  // namespace ulpgate::emulator
