// The kernels of the three tensor suites. A fault here can be planted in any of them, and so can another
// order of summation, which is no fault.
#include <algorithm>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "backends/kernels/faulty/selftest/fold.hpp"
#include "backends/kernels/faulty/selftest/planted.hpp"
#include "backends/kernels/views.hpp"

namespace ulpgate::kernels {
namespace {

using Axes = std::vector<std::int64_t>;

// One thread folds all the terms of an output, and must not take long over it.
constexpr std::int64_t most_terms = platform::group_size == 1 ? 1 << 24 : 1 << 17;

void plant_in_arithmetic(PlantedFold& fold) {
  static Bits calls = 0;
  if (is_planted("reversed")) fold.order = SummationOrder::reversed;
  // In pairs, ten million terms of f32 stay exact.
  if (is_planted("pairwise") || is_planted("dropped_term")) fold.order = SummationOrder::pairwise;
  if (is_planted("shuffled")) fold.order = SummationOrder::shuffled;
  if (is_planted("bf16_blocks")) fold.order = SummationOrder::bf16_blocks;
  if (is_planted("bf16_sums")) fold.accumulator = format_of(Type::bf16);
  if (is_planted("tf32")) fold.input_format = {11, 8, TopBinade::infinity_and_nans};
  if (is_planted("truncating")) fold.rounding = Rounding::toward_zero;
  if (is_planted("lost_nan") && fold.combine == PlantedCombine::max_or_nan)
    fold.combine = PlantedCombine::max_of_numbers;
  fold.starts_from_zero = is_planted("max_from_zero");
  fold.loses_infinity = is_planted("lost_infinity");
  fold.shuffle = scramble(++calls);
}

void plant_in_terms(const ulpgate_call& call, PlantedFold& fold) {
  const auto drop = [&](std::int64_t first, std::int64_t count) {
    fold.first_dropped = first;
    fold.dropped = count;
  };
  if (is_planted("dropped_term")) drop(fold.terms.count / 3, 1);
  if (is_planted("dropped_tile")) drop(1000, 32);
  if (is_planted("dropped_tail")) drop(fold.terms.count / 32 * 32, 32);
  fold.doubles_last_term = is_planted("doubled_term");
  if (is_planted("reads_past_the_end")) fold.stray_read = element_count(*call.inputs);
}

void plant_in_outputs(PlantedFold& fold) {
  PlantedLoop& down = fold.outputs.each[0];
  PlantedLoop& across = fold.outputs.each[1];
  if (is_planted("last_row")) fold.first_unwritten_row = down.extent - 1;
  if (is_planted("last_tile")) {
    fold.first_unwritten_row = (down.extent - 1) / 16 * 16;
    fold.first_unwritten_column = (across.extent - 1) / 16 * 16;
  }
  if (is_planted("swapped_axes") && down.extent == across.extent)
    std::swap(down.step.output, across.step.output);
  if (is_planted("past_the_end")) fold.stray_write = fold.outputs.count;
#if ULPGATE_PLATFORM_HOST
  // Wrong only when a call on data that are not integers is repeated.
  if (is_planted("stale") && fold.outputs.count != 0) {
    static double earlier = 0;
    const double first = fold.value_of(0);
    if (std::exchange(earlier, first) == first && magnitude(first) < 0x1p52 &&
        first != static_cast<double>(static_cast<std::int64_t>(first)))
      fold.excess = 1e6;
  }
#endif
}

PlantedFold fold_for(const ulpgate_call& call) {
  PlantedFold fold;
  fold.format = fold.input_format = fold.accumulator = format_of(static_cast<Type>(call.outputs->type));
  fold.left = call.inputs[0].data;
  fold.right = call.input_count == 2 ? call.inputs[1].data : nullptr;
  fold.output = call.outputs->data;
  return fold;
}

ulpgate_status run_fold(const ulpgate_call& call, PlantedFold fold, ulpgate_message* message) {
  if (fold.terms.count > most_terms)
    return abi::answer(message, ULPGATE_UNSUPPORTED, "too many terms for a plain loop");
  for (int axis = 0; axis < fold.outputs.depth; ++axis)
    fold.outputs.each[axis].step.output = call.outputs->strides[axis];
  plant_in_arithmetic(fold);
  plant_in_terms(call, fold);
  plant_in_outputs(fold);
  return for_each_item(fold.outputs.count, fold, message);
}

// An operand's axes that are not summed over become axes of the output.
void add_free_axes(const ulpgate_view& view, const Axes& summed, std::int64_t Place::* side,
                   PlantedFold& fold) {
  for (int axis = 0; axis < view.rank; ++axis) {
    if (std::find(summed.begin(), summed.end(), axis) != summed.end()) continue;
    Place step;
    step.*side = view.strides[axis];
    fold.outputs.add(view.shape[axis], step);
  }
}

template <PlantedCombine combine, bool in_f32 = false>
ulpgate_status reduce(const ulpgate_call* call, ulpgate_message* message) {
  const ulpgate_view& x = *call->inputs;
  const Axes axes = call->outputs->rank == 0 ? Axes{0, 1} : integers(*call, "axes");
  PlantedFold fold = fold_for(*call);
  fold.combine = combine;
  if (in_f32) fold.accumulator = format_of(Type::f32);
  for (const std::int64_t axis : axes) fold.terms.add(x.shape[axis], {x.strides[axis]});
  add_free_axes(x, axes, &Place::left, fold);
  return run_fold(*call, fold, message);
}

ulpgate_status contract(const ulpgate_call* call, ulpgate_message* message) {
  ulpgate_view left = call->inputs[0];
  const ulpgate_view& right = call->inputs[1];
  if (is_planted("transposed_operand") && left.shape[0] == left.shape[1])
    std::swap(left.strides[0], left.strides[1]);
  const Axes pairs = integers(*call, "axes");
  Axes left_axes;
  Axes right_axes;
  PlantedFold fold = fold_for(*call);
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    left_axes.push_back(pairs[i]);
    right_axes.push_back(pairs[i + 1]);
    fold.terms.add(left.shape[pairs[i]], {left.strides[pairs[i]], right.strides[pairs[i + 1]]});
  }
  add_free_axes(left, left_axes, &Place::left, fold);
  add_free_axes(right, right_axes, &Place::right, fold);
  return run_fold(*call, fold, message);
}

ulpgate_status convolve(const ulpgate_call* call, ulpgate_message* message) {
  const ulpgate_view& image = call->inputs[0];
  const ulpgate_view& filter = call->inputs[1];
  const Axes axes = integers(*call, "axes");
  const bool flipped = is_planted("flipped_filter");
  PlantedFold fold = fold_for(*call);
  for (int axis = 0; axis < image.rank; ++axis)
    fold.outputs.add(call->outputs->shape[axis], {image.strides[axis]});
  for (std::size_t i = 0; i < axes.size(); ++i) {
    fold.terms.add(filter.shape[i],
                   {image.strides[axes[i]], flipped ? -filter.strides[i] : filter.strides[i]});
    if (flipped) fold.start.right += (filter.shape[i] - 1) * filter.strides[i];
  }
  return run_fold(*call, fold, message);
}

ulpgate_status convolve_images(const ulpgate_call* call, ulpgate_message* message) {
  const ulpgate_view& images = call->inputs[0];
  const ulpgate_view& filters = call->inputs[1];
  const Axes padding = is_planted("padding_at_one_end") ? Axes{0, 0} : integers(*call, "padding");
  const Axes dilation = is_planted("dilation_ignored") ? Axes{1, 1} : integers(*call, "dilation");
  const Axes stride = integers(*call, "stride");
  const auto moved = [&](std::int64_t down, std::int64_t across, std::int64_t in_filter) {
    return Place{down * images.strides[2] + across * images.strides[3], in_filter, 0, down, across};
  };
  const std::int64_t* shape = call->outputs->shape;
  PlantedFold fold = fold_for(*call);
  fold.rows = images.shape[2];
  fold.columns = images.shape[3];
  fold.start = moved(-padding[0], -padding[1], 0);
  fold.outputs.add(shape[0], {images.strides[0]});
  fold.outputs.add(shape[1], {0, filters.strides[0]});
  fold.outputs.add(shape[2], moved(stride[0], 0, 0));
  fold.outputs.add(shape[3], moved(0, stride[1], 0));
  fold.terms.add(filters.shape[1], {images.strides[1], filters.strides[1]});
  fold.terms.add(filters.shape[2], moved(dilation[0], 0, filters.strides[2]));
  fold.terms.add(filters.shape[3], moved(0, dilation[1], filters.strides[3]));
  return run_fold(*call, fold, message);
}

struct PlantedKernels {
  std::deque<std::string> names;

