// Whole kernels, whose descriptors LLVM's assembler writes.
#include "emulator/launch.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "emulator/fault.hpp"
#include "emulator/instructions/approximate.hpp"
#include "tests/emulator/llvm_programs.hpp"

namespace ulpgate::emulator {
namespace {

// A kernel with one argument, an array of words that starts as zeros. The hidden arguments follow it.
class TestKernel {
 public:
  TestKernel(std::string_view target, const std::string& settings, const std::string& text)
      : code_(assemble(target,
                       {"kernel:;.amdhsa_kernel kernel;.amdhsa_next_free_vgpr 16;.amdhsa_next_free_sgpr 32;"
                        ".amdhsa_accum_offset 16;.amdhsa_user_sgpr_kernarg_segment_ptr 1;" +
                        settings + ";.end_amdhsa_kernel;" + text})[0]),
        program_(std::string(target)) {
    // A linker would fill in the entry.
    reinterpret_cast<KernelDescriptor*>(code_.data())->entry_offset = sizeof(KernelDescriptor);
    program_.add_function(std::span(code_).subspan(sizeof(KernelDescriptor)));
  }

  std::vector<u32> run(Launch launch, std::size_t words) {
    const Kernel kernel{&program_,
                        reinterpret_cast<const KernelDescriptor*>(code_.data()),
                        {{"global_buffer", 0, 8},
                         {"hidden_block_count_y", 8, 4},
                         {"hidden_group_size_x", 12, 2},
                         {"hidden_group_size_z", 14, 2},
                         {"hidden_dynamic_lds_size", 16, 4}},
                        20,
                        1024};
    Memory memory;
    auto* array = reinterpret_cast<u32*>(memory.allocate(4 * words));
    std::fill_n(array, words, 0);
    void* const argument = static_cast<void*>(&array);
    launch.arguments = &argument;
    approximations_ = run_kernel(kernel, launch, *memory.blocks());
    return {array, array + words};
  }

  std::string fault_of(const Launch& launch) {
    try {
      run(launch, 4);
    } catch (const Fault& fault) {
      return fault.what();
    }
    return "";
  }

  u32 approximations() const { return approximations_; }

