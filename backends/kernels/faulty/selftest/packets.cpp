// Packets of four f32, under the ids of Eigen's cases but without Eigen.
#include <cstdint>
#include <cstring>
#include <string_view>

#include "backends/kernels/eigen/packet/protocol.hpp"
#include "backends/kernels/faulty/selftest/planted.hpp"
#include "numbers/portable.hpp"

namespace ulpgate::kernels {
namespace {

using packet::Setting;
using packet::Traits;
// As bits, so that no move can change a NaN.
using Lane = std::uint32_t;

constexpr int lanes = 4;
constexpr int packet_bytes = lanes * sizeof(Lane);
constexpr Lane sign_bit = 0x80000000;

ULPGATE_DEVICE float value_of(Lane bits) { return bit_cast<float>(bits); }

template <class Primitive>
struct PlantedRowwise {
  const Lane* input;
  Lane* output;
  std::int64_t input_pitch;
  std::int64_t output_pitch;
  Setting setting;

  ULPGATE_DEVICE void operator()(std::int64_t row) const {
    Primitive::apply(input + row * input_pitch, output + row * output_pitch, setting);
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    PlantedRowwise work{static_cast<const Lane*>(call->inputs->data),
                        static_cast<Lane*>(call->outputs->data),
                        call->inputs->strides[0],
                        call->outputs->strides[0],
                        {}};
    std::memcpy(&work.setting, abi::find_attribute(*call, packet::setting_attribute)->values,
                sizeof(Setting));
    return for_each_item(call->outputs->shape[0], work, message);
  }
};

template <bool swapped>
struct Reverse {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& /*at*/) {
    for (int i = 0; i < lanes; ++i) out[i] = in[swapped && (i == 1 || i == 2) ? i : lanes - 1 - i];
  }
};

template <Lane truth>
struct Less {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& /*at*/) {
    for (int i = 0; i < lanes; ++i) out[i] = value_of(in[i]) < value_of(in[lanes + i]) ? truth : 0;
  }
};

template <int count = lanes>
struct Copy {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& /*at*/) {
    for (int i = 0; i < count; ++i) out[i] = in[i];
  }
};

struct CopyWithoutPayload {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& /*at*/) {
    for (int i = 0; i < lanes; ++i)
      out[i] = is_nan(value_of(in[i])) ? (in[i] & sign_bit) | 0x7fc00000 : in[i];
  }
};

struct CopyFromEvenAddress {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& at) {
    Copy<>::apply(in - reinterpret_cast<std::uintptr_t>(in) / sizeof(Lane) % 2, out, at);
  }
};

template <int for_three>
struct PartialStore {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& at) {
    for (int i = 0; i < (at.count == 3 ? for_three : at.count); ++i) out[i] = in[at.offset + i];
  }
};

template <bool fills_gaps>
struct Scatter {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& at) {
    for (int i = 0; i <= (lanes - 1) * at.stride; i += fills_gaps ? 1 : at.stride) out[i] = in[i / at.stride];
  }
};

template <class Accumulator>
struct ProductOfLanes {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& /*at*/) {
    Accumulator product = value_of(in[0]);
    for (int i = 1; i < lanes; ++i) product *= value_of(in[i]);
    *out = bit_cast<Lane>(static_cast<float>(product));
  }
};

template <int... order>
struct SumOfLanes {
  static ULPGATE_DEVICE void apply(const Lane* in, Lane* out, const Setting& /*at*/) {
    *out = bit_cast<Lane>((... + value_of(in[order])));
  }
};

// Floor for a direction of -1, and ceil for 1. One lane may turn -0 into +0.
template <int direction, int faulty_lane = -1>
struct ToInteger {
  const Lane* input;
  Lane* output;