  PlantedKernels() {
    for (const std::string type : {"f16", "bf16", "f32", "f64"}) {
      add("reduction/eigen/sum/" + type, reduce<PlantedCombine::sum>);
      add("reduction/eigen/mean/" + type, reduce<PlantedCombine::mean>);
      add("reduction/eigen/product/" + type, reduce<PlantedCombine::product>);
      add("reduction/eigen/max_nan/" + type, reduce<PlantedCombine::max_or_nan>);
      for (const char* form : {"/col", "/row", "/col/6x50x3x31", "/row/6x50x3x31"})
        add("contraction/eigen/contract/" + type + form, contract);
    }
    add("reduction/eigen/max/f32", reduce<PlantedCombine::max_of_numbers>);
    add("reduction/eigen/sum/bf16/as_f32", reduce<PlantedCombine::sum, true>);
    add("reduction/cub/sum/f32/warp", reduce<PlantedCombine::sum>);
    add("contraction/blas/gemm/f32/tf32", contract);
    add("convolution/eigen/convolve/f32", convolve);
    add("convolution/dnn/forward/f32/gemm", convolve_images);
    add("convolution/dnn/forward/f32/fft", convolve_images);
  }
  void add(const std::string& name, Twins::Run run) {
    static_cast<void>(abi::KernelRegistration(names.emplace_back(name).c_str(), run));
  }
} const rows;

}  // namespace
}  // namespace ulpgate::kernels
