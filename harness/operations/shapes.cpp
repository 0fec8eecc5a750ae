#include "harness/operations/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "text/matching.hpp"

namespace ulpgate::harness::operations {
namespace {

constexpr std::int64_t largest_extent = std::int64_t{1} << 36;

Extents parse_extents(const std::string& text) {
  if (text == "*") return {};
  std::vector<std::int64_t> numbers;
  for (const std::string& part : split(text, ':')) {
    const std::uint64_t number = whole_number("an extent", part);
    if (number == 0 || number > largest_extent) throw BadInput("an extent is from 1 to 2^36");
    numbers.push_back(static_cast<std::int64_t>(number));
  }
  if (numbers.size() == 1) numbers.push_back(numbers[0]);
  if (numbers.size() == 2) numbers.push_back(1);
  if (numbers.size() != 3 || numbers[0] > numbers[1])
    throw BadInput("an extent is N, *, LOW:HIGH or LOW:HIGH:STEP, with the lower end first");
  return {numbers[0], numbers[1], numbers[2]};
}

// The least extent of the pattern that is as large, or else its largest.
Shape fitted_to(const ShapePattern& pattern, Shape shape) {
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const auto [low, high, step] = pattern[i];
    shape[i] = low + std::min((std::max(shape[i], low) - low + step - 1) / step, (high - low) / step) * step;
  }
  return shape;
}

// A kernel that names none supports the one pattern that every shape fits.
std::vector<ShapePattern> supported_patterns(const Operation& operation, const ShapeChoice& choice) {
  if (choice.patterns.empty()) return {ShapePattern(operation.extents.size())};
  return choice.patterns;
}

// In a double, since a product of a user's extents may overflow.
double largest_array(const Operation& operation, const Shape& shape) {
  std::vector<OperandForm> forms = operation.operands;
  forms.push_back({"", operation.output_axes});
  double largest = 0;
  for (const OperandForm& form : forms) {
    double elements = 1;
    for (const std::int64_t extent : operation.shape_of(form.axes, shape))
      elements *= static_cast<double>(extent);
    largest = std::max(largest, elements);
  }
  return largest;
}

// One place along the first axis must be small enough to hold several of.
bool can_be_tried(const Operation& operation, const Shape& shape) {
  Shape few_places = shape;
  few_places[0] = std::min<std::int64_t>(shape[0], 8);
  return fits_the_host(operation, few_places) && largest_array(operation, shape) <= largest_extent;
}

std::vector<Shape> shapes_of_rows(bool few, Effort effort, Random& random) {
  std::vector<Shape> shapes{{3, 1},    {5, 4},    {67, 31},   {4, 64},
                            {9, 129},  {4, 768},  {5, 1001},  {1, 1536},
                            {8, 4096}, {3, 5000}, {2, 70001}, {5, random.between(1025, 4095)}};
  if (few) return shapes;
  const auto add = [&](std::int64_t width) { shapes.push_back({random.between(2, 5), width}); };
  for (std::int64_t width = 2; width <= 20; ++width) add(width);
  for (std::int64_t power = 32; power <= 8192; power *= 2) {
    for (const std::int64_t width : {power - 1, power, power + 1, power * 3 / 2}) add(width);
  }
  for (int i = 0; i < 100; ++i) add(random.between(21, i < 30 ? 512 : 4096));
  // More rows than a grid's second axis holds; and a vocabulary's width.
  shapes.insert(shapes.end(), {{66001, 3}, {1031, 40}, {2, 50257}, {2, 131073}});
  if (effort == Effort::quick) return shapes;
  for (std::int64_t width = 21; width <= 4096; ++width) shapes.push_back({2 + width % 2, width});
  for (int i = 0; i < 40; ++i) add(random.between(4097, 65536));
  shapes.insert(shapes.end(), {{2, (1 << 20) + 3}, {1025, 1024}});
  return shapes;
}

// On either side of a tile's size, or anywhere.
std::int64_t awkward_extent(std::int64_t most, Random& random) {
  if (random.coin()) return random.between(1, most);
  const std::int64_t tile = std::int64_t{1} << random.between(1, std::bit_width<std::uint64_t>(most) - 1);
  return tile + random.between(-1, 1);
}

std::vector<Shape> shapes_of_matmul(bool few, Effort effort, Random& random) {
  std::vector<Shape> shapes{{1, 1, 1},      {3, 7, 5},       {16, 16, 16}, {64, 64, 64},  {33, 1001, 17},
                            {129, 65, 257}, {128, 256, 128}, {5, 4099, 3}, {1, 512, 300}, {8, 32768, 8}};
  if (few) return shapes;
  for (int i = 0; i < (effort == Effort::quick ? 40 : 400); ++i)
    shapes.push_back({awkward_extent(130, random), awkward_extent(300, random), awkward_extent(130, random)});
  shapes.insert(shapes.end(), {{300, 512, 1}, {260, 130, 264}, {16, 8192, 16}});
  if (effort == Effort::full)
    shapes.insert(shapes.end(), {{1025, 520, 1027}, {512, 2048, 512}, {16, 262144, 16}});
  return shapes;
}

std::vector<Shape> shapes_of_attention(bool few, Effort effort, Random& random) {
  std::vector<Shape> shapes{{1, 1, 1, 64},    {1, 2, 5, 16},   {2, 3, 33, 64}, {1, 2, 64, 32},
                            {2, 1, 129, 128}, {1, 2, 200, 80}, {1, 1, 515, 64}};
  if (effort == Effort::full) shapes.push_back({1, 1, 4096, 64});
  if (few) return shapes;
  for (int i = 0; i < (effort == Effort::quick ? 24 : 160); ++i) {
    shapes.push_back({random.between(1, 2), random.between(1, 2), awkward_extent(260, random),
                      std::int64_t{16} << random.between(0, 2)});
  }
  shapes.insert(shapes.end(), {{1, 1, 2, 32}, {1, 1, 256, 64}, {1, 1, 1025, 32}});
  if (effort == Effort::full) shapes.push_back({1, 1, 2051, 128});
  return shapes;
}

}  // namespace

