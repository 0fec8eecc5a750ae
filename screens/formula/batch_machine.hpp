// Runs a formula's Program over a batch on the host, one step at a time for all its inputs.
//
// Each step waits for the one before, so a processor that takes four inputs through the whole program is
// mostly idle. Here it has the same step of other inputs to work on meanwhile, and decodes each step once.
// The arithmetic is that of machine.hpp, and so are the answers, bit for bit. Whatever is unusual, such as an
// infinity, or a branch that only some inputs take, is left to `run_form`.
#pragma once

#include "screens/evaluate.hpp"
#include "screens/formula/common_way.hpp"

namespace ulpgate::screen::formula {

// A batch is so many vectors of Lanes, and a VectorSet has a bit for each.
constexpr int vector_count = platform::batch_size / Lanes::count;
using VectorSet = std::uint32_t;
constexpr VectorSet all_vectors = ~VectorSet{0};
static_assert(vector_count == 32);

template <class Action>
ULPGATE_DEVICE void for_each_vector(VectorSet vectors, const Action& action) {
  for (; vectors != 0; vectors &= vectors - 1) action(__builtin_ctz(vectors));
}

// One lane of x, in all the lanes.
ULPGATE_DEVICE Number lane_of(const Number& x, int lane) {
  return {x.head.values()[lane], x.low.values()[lane], x.high.values()[lane]};
}

ULPGATE_DEVICE void set_lane(Lanes& lanes, int lane, Lanes from) {
  auto values = lanes.values();
  values[lane] = first_lane(from);
  lanes = values;
}

// For lanes that take different branches within a step, as those of x / 3 do where only some are exact.
template <class Operation>
ULPGATE_DEVICE_COLD Number computed_lane_by_lane(const Operation& operation, const Number& a,
                                                 const Number& b) {
  Lanes::diverged = false;
  Number all = exactly(0);
  for (int lane = 0; lane < Lanes::count; ++lane) {
    const Number one = operation(lane_of(a, lane), lane_of(b, lane));
    set_lane(all.head, lane, one.head);
    set_lane(all.low, lane, one.low);
    set_lane(all.high, lane, one.high);
  }
  return all;
}

// The registers for some vectors of a batch. A vector that cannot go on with the others is dropped.
class BatchValues {
 public:
  BatchValues(const Program& program, const Batch<double>& x, const Batch<double>& y, VectorSet vectors)
      : program_(program), running_(vectors) {
    Lanes::diverged = false;
    for_each_vector(vectors, [&](int vector) {
      registers_[0][vector].set(exactly(Lanes::load(&x[vector * Lanes::count])));
      registers_[1][vector].set(exactly(Lanes::load(&y[vector * Lanes::count])));
    });
  }

  // The vectors that were dropped for a value that is not known. `run_form` would give up on them too.
  VectorSet undecided() const { return undecided_; }

  bool compute(Instruction instruction) {
    const Step step = instruction.step;
    switch (step) {
      case Step::add:
        return compute_each(instruction, [](Operand a, Operand b) { return inlined_sum(a, b); });
      case Step::multiply:
      case Step::multiply_damped:
        return compute_each(instruction, [](Operand a, Operand b) { return inlined_product(a, b); });
      case Step::convert: {
        const Conversion& conversion = program_.conversions[instruction.second - register_count];
        return compute_each(instruction, [&](Operand a, Operand /*b*/) { return converted(conversion, a); });
      }
      default:
        return compute_each(instruction, [&](Operand a, Operand b) { return computed(step, a, b); });
    }
  }

  // The first vector that can tell decides the way.
  std::optional<bool> holds(int place) {
    const Source conditions = source_at(place, constants_[0]);
    std::optional<bool> way;
    for_each_vector(running_, [&](int vector) {
      const std::optional<bool> own = truth_of(conditions[vector]);
      if (drop_if_diverged(vector)) return;
      if (!way) way = own;
      if (!own || own != way) drop(vector);
    });
    return way;
  }

