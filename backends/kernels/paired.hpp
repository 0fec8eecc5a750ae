// Turns a function of pairs, such as h2exp, into two kernels: one gives it each input in the low lane, and
// the other in the high lane.
//
// Such a function can be right for equal lanes and still be wrong. It may swap them, copy one to the other,
// or apply the correction for a hard input to both. So the other lane is given other values. No one value
// would do: a stray correction of one ulp vanishes beside a result of another size, and a NaN that leaks
// shows only if there is a NaN. Each input is therefore tried beside three, which depend on that input alone.
#pragma once

#include <cstdint>
#include <type_traits>

#include "backends/kernels/pointwise.hpp"

namespace ulpgate::kernels {

// The low lane has the lower address, and is a pair's `x`.
enum class Lane : std::uint8_t { low, high };

template <class T>
using Encoding = std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>;

template <class To, class From>
ULPGATE_DEVICE To with_same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

template <class T>
inline constexpr std::uint32_t sign_bit_of = 1U << (8 * sizeof(T) - 1);
template <class T>
inline constexpr std::uint32_t infinity_of =
    sizeof(T) == 4 ? 0x7f800000 : (type_code<T> == ULPGATE_F16 ? 0x7c00 : 0x7f80);

// One of zero, the least subnormal, infinity and NaN, with either sign.
template <class T>
ULPGATE_DEVICE Encoding<T> special_value(std::uint32_t choice) {
  const std::uint32_t finite = choice & 1;
  const std::uint32_t not_finite = (choice & 1) != 0 ? sign_bit_of<T> - 1 : infinity_of<T>;
  return ((choice & 2) != 0 ? not_finite : finite) | ((choice & 4) != 0 ? sign_bit_of<T> : 0);
}

// All NaNs count as one result.
template <class T>
ULPGATE_DEVICE bool is_same_result(Encoding<T> a, Encoding<T> b) {
  constexpr std::uint32_t magnitude = sign_bit_of<T> - 1;
  return a == b || ((a & magnitude) > infinity_of<T> && (b & magnitude) > infinity_of<T>);
}

// What the other lane holds in each of the three trials. The first value is close to the input, the second
// is unrelated, and the third is special. The first two never equal the input, and each runs through all
// values as the input does.
template <class T>
ULPGATE_DEVICE Encoding<T> value_for_other_lane(Encoding<T> input, int trial) {
  const std::uint32_t scrambled = input * 0x9e3779b5U + 0x3c01;
  if (trial == 0) return input ^ 0x15U;
  return trial == 1 ? static_cast<Encoding<T>>(scrambled) : special_value<T>(scrambled >> 29);
}

// `Result` and `Argument` are the types of one lane.
template <class Operation, class Result, class Argument, class Function = decltype(Operation::apply)>
struct Paired;

template <class Operation, class Result, class Argument, class ResultPair, class... Pairs>
struct Paired<Operation, Result, Argument, ResultPair(Pairs...)> {
  template <class T>
  struct Lanes {
    Encoding<T> low;
    Encoding<T> high;
  };

  std::array<const void*, sizeof...(Pairs)> inputs;
  Encoding<Result>* output;
  std::int64_t count;
  // Not a constant, or the compiler would drop the other lane's work, and with it the instructions for pairs.
  Lane lane;

  ULPGATE_DEVICE Lanes<Argument> lanes_of(std::size_t argument, std::int64_t i, int trial) const {
    const auto input = static_cast<const Encoding<Argument>*>(inputs[argument])[i];
    const auto other = value_for_other_lane<Argument>(input, trial);
    return {lane == Lane::low ? input : other, lane == Lane::low ? other : input};
  }

  template <std::size_t... k>
  ULPGATE_DEVICE Encoding<Result> at(std::int64_t i, int trial,
                                     std::index_sequence<k...> /*arguments*/) const {
    const auto results =
        with_same_bits<Lanes<Result>>(Operation::apply(with_same_bits<Pairs>(lanes_of(k, i, trial))...));
    return lane == Lane::low ? results.low : results.high;
  }

  ULPGATE_DEVICE void operator()(std::int64_t group, int thread) const {
    const std::int64_t i = group * platform::group_size + thread;
    if (i >= count) return;
    constexpr std::index_sequence_for<Pairs...> arguments;
    const auto first = at(i, 0, arguments);
    const auto second = at(i, 1, arguments);
    const auto third = at(i, 2, arguments);
    // If the results differ, any of them may be the wrong one, and to pick one could hide it. The output is
    // then left unwritten, which no limit allows.
    if (is_same_result<Result>(first, second) && is_same_result<Result>(first, third)) output[i] = first;
  }

  template <class Pair>
  using ArgumentIn = Argument;

  template <Lane chosen>
  static ulpgate_status run(const ulpgate_call* call, ulpgate_message* message) {
    if (!Pointwise<Operation, Result(ArgumentIn<Pairs>...)>::accepts(*call))
      return abi::answer(message, ULPGATE_FAULT, "the views do not fit the kernel");
    Paired body{{}, static_cast<Encoding<Result>*>(call->outputs->data), call->outputs->shape[0], chosen};
    for (std::size_t k = 0; k < body.inputs.size(); ++k) body.inputs[k] = call->inputs[k].data;
    platform::launch((body.count + platform::group_size - 1) / platform::group_size, body);
    return platform::finish(message);
  }
};

}  // namespace ulpgate::kernels

// Rows for the cases ULPGATE_LIBRARY/operation/T/low and /high. The type of a pair of T must be named Tx2.
#define ULPGATE_PAIRED_ROWS(operation, Result, T, parameters, expression)      \
  struct operation##_##T##_pair {                                              \
    static ULPGATE_DEVICE Result##x2 apply parameters { return (expression); } \
  };                                                                           \
  const abi::KernelRegistration operation##_##T##_low_row(                     \
      ULPGATE_LIBRARY "/" #operation "/" #T "/low",                            \
      Paired<operation##_##T##_pair, Result, T>::run<Lane::low>);              \
  const abi::KernelRegistration operation##_##T##_high_row(                    \
      ULPGATE_LIBRARY "/" #operation "/" #T "/high",                           \
      Paired<operation##_##T##_pair, Result, T>::run<Lane::high>);
#define ULPGATE_PAIRED_UNARY(operation, T, expression) \
  ULPGATE_PAIRED_ROWS(operation, T, T, (T##x2 x), expression)
#define ULPGATE_PAIRED_BINARY(operation, T, expression) \
  ULPGATE_PAIRED_ROWS(operation, T, T, (T##x2 x, T##x2 y), expression)
