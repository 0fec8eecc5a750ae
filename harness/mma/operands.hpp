// The operands of one call of a tensor-core instruction: d = a b + c, with one instruction for each output.
#pragma once

#include <vector>

#include "harness/tensor/data.hpp"

namespace ulpgate::harness::mma {

struct Operands {
  static constexpr std::int64_t rows = 256;
  static constexpr std::int64_t columns = 1024;

  const char* kind;  // of data, in words
  std::int64_t terms;
  std::vector<Bits> a;   // encodings, [rows, terms]
  std::vector<Bits> b;   // [columns, terms]
  std::vector<float> c;  // [rows, columns]
};

// The calls take the kinds of data in turn.
constexpr int kinds_of_data = 10;

// Type::f32 stands for TF32. All the values are finite.
Operands operands_of_call(Type factors, std::int64_t call, tensor::Noise noise);

}  // namespace ulpgate::harness::mma
