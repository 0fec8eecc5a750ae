#include "harness/sweep/screen.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "numbers/names.hpp"
#include "references/formula/compiler.hpp"
#include "references/formula/formula.hpp"
#include "references/values.hpp"
#include "screens/protocol.hpp"

namespace ulpgate::harness {
namespace {

// A screen does not tell apart the values beyond `huge`, or those below `tiny`, so neither does the audit.
double saturated(double value) {
  if (value == 0 || !is_finite(value)) return value;
  const double size = std::clamp(magnitude(value), screen::tiny, screen::huge);
  return value < 0 ? -size : size;
}

// The truth in the form that an enclosure is defined to hold (screens/enclosure.hpp).
double rounded_to_odd(const Exact& exact) {
  if (!is_ordinary(exact)) return exact.head;
  const auto head = bit_cast<double>(bit_cast<Bits>(exact.head) | (exact.tail != 0 ? 1 : 0));
  return scaled(head, std::clamp(exact.exponent, -1000, 1000));
}

bool encloses(double one, double other, const Exact& exact) {
  if (one == -inf && other == inf) return true;  // the screen left it to the reference
  const double truth = saturated(rounded_to_odd(exact));
  if (is_nan(truth) || is_nan(one) || is_nan(other)) return is_nan(truth) && is_nan(one);
  return saturated(std::min(one, other)) <= truth && truth <= saturated(std::max(one, other));
}

// A function with no screen of its own can be called in a formula. Its edges are then for the reference.
std::optional<screen::Program> program_for(const Case& subject) {
  const references::Function& function = *subject.function;
  const Type argument = subject.signature.arguments[0];
  if (function.formula != nullptr) return references::formula::compile(function.name, argument);
  if (function.gives_narrow_values())
    return references::formula::compile_conversion(function, subject.rounding);
  std::optional<screen::Program> program = references::formula::compile(
      fmt::format("{}({})", function.name, function.arity == 1 ? "x" : "x, y"), argument);
  if (program) program->edges_are_known = true;
  return program;
}

// A formula's reference may not know on which side of a short number it lies, where the screen does.
bool encloses_either_side(double one, double other, const Case& subject, const Point& point) {
  const references::Formula* formula = subject.function->formula;
  if (formula == nullptr) return false;
  const references::Statement statement =
      formula->at(references::question_at(subject.signature, point, subject.rounding));
  return encloses(one, other, statement.lowest) || encloses(one, other, statement.highest);
}

std::string_view screened_name(const references::Function& function) {
  return function.same_as.empty() ? function.name : function.same_as;
}

std::string_view screened_name(Type type) { return is_narrow(type) ? "narrow" : name_of(type); }

std::string shape_of(const Signature& signature) {
  std::vector<std::string_view> types;
  types.reserve(signature.arity);
  for (int i = 0; i < signature.arity; ++i) types.push_back(name_of(signature.arguments[i]));
  std::string shape = fmt::format("{}", fmt::join(types, ","));
  if (signature.arguments[0] != signature.result)
    shape += fmt::format(">{}", screened_name(signature.result));
  return shape;
}

}  // namespace

std::vector<ulpgate_attribute> Screen::attributes(std::vector<ulpgate_attribute> others) const {
  if (program) others.push_back({screen::program_attribute, ULPGATE_U8, sizeof *program, program.get()});
  return others;
}

std::string own_screen_of(const Case& subject) {
  return fmt::format("screen/{}/{}", screened_name(*subject.function), shape_of(subject.signature));
}

std::optional<Screen> find_screen(const Backend& backend, const Case& subject) {
  const Signature& signature = subject.signature;
  const std::string shape = shape_of(signature);
  const Kernel* prepare = backend.find("prepare/" + shape);
  const Kernel* screen_outputs = backend.find(own_screen_of(subject));
  const Kernel* enclose = backend.find(fmt::format("enclose/{}/{}", screened_name(*subject.function), shape));
  if (prepare == nullptr || subject.screening == Screening::none) return std::nullopt;
  // A screen knows only one right answer.
  if (subject.function->also_accepts != nullptr) return std::nullopt;
  if (screen_outputs != nullptr && enclose != nullptr) return Screen{*prepare, *screen_outputs, *enclose};
  if (subject.screening != Screening::any) return std::nullopt;

  screen_outputs = backend.find(fmt::format("screen/formula/{}", screened_name(signature.result)));
  enclose = backend.find("enclose/formula");
  const std::optional<screen::Program> program = program_for(subject);
  if (screen_outputs == nullptr || enclose == nullptr || !program) return std::nullopt;
  return Screen{*prepare, *screen_outputs, *enclose, std::make_shared<screen::Program>(*program)};
}

void audit(const Backend& backend, const Screen& screen, const Case& subject,
           std::span<const JudgedOutput> inputs) {
  for (const std::size_t chunk = backend.chunk_length(); inputs.size() > chunk;
       inputs = inputs.subspan(chunk))
    audit(backend, screen, subject, inputs.first(chunk));
  if (inputs.empty()) return;
  std::vector<std::uint32_t> indices;
  indices.reserve(inputs.size());
  for (const JudgedOutput& input : inputs)
    indices.push_back(static_cast<std::uint32_t>(index_of(subject.signature, input.point)));
  // A screen that writes nothing must not seem to have said something true.
  std::vector<double> ends(2 * inputs.size(), -screen::tiny);
  const std::size_t ends_size = std::span(ends).size_bytes();
  const std::size_t indices_size = std::span(indices).size_bytes();
  const Buffer buffer = backend.allocate(ends_size + indices_size);
  backend.upload(buffer.get(), ends.data(), ends_size);
  backend.upload(buffer.get() + ends_size, indices.data(), indices_size);
  screen.enclose({{vector_view(buffer.get() + ends_size, ULPGATE_U32, indices.size())}},
                 {{vector_view(buffer.get(), ULPGATE_F64, ends.size())}}, screen.attributes());
  backend.download(ends.data(), buffer.get(), ends_size);

  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::optional<Exact>& truth = inputs[i].truth;
    const double one = ends[2 * i];
    const double other = ends[2 * i + 1];
    if (screen.program && one == inf && other == -inf) {
      if (truth)
        throw FailedAudit(fmt::format("it leaves out {}, which has a value",
                                      point_text(subject.signature, inputs[i].point)));
      continue;
    }
    if (!truth) continue;
    const bool wrong_zero = one == 0 && is_negative(one) != is_negative(truth->head) &&
                            subject.function->conventions.open_zero == OpenZero::never;
    if (!wrong_zero &&
        (encloses(one, other, *truth) || encloses_either_side(one, other, subject, inputs[i].point)))
      continue;
    throw FailedAudit(fmt::format("at {} it gives {} to {}, but the truth is {}",
                                  point_text(subject.signature, inputs[i].point), hex_text(one),
                                  hex_text(other), hex_text(rounded_to_odd(*truth))));
  }
}

std::string point_text(const Signature& signature, const Point& point) {
  std::vector<std::string> texts;
  texts.reserve(signature.arity);
  for (int i = 0; i < signature.arity; ++i) texts.push_back(argument_text(signature.arguments[i], point[i]));
  return fmt::format("({})", fmt::join(texts, ", "));
}

}  // namespace ulpgate::harness
