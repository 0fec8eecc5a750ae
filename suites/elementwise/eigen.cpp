// Eigen's tensor expressions, its forms of evaluation, and its fills.
#include <fmt/format.h>

#include <limits>
#include <numeric>

#include "harness/procedures/fill.hpp"
#include "harness/procedures/lengths.hpp"
#include "suites/rows.hpp"

namespace ulpgate::suites {
namespace {

using harness::Case;

Case variant_of(const Case& base, std::string_view variant) {
  Case other = base;
  other.id = other.kernel = fmt::format("{}/{}", base.id, variant);
  other.whole_packets = false;
  other.other_path = base.id;
  return other;
}

// Another way to evaluate the same expression, on arrays of every length.
void add_form(std::vector<Case>& cases, const Row& row, std::string_view form,
              const harness::Placement& placement = {}) {
  std::vector<Case> bases;
  add_cases(bases, "elementwise/eigen", {row});
  for (const Case& base : bases)
    cases.emplace_back(variant_of(base, form)).procedure = std::make_shared<harness::Lengths>(placement);
}

void add_fills(std::vector<Case>& cases) {
  const auto add = [&](std::string_view name, std::shared_ptr<const harness::Procedure> procedure) {
    cases.push_back({.id = fmt::format("elementwise/eigen/{}", name),
                     .signature = {.arity = 0},
                     .procedure = std::move(procedure)});
  };
  const auto constant = [](harness::FillElement element, std::vector<std::size_t> lengths) {
    return std::make_shared<harness::ConstantFill>(element, std::move(lengths));
  };
  constexpr harness::FillElement i8{ULPGATE_I8, 1};
  constexpr harness::FillElement f32{ULPGATE_F32, 4};
  std::vector<std::size_t> lengths(160);
  std::iota(lengths.begin(), lengths.end(), 1);
  lengths.push_back(72 * 53 * 97);
  add("constant/i8", constant(i8, lengths));
  add("constant/f32", constant(f32, lengths));
  add("constant/c64", constant({ULPGATE_C64, 8}, lengths));
  add("constant/c128", constant({ULPGATE_C128, 16}, lengths));
  add("constant/i8/largest_index16", constant(i8, {std::numeric_limits<std::int16_t>::max()}));
  add("constant/f32/largest_index16", constant(f32, {std::numeric_limits<std::int16_t>::max()}));
  add("constant/i8/largest_index32", constant(i8, {std::numeric_limits<std::int32_t>::max()}));
  add("constant/i8/past_index32", constant(i8, {(std::size_t{1} << 31) + 99}));
  add("random/i8", std::make_shared<harness::RandomFill>(i8));
  add("random/f32", std::make_shared<harness::RandomFill>(f32));
}

}  // namespace

void add_eigen_cases(std::vector<Case>& cases, std::string_view prefix, const std::vector<Row>& rows) {
  std::vector<Case> bases;
  add_cases(bases, prefix, rows);
  for (Case& base : bases) {
    base.whole_packets = true;
    base.search = harness::Searching::brief;  // there are hundreds of them
    Case lengths = variant_of(base, "lengths");
    lengths.kernel = base.kernel;
    lengths.procedure = std::make_shared<harness::Lengths>();
    cases.insert(cases.end(), {base, variant_of(base, "scalar"), lengths});
  }
}

void add_eigen_elementwise(std::vector<Case>& cases) {
  const Row exp{"exp", all_widths, {-104, 90}};
  const Row abs{"abs", all_widths};
  const Row add{"add", all_widths};
  add_eigen_cases(cases, "elementwise/eigen",
                  {
                      abs,
                      {"sqrt", all_widths, {0, 16}},
                      {"rsqrt", all_widths, {0, 16}},
                      exp,
                      {"expm1", all_widths, {-40, 40}},
                      {"log", all_widths, {0, 4}},
                      {"log1p", all_widths, {-1, 3}},
                      {"sin", all_widths},
                      {"cos", all_widths},
                      {"tanh", all_widths, {-10, 10}},
                      {"sigmoid", all_widths, {-104, 24}},
                      {"pow", all_widths, {-4, 28}},
                      {"isnan", all_widths},
                      add,
                      {"sub", all_widths},
                      {"mul", all_widths},
                      {"div", all_widths},
                      {"add_product", all_widths},
                      {"sum_times_first", all_widths},
                      {"triple", all_widths},
                      {"square", all_widths},
                  });
  add_form(cases, exp, "in_place");
  add_form(cases, add, "via_cast");
  add_form(cases, abs, "forced_eval");
  add_form(cases, abs, "broadcast", {.repeats = 3});
  add_form(cases, add, "index32");
  add_form(cases, add, "unaligned", {.misalignment = 1});
  add_fills(cases);
}

}  // namespace ulpgate::suites