  // Calls keep(vector, answer) for the vectors that have come to `ending`, and returns those.
  template <class Keep>
  VectorSet conclude(int start, Instruction ending, const Keep& keep) {
    if (ending.step != Step::result && ending.step != Step::stated_result) return 0;
    const Source results = source_at(ending.first, constants_[0]);
    const auto answer_at = [&](const Number& result) {
      return concluded(program_, start,
                       ending.step == Step::result ? answer_for(result)
                                                   : ProgramAnswer{exact(result.head), AnswerKind::stated});
    };
    for_each_vector(running_, [&](int vector) {
      ProgramAnswer answer = answer_at(results[vector]);
      if (Lanes::diverged) {
        // The first lane has its own answer, since a comparison follows that lane.
        Lanes::diverged = false;
        for (int lane = 1; lane < Lanes::count; ++lane) {
          const ProgramAnswer one = answer_at(lane_of(results[vector], lane));
          if (one.kind != answer.kind) return drop(vector);
          set_lane(answer.enclosure.one, lane, one.enclosure.one);
          set_lane(answer.enclosure.other, lane, one.enclosure.other);
        }
      }
      if (answer.kind == AnswerKind::undecided) return drop_as_undecided(vector);
      keep(vector, answer);
    });
    return running_;
  }

 private:
  // An operand of every vector. They share a constant.
  struct Source {
    const Register* first;
    int stride;

    const Number& operator[](int vector) const { return first[std::ptrdiff_t{vector} * stride].number; }
  };

  Source source_at(int place, Register& room_for_constant) const {
    if (place < register_count) return {registers_[place], 1};
    room_for_constant.set(constant_at(program_, place));
    return {&room_for_constant, 0};
  }

  template <class Operation>
  bool compute_each(Instruction instruction, const Operation& operation) {
    const Source firsts = source_at(instruction.first, constants_[0]);
    const Source seconds = source_at(instruction.second, constants_[1]);
    for_each_vector(running_, [&](int vector) {
      const Number& a = firsts[vector];
      const Number& b = seconds[vector];
      if (is_at_edge(instruction.step, a, b)) {
        Lanes::diverged = false;
        return drop(vector);
      }
      if (drop_if_diverged(vector)) return;
      const Number value = operation(a, b);
      Register& target = registers_[instruction.to][vector];
      target.set(Lanes::diverged ? computed_lane_by_lane(operation, a, b) : copy_of(value));
      const bool is_value_known = is_known(target.number);
      if (!drop_if_diverged(vector) && !is_value_known) drop_as_undecided(vector);
    });
    return running_ != 0;
  }

  void drop(int vector) { running_ &= ~(VectorSet{1} << vector); }

  void drop_as_undecided(int vector) {
    drop(vector);
    undecided_ |= VectorSet{1} << vector;
  }

  bool drop_if_diverged(int vector) {
    if (__builtin_expect(!Lanes::diverged, true)) return false;
    Lanes::diverged = false;
    drop(vector);
    return true;
  }

  const Program& program_;
  VectorSet running_;
  VectorSet undecided_ = 0;
  Register constants_[2];
  Register registers_[register_count][vector_count];
};

// Calls keep(vector, answer) for the vectors at which the formula has a value, as far as they can be run
// together. Returns the other vectors.
template <class Keep>
VectorSet run_batch(const Program& program, const Batch<double>& x, const Batch<double>& y,
                    const Keep& keep) {
  VectorSet unanswered = all_vectors;
  VectorSet wanted = all_vectors;
  for (int start = 0;; start = program.restated_start) {
    BatchValues values(program, x, y, wanted);
    if (const std::optional<Instruction> ending = follow_common_way(program, start, values))
      unanswered &= ~values.conclude(start, *ending, keep);
    wanted = values.undecided();
    if (wanted == 0 || start == program.restated_start) return unanswered;
  }
}

}  // namespace ulpgate::screen::formula