ShapeChoice parse_shapes(const Operation& operation, const std::string& text) {
  ShapeChoice choice;
  if (text.empty()) return choice;
  for (const std::string& item : split(text, ',')) {
    choice.few = choice.few || item == "few";
    if (item == "few") continue;
    try {
      const std::vector<std::string> parts = split(item, 'x');
      if (parts.size() != operation.extents.size()) {
        throw BadInput(fmt::format("{} has the {} extents {}", operation.name, operation.extents.size(),
                                   fmt::join(operation.extent_names(), ", ")));
      }
      ShapePattern& pattern = choice.patterns.emplace_back();
      for (const std::string& part : parts) pattern.push_back(parse_extents(part));
      if (!can_be_tried(operation, fitted_to(pattern, Shape(pattern.size(), 1)))) {
        throw BadInput(
            "it is too large: an array may have 2^36 elements, and 2^26 if the first extent is cut to 8");
      }
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("the shape '{}': {}", item, error.what()));
    }
  }
  return choice;
}

std::vector<Shape> shapes_to_try(const Operation& operation, const ShapeChoice& choice, Effort effort,
                                 Random& random) {
  const std::vector<Shape> usual =
      operation.kind == Kind::matmul      ? shapes_of_matmul(choice.few, effort, random)
      : operation.kind == Kind::attention ? shapes_of_attention(choice.few, effort, random)
                                          : shapes_of_rows(choice.few, effort, random);
  std::set<std::pair<std::int64_t, Shape>> by_work;
  std::int64_t usual_work = 0;
  std::int64_t most_usual_work = 0;
  for (const Shape& shape : usual) {
    usual_work += work_of(operation, shape);
    most_usual_work = std::max(most_usual_work, work_of(operation, shape));
    if (choice.patterns.empty()) by_work.emplace(work_of(operation, shape), shape);
  }
  for (const ShapePattern& pattern : choice.patterns) {
    std::set<Shape> fitted;
    for (const Shape& shape : usual) fitted.insert(fitted_to(pattern, shape));
    // A pattern with one large extent makes the shapes costly. Those far costlier than both the usual ones
    // and the pattern's least are left out, and an even selection stands for the rest.
    const std::int64_t least = work_of(operation, fitted_to(pattern, Shape(pattern.size(), 1)));
    const std::int64_t most = std::max(2 * most_usual_work, 8 * least);
    std::erase_if(fitted, [&](const Shape& shape) {
      return !can_be_tried(operation, shape) || work_of(operation, shape) > most;
    });
    if (fitted.empty()) fitted.insert(fitted_to(pattern, Shape(pattern.size(), 1)));
    std::int64_t work = 0;
    for (const Shape& shape : fitted) work += work_of(operation, shape);
    const std::int64_t stride = 1 + work / (4 * usual_work + 8 * least);
    for (std::int64_t place = 0; const Shape& shape : fitted) {
      if (place++ % stride == 0) by_work.emplace(work_of(operation, shape), shape);
    }
  }
  std::vector<Shape> shapes;
  shapes.reserve(by_work.size());
  for (const auto& [work, shape] : by_work) shapes.push_back(shape);
  return shapes;
}

