#include "harness/packet/bitwise.hpp"

#include <fmt/format.h>

#include "harness/packet/bit_arguments.hpp"
#include "harness/packet/bit_inputs.hpp"
#include "harness/packet/bit_result_builder.hpp"
#include "harness/runner.hpp"

namespace ulpgate::harness::packet {
namespace {

// Over all the shapes of a case. Moving a value takes the same path for all; computing one does not.
std::size_t sample_count(const BitRule& rule, Effort effort) {
  const std::size_t quick = rule.by_value || rule.operands > 1 ? 1024 : 256;
  return effort == Effort::quick ? quick : 8 * quick;
}

class Bitwise : public Procedure {
 public:
  Bitwise(const BitRule& rule, const Element& from, const Element& to, Packing packing)
      : rule_(rule), from_(from), to_(to), packing_(packing) {}

  void check_arguments(const Case& /*subject*/, const std::vector<std::string>& arguments) const override {
    // Only the backend knows the lanes; here it matters only whether there are several.
    static_cast<void>(
        BitArguments(rule_, {{.lanes = packing_ == Packing::single ? 1 : 2}, from_, to_}, arguments));
  }

  reports::CaseResult run(Runner& runner, const Case& subject, const Kernel& kernel,
                          const Request& request) const override {
    const Backend& backend = runner.backend();
    const Shape base{{.lanes = lanes_of(backend, to_, packing_)}, from_, to_, has_gpu_packets(backend)};
    std::vector<Shape> shapes = shapes_for(rule_, base);
    BitResultBuilder builder(rule_, request.budget);
    const auto judge = [&](const Shape& shape, const std::vector<PacketOperands>& rows) {
      const std::vector<RowOutcome> outcomes = call_on_rows(backend, kernel, rule_, shape, rows);
      for (std::size_t r = 0; r < rows.size(); ++r) builder.add(shape, rows[r], outcomes[r]);
    };

    if (request.arguments.empty()) {
      const Random random(request.seed, subject.inputs_id, Purpose::samples);
      const std::size_t samples = sample_count(rule_, request.effort) / shapes.size() + 1;
      for (std::size_t i = 0; i < shapes.size(); ++i)
        judge(shapes[i], rows_for(rule_, shapes[i], samples, random.for_item(i)));
      return builder.conclude(subject.id);
    }

    const BitArguments given(rule_, base, request.arguments);
    std::erase_if(shapes, [&](const Shape& shape) { return !given.fit(shape); });
    if (shapes.empty()) {
      return reports::without_figures(
          subject.id, reports::NotRunCause::fault,
          fmt::format("too many values, or a setting that is not tried, for {} lanes", base.lanes));
    }
    for (const Shape& shape : shapes) judge(shape, {given.row(shape)});
    return builder.conclude(subject.id);
  }

 private:
  BitRule rule_;
  Element from_;
  Element to_;
  Packing packing_;
};

}  // namespace

std::shared_ptr<const Procedure> bitwise(const BitRule& rule, const Element& from, const Element& to,
                                         Packing packing) {
  return std::make_shared<Bitwise>(rule, from, to, packing);
}

}  // namespace ulpgate::harness::packet
