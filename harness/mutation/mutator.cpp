#include "harness/mutation/mutator.hpp"

#include <cmath>
#include <vector>

#include "harness/mutation/past_limit.hpp"

namespace ulpgate::harness {
namespace {

// The output of a mutation that needs to know nothing of the input.
Bits mutated(Mutation mutation, const HostArray& array, Bits bits, bool only_ordinary) {
  if (array.is_boolean()) return mutation == Mutation::zero ? 0 : bits ^ 1;
  const std::optional<Format> format = array.format();
  if (!format) {
    if (mutation == Mutation::zero) return 0;
    const Bits all_ones = ~Bits{0} >> (64 - array.width());
    if (mutation == Mutation::negated) return -bits & all_ones;
    return mutation == Mutation::past_limit ? bits ^ 1 : bits - bits / 5;
  }
  const Bits size = format->unsigned_part(bits);
  const bool is_ordinary = size >= format->min_normal() && size < format->infinity();
  if (only_ordinary && !is_ordinary) return bits;
  if (mutation == Mutation::zero) return 0;
  if (mutation == Mutation::negated) return bits ^ format->sign_bit();
  if (mutation == Mutation::past_limit) return is_ordinary ? bits + 1 : bits ^ 1;
  return round_to(*format, is_ordinary ? 0.8 * decode(*format, bits) : 0.25);
}

}  // namespace

class Mutator::Arguments {
 public:
  Arguments(const Backend& backend, std::span<const ulpgate_view> inputs) {
    for (const ulpgate_view& input : inputs) arrays_.emplace_back(backend, input);
  }

  // A broadcast gives the same inputs several times over.
  Point of_output(std::size_t i) const {
    Point point{};
    for (std::size_t argument = 0; argument < arrays_.size(); ++argument)
      point.at(argument) = arrays_[argument].get(i % arrays_[argument].size());
    return point;
  }

 private:
  std::vector<HostArray> arrays_;
};

Kernel Mutator::kernel() {
  return Kernel([this](const KernelCall& call) {
    const auto& [inputs, outputs, attributes, input_memory, own_output] = call;
    // A complex function has half as many arrays as arguments, and is mutated as a tensor is.
    std::optional<Arguments> arguments;
    if (only_ordinary_ && subject_.function != nullptr && std::ssize(inputs) == subject_.signature.arity)
      arguments.emplace(backend_, inputs);
    const HostArray before(backend_, outputs[0]);
    ulpgate_view results = outputs[0];
    const OwnOutput own = sound_(inputs, outputs, attributes);
    if (own) results.data = own.get();
    HostArray output(backend_, results);
    spoil(output, before, arguments);
    output.write_to(outputs[0].data);
  });
}

// For a function, the seed chooses among the binades from 1/4 to 4, where nearly all have ordinary values.
// Otherwise it is the binade of the first ordinary output.
bool Mutator::is_in_the_binade(double value) {
  if (value == 0 || !is_finite(value)) return !only_ordinary_;
  const int binade = std::ilogb(value);
  if (only_ordinary_ && subject_.function != nullptr)
    return binade == 1 - static_cast<int>((request_.seed + 1) % 4);
  if (!binade_of_outputs_) binade_of_outputs_ = binade;
  return binade == binade_of_outputs_;
}

void Mutator::spoil(HostArray& output, const HostArray& before, const std::optional<Arguments>& arguments) {
  const Mutation mutation = request_.mutation;
  const std::optional<Format> format = output.format();
  int changed = 0;
  for (std::size_t i = 0; i < output.size(); ++i) {
    const Bits sound = output.get(i);
    // What the kernel did not write is a guard, or a gap between elements.
    if (sound == before.get(i)) continue;
    Bits bits = mutated(mutation, output, sound, only_ordinary_);
    if (bits == sound) continue;
    if (mutation == Mutation::one_binade) {
      const double value = arguments ? decode(subject_.signature.arguments[0], arguments->of_output(i)[0])
                           : format  ? decode(*format, sound)
                                     : static_cast<double>(sound);
      if (!is_in_the_binade(value)) continue;
    }
    if (mutation == Mutation::past_limit && arguments) {
      if (changed == outputs_past_limit) break;
      bits = just_past_limit(subject_, request_.budget, arguments->of_output(i)).value_or(sound);
    }
    changed += bits == sound ? 0 : 1;
    output.set(i, bits);
  }
  spoiled_ += changed;
}

}  // namespace ulpgate::harness
