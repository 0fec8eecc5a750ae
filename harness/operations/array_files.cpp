#include "harness/operations/array_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <map>

#include "harness/build/cache.hpp"
#include "harness/operations/shapes.hpp"
#include "harness/outputs/npy.hpp"
#include "reports/output_file.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness::operations {
namespace {

Array read_array(const std::string& path, Type type) {
  const NpyArray file = read_npy_array(path, type, most_elements_held);
  Array array{{file.shape.begin(), file.shape.end()}, {}};
  array.values.reserve(file.elements.size());
  for (const Bits element : file.elements)
    array.values.push_back(format_of(type).is_nan(element) ? not_a_number : decode(type, element));
  return array;
}

// Gives an array the rank that its operand has, where that changes nothing of its meaning.
void fit_rank(Array& array, std::string_view axes) {
  const auto count = std::ssize(array.values);
  if (axes == "rn" && !array.shape.empty()) array.shape = {count / array.width(), array.width()};
  if (axes.size() == 1 && !array.shape.empty() && array.width() == count) array.shape = {count};
  if (array.shape.size() < 2 && axes.find('1') != std::string_view::npos)
    array.shape = axes[0] == '1' ? Shape{1, count} : Shape{count, 1};
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

// `first_shape` is that of the first operand, as its file has it.
Operands read_operands(const Problem& problem, std::span<const std::string> paths, Shape& first_shape) {
  const std::vector<OperandForm> forms = problem.operands();
  std::map<char, std::int64_t> extents{{'1', 1}};
  Operands operands;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    Array& array = operands.emplace_back(read_array(paths[i], problem.types[i]));
    const Shape given = array.shape;
    if (i == 0) first_shape = given;
    std::string axes(forms[i].axes);
    fit_rank(array, axes);
    // Without a mask, the keys need not be as many as the queries.
    if (problem.kind() == Kind::attention && i != 0 && !problem.causal) axes[2] = 's';
    std::vector<std::string> wanted;
    for (const char letter : axes) {
      const std::size_t place = problem.operation->extents.find(letter);
      wanted.emplace_back(extents.contains(letter) ? std::to_string(extents[letter])
                          : letter == 's'          ? "keys"
                                                   : std::string(problem.operation->extent_names()[place]));
    }
    bool fits = array.shape.size() == axes.size();
    for (std::size_t axis = 0; fits && axis < axes.size(); ++axis)
      fits = extents.try_emplace(axes[axis], array.shape[axis]).first->second == array.shape[axis];
    if (!fits) {
      throw BadInput(
          fmt::format("{}: its shape is [{}], and {}'s operand {} must be [{}]{}", paths[i],
                      fmt::join(given, ", "), problem.operation->name, forms[i].name, fmt::join(wanted, ", "),
                      problem.causal && i != 0 ? "; a causal mask needs as many keys as queries" : ""));
    }
  }
  return operands;
}

}  // namespace

std::pair<Operands, Array> read_call(const Problem& problem, std::span<const std::string> paths) {
  Shape wanted;
  Operands operands = read_operands(problem, paths, wanted);
  const Shape in_rows = problem.output_shape(operands);
  wanted.back() = in_rows.size() == 1 ? 1 : in_rows.back();
  Array output = read_array(paths.back(), problem.result);
  if (const Shape given = without_ones(output.shape);
      given == without_ones(wanted) || given == without_ones(in_rows))
    return {std::move(operands), std::move(output)};
  if (in_rows.size() == 1) wanted.pop_back();
  throw BadInput(fmt::format("{}: its shape is [{}], and the result must be [{}]", paths.back(),
                             fmt::join(output.shape, ", "), fmt::join(wanted, ", ")));
}

std::filesystem::path save_call(const Problem& problem, const Operands& operands,
                                std::span<const double> output) {
  std::map<std::string, std::string> files;
  Bits digest = 0;
  const auto add = [&](std::string_view name, Type type, const Shape& shape, std::span<const double> values) {
    std::vector<Bits> elements;
    elements.reserve(values.size());
    for (const double value : values) elements.push_back(round_to(format_of(type), value));
    const std::string& bytes = files[std::string(name) + ".npy"] =
        npy_bytes(type, elements, {shape.begin(), shape.end()});
    digest = XXH3_64bits_withSeed(bytes.data(), bytes.size(), digest);
  };
  for (std::size_t i = 0; const OperandForm& form : problem.operands()) {
    add(form.name, problem.types[i], operands[i].shape, operands[i].values);
    ++i;
  }
  add("got", problem.result, problem.output_shape(operands), output);
  const std::filesystem::path folder = std::filesystem::absolute(usual_cache()) / "failures" /
                                       fmt::format("{}-{:08x}", problem.operation->name, digest >> 32);
  std::error_code ignored;  // writing a file then says what is wrong
  std::filesystem::create_directories(folder, ignored);
  for (const auto& [name, bytes] : files) reports::OutputFile(folder / name).replace_with(bytes);
  return folder;
}

Operands read_saved_operands(const Problem& problem, const std::filesystem::path& folder) {
  std::vector<std::string> paths;
  for (const OperandForm& form : problem.operands())
    paths.push_back(folder / (std::string(form.name) + ".npy"));
  Shape first_shape;
  return read_operands(problem, paths, first_shape);
}

}  // namespace ulpgate::harness::operations
