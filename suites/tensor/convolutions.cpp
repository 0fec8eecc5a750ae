#include "suites/tensor/rows.hpp"

namespace ulpgate::suites {
namespace {

using harness::tensor::Geometry;

Problem odd_convolution(Layout layout, harness::Random& random, std::int64_t kernel_rank) {
  Integers shape(kernel_rank == 3 ? 5 : 4);
  for (std::int64_t& extent : shape) extent = odd_extent(random, 65);
  Integers kernel;
  Integers axes;
  const std::int64_t first = random.between(0, std::ssize(shape) - kernel_rank);
  for (std::int64_t axis = first; axis < first + kernel_rank; ++axis) {
    // Eigen has kernels of its own for 4 and 7.
    kernel.push_back(random.between(1, 7));
    shape[axis] += kernel.back() - 1;
    axes.push_back(axis);
  }
  return convolution(layout, shape, kernel, axes);
}

// On a GPU, Eigen cannot launch its kernel where the two fastest of the convolved axes have under 16 outputs
// between them. Those shapes have a case to themselves, so that its known failure hides nothing.
Problems odd_convolutions(Layout layout, std::int64_t kernel_rank, bool narrow) {
  return seeded([=](harness::Random& random) {
    while (true) {
      Problem problem = odd_convolution(layout, random, kernel_rank);
      const Integers& axes = problem.attributes.front().second;
      const std::size_t fastest = layout == Layout::column_major ? 0 : axes.size() - 2;
      if (kernel_rank == 1 ||
          narrow == (problem.output.shape[axes[fastest]] * problem.output.shape[axes[fastest + 1]] < 16))
        return problem;
    }
  });
}

void add_eigen_convolutions(const Family& family, Layout layout, const std::string& prefix) {
  const auto add = [&](const char* name, const Integers& shape, const Integers& kernel,
                       const Integers& axes) {
    family.add(prefix + "/" + name, fixed([=] { return convolution(layout, shape, kernel, axes); }));
  };
  add("74x37x11x137_k4", {74, 37, 11, 137}, {4}, {1});
  add("74x37x11x137_k3x4", {74, 37, 11, 137}, {3, 4}, {1, 2});
  // Through casts it would be the kernel of f32 again.
  if (width_of(family.type) != 16) add("74x37x11x137x17_k3x4x2", {74, 37, 11, 137, 17}, {3, 4, 2}, {1, 2, 3});
  if (layout == Layout::column_major) {
    add("74x9x11x7_k4", {74, 9, 11, 7}, {4}, {0});
  } else {
    add("7x9x11x74_k4", {7, 9, 11, 74}, {4}, {3});
  }
  add("7x37x11x5_k3x4", {7, 37, 11, 5}, {3, 4}, {1, 2});
  add("5x37x11x7x3_k3x4x2", {5, 37, 11, 7, 3}, {3, 4, 2}, {1, 2, 3});
  for (const std::int64_t rank : {1, 2, 3}) {
    family.add(fmt::format("{}/odd_{}d", prefix, rank), odd_convolutions(layout, rank, false));
    if (rank != 1)
      family.add(fmt::format("{}/narrow_{}d", prefix, rank), odd_convolutions(layout, rank, true));
  }
  family.add(prefix + "/empty", fixed([=] {
               return std::vector{convolution(layout, {0, 5, 3, 2}, {4}, {1}),
                                  convolution(layout, {1, 1, 1, 1}, {1}, {1})};
             }));
}

// Winograd's bound is for 3x3 filters, and cuDNN offers it for no stride or dilation.
void add_image_convolutions(const Family& family, Layout layout, const std::string& prefix) {
  const auto add = [&](const char* name, const Integers& filters, const Geometry& geometry) {
    family.add(prefix + "/" + name,
               fixed([=] { return image_convolution(layout, {2, 16, 17, 19}, filters, geometry); }));
  };
  add("padded", {8, 16, 3, 3}, {.padding = {1, 1}});
  add("strided", {8, 16, 3, 5}, {.padding = {1, 2}, .stride = {2, 3}});
  add("dilated", {8, 16, 3, 2}, {.padding = {0, 1}, .dilation = {2, 3}});
  family.add(prefix + "/odd", seeded([=](harness::Random& random) {
               const Integers images{odd_extent(random, 5), odd_extent(random, 33),
                                     odd_extent(random, 65) + 2, odd_extent(random, 65) + 2};
               const Integers filters{odd_extent(random, 33), images[1], 3, 3};
               return image_convolution(layout, images, filters,
                                        {.padding = {random.between(0, 1), random.between(0, 1)}});
             }));
}

void add_dnn_convolutions(std::vector<harness::Case>& cases, Type type, const char* variant) {
  for (const char* algorithm : {"implicit_gemm", "precomputed_gemm", "gemm", "direct", "fft", "fft_tiling",
                                "winograd", "winograd_nonfused"}) {
    const Family family{cases,
                        fmt::format("convolution/dnn/forward/{}{}/{}", name_of(type), variant, algorithm),
                        type, without_cudnn};
    add_image_convolutions(family, Layout::row_major, "nchw");
    add_image_convolutions(family, Layout::column_major, "nhwc");
  }
}

}  // namespace

void add_convolutions(std::vector<harness::Case>& cases) {
  for (const Type type : all_widths) {
    // Eigen convolves 16-bit tensors only through casts.
    const Family family{
        cases,
        fmt::format("convolution/eigen/convolve/{}{}", name_of(type), width_of(type) == 16 ? "/as_f32" : ""),
        type, without_eigen_tensors};
    for (const auto& [layout, name] : layouts) add_eigen_convolutions(family, layout, name);
  }
  for (const Type type : all_widths) add_dnn_convolutions(cases, type, "");
  add_dnn_convolutions(cases, Type::f32, "/tf32");
}

}  // namespace ulpgate::suites