std::optional<Shape> tall_shape(const Operation& operation, const ShapeChoice& choice,
                                std::span<const Shape> chosen) {
  constexpr std::int64_t most_work = 1 << 28;
  const Shape usual = operation.kind == Kind::matmul      ? Shape{4507, 16, 16}
                      : operation.kind == Kind::attention ? Shape{67, 40, 5, 16}
                                                          : Shape{4507, 64};
  const std::int64_t tallest = std::ranges::max(chosen, {}, [](const Shape& shape) { return shape[0]; })[0];
  for (const ShapePattern& pattern : supported_patterns(operation, choice)) {
    // Large extents that the pattern fixes leave room for fewer rows.
    for (Shape wanted = usual; wanted[0] > tallest; wanted[0] /= 2) {
      const Shape shape = fitted_to(pattern, wanted);
      Shape judged = shape;
      judged[0] = 1;
      if (shape[0] > tallest && fits_the_host(operation, shape) && work_of(operation, shape) <= most_work &&
          work_of(operation, judged) <= most_work / 64)
        return shape;
    }
  }
  return std::nullopt;
}

std::optional<Shape> shape_past_32_bits(const Operation& operation, const ShapeChoice& choice) {
  for (const ShapePattern& pattern : supported_patterns(operation, choice)) {
    Shape shape = fitted_to(pattern, operation.kind == Kind::matmul      ? Shape{1, 4096, 16}
                                     : operation.kind == Kind::attention ? Shape{1, 8, 256, 64}
                                                                         : Shape{1, 4096});
    shape[0] = 1;
    const std::int64_t needed =
        (std::int64_t{1} << 32) / elements_in(operation.shape_of(operation.operands[0].axes, shape)) + 2;
    shape[0] = needed;
    shape = fitted_to(pattern, shape);
    if (shape[0] >= needed && can_be_tried(operation, shape)) return shape;
  }
  return std::nullopt;
}

std::int64_t work_of(const Operation& operation, const Shape& shape) {
  const auto arrays = static_cast<std::int64_t>(largest_array(operation, shape));
  if (!operation.multiplies_matrices()) return arrays;
  double products = 1;
  for (const std::int64_t extent : shape) products *= static_cast<double>(extent);
  if (operation.kind == Kind::attention)
    products *= static_cast<double>(shape[2]) * (2 + 32.0 / static_cast<double>(shape[3]));
  return 2 * arrays + static_cast<std::int64_t>(std::min(products / 32, 0x1p48));
}

bool fits_the_host(const Operation& operation, const Shape& shape) {
  return largest_array(operation, shape) <= most_elements_held;
}

}  // namespace ulpgate::harness::operations
