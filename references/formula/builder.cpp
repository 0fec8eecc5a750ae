#include "references/formula/builder.hpp"

#include <gmp.h>

#include <cstdlib>
#include <cstring>

namespace ulpgate::references::formula {

int Builder::add(Node node) {
  const auto [place, is_new] = places_.try_emplace(
      {node.operation, node.operands, bit_cast<Bits>(node.value), node.text}, tree.nodes.size());
  if (is_new) tree.nodes.push_back(std::move(node));
  return place->second;
}

int Builder::number(const std::string& digits, int base, long exponent) {
  mpq_t fraction;
  mpq_init(fraction);
  mpz_set_str(mpq_numref(fraction), digits.c_str(), base == 2 ? 16 : 10);
  mpz_ui_pow_ui(mpq_denref(fraction), base, std::labs(exponent));
  if (exponent > 0) {
    mpz_mul(mpq_numref(fraction), mpq_numref(fraction), mpq_denref(fraction));
    mpz_set_ui(mpq_denref(fraction), 1);
  }
  mpq_canonicalize(fraction);
  std::string text(mpz_sizeinbase(mpq_numref(fraction), 10) + mpz_sizeinbase(mpq_denref(fraction), 10) + 3,
                   0);
  text.resize(std::strlen(mpq_get_str(text.data(), 10, fraction)));
  mpq_clear(fraction);
  return add({Operation::number, {}, 0, text});
}

int Builder::with_sign(bool negative, int operand) {
  if (is_integer(operand, 0)) return add({Operation::stated, {}, negative ? -0.0 : 0.0});
  if (!negative) return operand;
  const Node node = (*this)[operand];
  if (node.operation == Operation::stated) return add({Operation::stated, {}, -node.value});
  if (node.operation != Operation::number) return apply(Operation::negate, {operand});
  return add({Operation::number, {}, 0, node.text[0] == '-' ? node.text.substr(1) : "-" + node.text});
}

int Builder::sign_bit(int operand) {
  const Node node = (*this)[operand];
  if (node.operation == Operation::stated) return integer(is_negative(node.value) ? 1 : 0);
  if (node.operation == Operation::negate) return choice(sign_bit(node.operands[0]), integer(0), integer(1));
  if (node.operation == Operation::abs) return apply(Operation::less, {operand, integer(0)});
  return apply(Operation::sign_bit, {operand});
}

std::optional<int> Builder::whole_power(int base, int exponent) {
  constexpr int largest = 64;
  int count = 1;
  while (count <= largest && !is_integer(exponent, count) && !is_integer(exponent, -count)) ++count;
  if (count > largest) return std::nullopt;
  std::optional<int> power;
  // The reciprocal comes first, where a zero still has its sign.
  const bool is_inverse = (*this)[exponent].text[0] == '-';
  for (int square = is_inverse ? apply(Operation::divide, {integer(1), base}) : base; count != 0;
       count /= 2) {
    if (count % 2 == 1) power = power ? apply(Operation::multiply, {*power, square}) : square;
    if (count > 1) square = apply(Operation::multiply, {square, square});
  }
  return power;
}

bool Builder::is_integer(int node, int value) const {
  return (*this)[node].operation == Operation::number && (*this)[node].text == std::to_string(value);
}

std::optional<int> Builder::argument_of(int node, const char* function) const {
  const Node& call = (*this)[node];
  if (call.operation != Operation::call || call.text != function) return std::nullopt;
  return call.operands.front();
}

}  // namespace ulpgate::references::formula
