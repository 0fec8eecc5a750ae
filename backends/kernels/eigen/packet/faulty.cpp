// Packets of four f32 with planted faults, under the ids of real cases. For the tests, on the host, without
// Eigen.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include "backends/abi/module.hpp"
#include "backends/kernels/eigen/packet/protocol.hpp"

namespace ulpgate::packet {
namespace {

constexpr int lanes = 4;

float from_bits(std::uint32_t bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <void (*on_row)(const float*, float*, const Setting&)>
ulpgate_status rowwise(const ulpgate_call* call, ulpgate_message* /*message*/) {
  Setting setting;
  std::memcpy(&setting, abi::find_attribute(*call, setting_attribute)->values, sizeof setting);
  for (std::int64_t row = 0; row < call->outputs->shape[0]; ++row) {
    on_row(static_cast<const float*>(call->inputs->data) + row * call->inputs->strides[0],
           static_cast<float*>(call->outputs->data) + row * call->outputs->strides[0], setting);
  }
  return ULPGATE_OK;
}

template <float (*in_lane)(float, int)>
ulpgate_status lanewise(const ulpgate_call* call, ulpgate_message* /*message*/) {
  for (std::int64_t i = 0; i < call->outputs->shape[0]; ++i)
    static_cast<float*>(call->outputs->data)[i] =
        in_lane(static_cast<const float*>(call->inputs->data)[i], i % lanes);
  return ULPGATE_OK;
}

ulpgate_status traits(const ulpgate_call* call, ulpgate_message* /*message*/) {
  Traits told{1, lanes, lanes, lanes * sizeof(float), {}};
  const std::string_view flags = "HasFloor HasShift HasTan HasNovelty ";
  flags.copy(told.flags.data(), flags.size());
  std::memcpy(call->outputs->data, &told, sizeof told);
  return ULPGATE_OK;
}

void swapped_lanes(const float* in, float* out, const Setting& /*at*/) {
  std::reverse_copy(in, in + lanes, out);
  std::swap(out[1], out[2]);
}

void partial_mask(const float* in, float* out, const Setting& /*at*/) {
  for (int i = 0; i < lanes; ++i) out[i] = from_bits(in[i] < in[lanes + i] ? 0xffff0000 : 0);
}

void lost_payload(const float* in, float* out, const Setting& /*at*/) {
  for (int i = 0; i < lanes; ++i) out[i] = std::isnan(in[i]) ? std::copysign(NAN, in[i]) : in[i];
}

void one_too_many(const float* in, float* out, const Setting& at) {
  std::copy_n(in + at.offset, at.count == 3 ? 4 : at.count, out);
}

void one_too_few(const float* in, float* out, const Setting& /*at*/) { std::copy_n(in, lanes - 1, out); }

void gaps_filled(const float* in, float* out, const Setting& at) {
  for (int i = 0; i <= (lanes - 1) * at.stride; ++i) out[i] = in[i / at.stride];
}

void address_rounded_down(const float* in, float* out, const Setting& /*at*/) {
  std::copy_n(in - reinterpret_cast<std::uintptr_t>(in) / sizeof(float) % 2, lanes, out);
}

void in_double(const float* in, float* out, const Setting& /*at*/) {
  *out = static_cast<float>(static_cast<double>(in[0]) * in[1] * in[2] * in[3]);
}

void in_an_odd_order(const float* in, float* out, const Setting& /*at*/) {
  *out = ((in[3] + in[0]) + in[2]) + in[1];
}

float floor_without_zero_sign(float x, int lane) { return lane == 1 && x == 0 ? 0 : std::floor(x); }
float ceil_without_zero_sign(float x, int lane) { return lane == 2 && x == 0 ? 0 : std::ceil(x); }

const std::array<abi::Kernel, 14> table{{
    {"packet/eigen/traits/f32", traits},
    {"packet/eigen/coverage/f32", traits},
    {"packet/eigen/coverage/f64", traits},
    {"packet/eigen/preverse/f32", rowwise<swapped_lanes>},
    {"packet/eigen/pcmp_lt/f32", rowwise<partial_mask>},
    {"packet/eigen/pload/f32", rowwise<lost_payload>},
    {"packet/eigen/pstoreu_partial/f32", rowwise<one_too_many>},
    {"packet/eigen/pstore/f32", rowwise<one_too_few>},
    {"packet/eigen/pscatter/f32", rowwise<gaps_filled>},
    {"packet/eigen/ploadu/f32", rowwise<address_rounded_down>},
    {"packet/eigen/predux_mul/f32", rowwise<in_double>},
    {"packet/eigen/pfloor/f32", lanewise<floor_without_zero_sign>},
    {"packet/eigen/pceil/f32", lanewise<ceil_without_zero_sign>},
    // Sound.
    {"packet/eigen/predux/f32", rowwise<in_an_odd_order>},
}};

}  // namespace
}  // namespace ulpgate::packet