 private:
  Code code_;
  Program program_;
  u32 approximations_ = 0;
};

Launch launch_of(Extent groups, Extent threads) { return {.groups = groups, .threads = threads}; }

// Each thread adds 1 to the word that its six coordinates name, as the digits of an octal number.
TEST(EmulatorLaunch, RunsEachThreadOfAGridOnce) {
  const std::string settings =
      ".amdhsa_system_sgpr_workgroup_id_y 1;.amdhsa_system_sgpr_workgroup_id_z "
      "1;.amdhsa_system_vgpr_workitem_id 2";
  const std::string text =
      "s_load_dwordx2 s[0:1], s[0:1], 0; s_lshl3_add_u32 s3, s4, s3; s_lshl3_add_u32 s2, s3, s2;"
      "v_bfe_u32 v1, v0, 20, 10; v_lshl_add_u32 v2, s2, 3, v1; v_bfe_u32 v1, v0, 10, 10; v_lshl_add_u32 v2, "
      "v2, 3, v1;"
      "v_bfe_u32 v1, v0, 0, 10; v_lshl_add_u32 v2, v2, 3, v1; v_lshlrev_b32 v2, 2, v2; v_mov_b32 v1, 1;"
      "global_atomic_add v2, v1, s[0:1]";
  // A group has a whole wave and 41 threads more.
  constexpr std::array<u32, 6> sizes{5, 7, 3, 4, 2, 3};
  std::vector<u32> expected(1 << 18, 1);
  for (u32 index = 0; index < expected.size(); ++index) {
    for (u32 axis = 0; axis < sizes.size(); ++axis) {
      if ((index >> 3 * axis & 7) >= sizes[axis]) expected[index] = 0;
    }
  }
  for (const std::string_view target : targets)
    EXPECT_TRUE(TestKernel(target, settings, text).run(launch_of({4, 2, 3}, {5, 7, 3}), expected.size()) ==
                expected);
}

// The last wave ends at once. The others reverse their numbers through shared memory, and the third is slow.
TEST(EmulatorLaunch, ABarrierWaitsForTheWavesThatHaveNotEnded) {
  const std::string text =
      "s_load_dwordx2 s[0:1], s[0:1], 0; v_readfirstlane_b32 s3, v0; s_cmp_eq_u32 s3, 192; s_cbranch_scc1 2f;"
      "s_lshl_b32 s3, s3, 9; 1:; s_sub_u32 s3, s3, 1; s_cbranch_scc0 1b;"
      "v_lshlrev_b32 v1, 2, v0; v_add_u32 v2, s2, v0; ds_write_b32 v1, v2; s_barrier;"
      "v_sub_u32 v3, 764, v1; ds_read_b32 v2, v3; s_mul_i32 s2, s2, 768; v_add_u32 v1, s2, v1;"
      "global_store_dword v1, v2, s[0:1]; 2:";
  std::vector<u32> expected;
  for (u32 index = 0; index < 3 * 192; ++index) expected.push_back(index / 192 + 191 - index % 192);
  TestKernel kernel(targets[0], ".amdhsa_group_segment_fixed_size 256", text);
  Launch launch = launch_of({3}, {256});
  EXPECT_NE(kernel.fault_of(launch).find("of shared memory"), std::string::npos);
  launch.more_shared_bytes = 512;
  EXPECT_EQ(kernel.run(launch, expected.size()), expected);
}

TEST(EmulatorLaunch, StartsWithTheRegistersAndTheModeThatTheDescriptorAsksFor) {
  const std::string settings =
      ".amdhsa_user_sgpr_private_segment_buffer 1;.amdhsa_user_sgpr_dispatch_ptr "
      "1;.amdhsa_user_sgpr_queue_ptr 1;"
      ".amdhsa_user_sgpr_private_segment_size 1;.amdhsa_private_segment_fixed_size 32;"
      ".amdhsa_system_sgpr_private_segment_wavefront_offset 1;.amdhsa_float_round_mode_32 1;"
      ".amdhsa_float_round_mode_16_64 2;.amdhsa_float_denorm_mode_32 1;.amdhsa_float_denorm_mode_16_64 "
      "2;.amdhsa_ieee_mode 0";
  std::string text =
      "s_load_dwordx2 s[14:15], s[8:9], 0; s_load_dwordx4 s[16:19], s[4:5], 4; s_load_dwordx2 s[20:21], "
      "s[8:9], 8;"
      "s_load_dword s22, s[8:9], 16; s_getreg_b32 s23, hwreg(HW_REG_MODE); s_mov_b32 s24, s10;"
      "s_load_dword s25, s[6:7], 64; s_mov_b64 s[26:27], src_shared_base; s_sub_u32 s25, s25, s27;"
      "s_add_u32 s0, s0, s12; v_mov_b32 v1, 77; buffer_store_dword v1, off, s[0:3], 0 offset:28;"
      "buffer_load_dword v2, off, s[0:3], 0 offset:28; v_readfirstlane_b32 s26, v2; s_mov_b32 s27, exec_lo; "
      "v_mov_b32 v0, 0";
  for (int k = 0; k < 12; ++k) {
    text += ";v_mov_b32 v1, s" + std::to_string(16 + k) +
            ";global_store_dword v0, v1, s[14:15] offset:" + std::to_string(4 * k);
  }
  Launch launch = launch_of({5, 6, 1}, {2, 3, 4});
  launch.more_shared_bytes = 40;
  const std::vector<u32> expected{0x30002, 4, 10, 18, 6, 0x40002, 40, 0x199, 32, 0, 77, 0xffffff};
  EXPECT_EQ(TestKernel("gfx90a", settings, text).run(launch, expected.size()), expected);
}

TEST(EmulatorLaunch, ReportsApproximationsAndFaults) {
  TestKernel approximate(targets[1], "",
                         "v_rcp_iflag_f32 v1, v0; v_exp_f16 v1, v0; s_mov_b64 exec, 0; v_log_f32 v1, v0");
  approximate.run(launch_of({70}, {65}), 4);
  EXPECT_EQ(approximate.approximations(),
            approximation_bit("v_rcp_iflag_f32") | approximation_bit("v_exp_f16"));

  // These two count as modelled only for some arguments, such as the second of each.
  for (const auto& [text, name] :
       {std::pair("v_mov_b32 v1, 240.0; v_cvt_pk_fp8_f32 v1, v1, v1", ""),
        std::pair("v_mov_b32 v1, 241.0; v_cvt_pk_fp8_f32 v1, v1, v1", "v_cvt_pk_fp8_f32"),
        std::pair("v_mov_b32 v1, 0x3f801000; v_fma_mixhi_f16 v1, 0, 0, v1", ""),
        std::pair("v_mov_b32 v1, 0x3f801000; v_fma_mixhi_f16 v1, 1, 1.0, v1 op_sel_hi:[1,1,0]",
                  "v_fma_mixhi_f16")}) {
    TestKernel kernel(targets[1], ".amdhsa_float_denorm_mode_32 3", text);
    kernel.run(launch_of({1}, {1}), 4);
    EXPECT_EQ(kernel.approximations(), *name == 0 ? 0 : approximation_bit(name)) << text;
  }

  Launch launch = launch_of({2}, {128});
  launch.most_instructions = 100'000;
  for (const auto& [text, words] :
       {std::pair("1:; s_branch 1b", "seems endless"),
        std::pair("1:; s_barrier; s_sleep 1; s_branch 1b", "seems endless"),
        std::pair("s_load_dwordx2 s[0:1], s[0:1], 0; global_store_byte v0, v0, s[0:1]", "a stray address")})
    EXPECT_NE(TestKernel(targets[1], "", text).fault_of(launch).find(words), std::string::npos) << text;
}

}  // namespace
}  // namespace ulpgate::emulator