  ULPGATE_DEVICE void operator()(std::int64_t i) const {
    const float x = value_of(input[i]);
    float whole = magnitude(x) < 0x1p23 ? static_cast<float>(static_cast<std::int32_t>(x)) : x;
    if (direction < 0 ? whole > x : whole < x) whole += direction;
    output[i] = x == 0 && i % lanes == faulty_lane ? 0 : bit_cast<Lane>(whole) | (input[i] & sign_bit);
  }

  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    const ToInteger work{static_cast<const Lane*>(call->inputs->data),
                         static_cast<Lane*>(call->outputs->data)};
    return for_each_item(call->outputs->shape[0], work, message);
  }
};

struct TraitsWriter {
  Traits traits;
  Traits* output;

  ULPGATE_DEVICE void operator()(std::int64_t /*item*/) const { *output = traits; }
};

ulpgate_status tell(int size, std::string_view flags, const ulpgate_call* call, ulpgate_message* message) {
  TraitsWriter work{{1, size, size, packet_bytes, {}}, static_cast<Traits*>(call->outputs->data)};
  flags.copy(work.traits.flags.data(), flags.size());
  return for_each_item(1, work, message);
}

template <int size>
ulpgate_status tell_size(const ulpgate_call* call, ulpgate_message* message) {
  return tell(size, "", call, message);
}

// HasFloor has a case here, and HasShift is listed as an UntestedFlag.
template <bool untested>
ulpgate_status tell_flags(const ulpgate_call* call, ulpgate_message* message) {
  return tell(lanes, untested ? "HasFloor HasShift HasTan HasNovelty " : "HasFloor HasShift ", call, message);
}

const Twins table[]{
    {"packet/eigen/traits/f32", tell_size<lanes>, {}},
    {"packet/eigen/coverage/f32", tell_flags<false>, {{"untested_flags", tell_flags<true>}}},
    {"packet/eigen/coverage/f64", tell_size<lanes / 2>, {{"wrong_size", tell_size<lanes>}}},
    {"packet/eigen/preverse/f32",
     PlantedRowwise<Reverse<false>>::run,
     {{"swapped_lanes", PlantedRowwise<Reverse<true>>::run}}},
    {"packet/eigen/pcmp_lt/f32",
     PlantedRowwise<Less<0xffffffff>>::run,
     {{"partial_mask", PlantedRowwise<Less<0xffff0000>>::run}}},
    {"packet/eigen/pload/f32",
     PlantedRowwise<Copy<>>::run,
     {{"lost_payload", PlantedRowwise<CopyWithoutPayload>::run}}},
    {"packet/eigen/ploadu/f32",
     PlantedRowwise<Copy<>>::run,
     {{"address_rounded", PlantedRowwise<CopyFromEvenAddress>::run}}},
    {"packet/eigen/pstore/f32",
     PlantedRowwise<Copy<>>::run,
     {{"short_store", PlantedRowwise<Copy<lanes - 1>>::run}}},
    {"packet/eigen/pstoreu_partial/f32",
     PlantedRowwise<PartialStore<3>>::run,
     {{"long_store", PlantedRowwise<PartialStore<4>>::run}}},
    {"packet/eigen/pscatter/f32",
     PlantedRowwise<Scatter<false>>::run,
     {{"gaps_filled", PlantedRowwise<Scatter<true>>::run}}},
    {"packet/eigen/predux_mul/f32",
     PlantedRowwise<ProductOfLanes<float>>::run,
     {{"wide_product", PlantedRowwise<ProductOfLanes<double>>::run}}},
    // Only a GPU's packets promise an order.
    {"packet/eigen/predux/f32",
     PlantedRowwise<SumOfLanes<0, 1, 2, 3>>::run,
     {{"odd_order", PlantedRowwise<SumOfLanes<3, 0, 2, 1>>::run}}},
    {"packet/eigen/pfloor/f32", ToInteger<-1>::run, {{"one_lane_loses_sign", ToInteger<-1, 1>::run}}},
    {"packet/eigen/pceil/f32", ToInteger<1>::run, {{"one_lane_loses_sign", ToInteger<1, 2>::run}}},
};

}  // namespace
}  // namespace ulpgate::kernels
