#include "kernels/cuda/layouts.h"

#include <algorithm>
#include <limits>

#include "core/graph/diagnostic.h"

namespace shapewright::cuda {
namespace {

constexpr int64_t kMostForLibraries = std::numeric_limits<int32_t>::max();

// The stride of an axis with a dim of 1 means nothing to us, but the libraries check it.
std::optional<Matrices> MatricesOf(const View& view) {
  const int64_t rows = view.shape[1];
  const int64_t columns = view.shape[2];
  Matrices matrices = {.batch_stride = view.shape[0] > 1 ? view.strides[0] : 0,
                       .alignment = view.place.alignment};
  const auto leading = [&](size_t outer, int64_t length) {
    return view.shape[outer] > 1 ? view.strides[outer] : length;
  };
  if ((columns <= 1 || view.strides[2] == 1) && leading(1, columns) >= columns) {
    matrices.leading = leading(1, columns);
  } else if ((rows <= 1 || view.strides[1] == 1) && leading(2, rows) >= rows) {
    matrices.leading = leading(2, rows);
    matrices.transposed = true;
  } else {
    return std::nullopt;
  }
  return matrices.batch_stride >= 0 ? std::optional(matrices) : std::nullopt;
}

Matrices ResultsOf(const View& rows, int64_t batches) {
  return {.leading = rows.strides[0],
          .batch_stride = batches > 1 ? rows.shape[0] / batches * rows.strides[0] : 0,
          .alignment = rows.place.alignment};
}

// cuDNN has no tensors of rank 3, so one spatial axis is led by a height of 1.
std::optional<Layout> ChannelsLast(Ints shape, int64_t spacing, const Place& place) {
  if (shape.size() == 3) shape.insert(shape.begin() + 2, 1);
  if (shape.size() < 4 || shape.size() > 5) return std::nullopt;
  Layout layout = {.alignment = std::min(place.alignment, 32)};
  std::ranges::copy(shape, layout.dims.begin());
  layout.strides[1] = 1;
  int64_t stride = spacing;
  for (size_t axis = shape.size() - 1; axis >= 2; --axis) {
    layout.strides[axis] = std::exchange(stride, stride * shape[axis]);
  }
  layout.strides[0] = stride;
  const bool is_empty = std::ranges::find(shape, 0) != shape.end();
  if (is_empty || stride * shape[0] > kMostForLibraries) return std::nullopt;
  return layout;
}

std::optional<Layout> ChannelsLast(const View& images) {
  return ChannelsLast(images.shape, images.strides.back(), images.place);
}

// Of a window that makes `fewer` of `more`. Most engines want both pads equal, which they can be
// whenever that gives as many results.
std::optional<Sliding> SlidingOf(Window window, const Layout& more, const Layout& fewer) {
  if (window.size() == 1) window.insert(window.begin(), WindowAxis{});
  Sliding sliding = {.axes = static_cast<int>(window.size())};
  for (size_t i = 0; i < window.size(); ++i) {
    const WindowAxis& axis = window[i];
    const int64_t before = axis.pad_before.value();
    const auto fits = [&](int64_t after) {
      const int64_t reach = (axis.size.value() - 1) * axis.dilation + 1;
      const int64_t room = before + more.dims[i + 2] + after - reach;
      return after >= 0 && room >= 0 && room / axis.stride + 1 == fewer.dims[i + 2];
    };
    const int64_t after = fits(before) ? before : axis.pad_after.value();
    if (before < 0 || !fits(after)) return std::nullopt;
    if (std::max({before, after, axis.stride, axis.dilation}) > kMostForInts) return std::nullopt;
    sliding.strides[i] = axis.stride;
    sliding.dilations[i] = axis.dilation;
    sliding.pads_before[i] = before;
    sliding.pads_after[i] = after;
  }
  return sliding;
}

}  // namespace

bool IsMatrices(const View& view) { return MatricesOf(view).has_value(); }

std::optional<GemmProblem> DescribeProduct(const Product& product, bool allows_tf32) {
  const auto& [left, right, ending] = product;
  const std::optional<Matrices> a = MatricesOf(right);
  const std::optional<Matrices> b = MatricesOf(left);
  const bool is_relu = ending.low == 0 && ending.high == std::numeric_limits<double>::infinity();
  if (!a || !b || ending.slopes || (ending.clips && !is_relu)) return std::nullopt;
  if (ending.bias.alignment < kVectorBytes) return std::nullopt;
  const int64_t batches = left.shape[0];
  return GemmProblem{
      .input_type = left.dtype,
      .output_type = ending.output.dtype,
      .allows_tf32 = allows_tf32,
      .m = right.shape[2],
      .n = left.shape[1],
      .k = left.shape[2],
      .batches = batches,
      .a = *a,
      .b = *b,
      .c = ResultsOf(ending.residual.place ? ending.residual : ending.output, batches),
      .d = ResultsOf(ending.output, batches),
      .adds_c = static_cast<bool>(ending.residual.place),
      .adds_bias = static_cast<bool>(ending.bias),
      .relu = ending.clips};
}

bool SuitsLibrary(const GemmProblem& p) {
  return IsFloat(p.input_type) && p.k > 0 &&
         std::max({p.m, p.n, p.k, p.batches, p.a.leading, p.b.leading, p.c.leading, p.d.leading}) <=
             kMostForLibraries;
}

std::optional<ConvolutionProblem> DescribeConvolution(const prim::Convolution& convolution,
                                                      const View& data, const View& weight,
                                                      const Ints& output_shape,
                                                      const Ending& ending, bool allows_tf32) {
  if (!IsFloat(data.dtype) || ending.slopes || (ending.clips && ending.low != 0))
    return std::nullopt;
  if (convolution.transposed && !ending.is_bare()) return std::nullopt;
  const auto like_output = [&](const View& rows) {
    return ChannelsLast(output_shape, rows.strides[0], rows.place);
  };
  Ints bias_shape(output_shape.size(), 1);
  bias_shape[1] = output_shape[1];
  const std::optional<Layout> input = ChannelsLast(data);
  const std::optional<Layout> output = like_output(ending.output);
  const std::optional<Layout> w = ChannelsLast(weight.shape, weight.shape[1], weight.place);
  const std::optional<Layout> z = ending.residual.place ? like_output(ending.residual) : Layout{};
  const std::optional<Layout> bias = ChannelsLast(bias_shape, bias_shape[1], ending.bias);
  if (!input || !output || !w || !z || !bias) return std::nullopt;
  const Layout& x = convolution.transposed ? *output : *input;
  const Layout& y = convolution.transposed ? *input : *output;
  const std::optional<Sliding> sliding = SlidingOf(convolution.window, x, y);
  if (!sliding) return std::nullopt;
  return ConvolutionProblem{.dtype = data.dtype,
                            .allows_tf32 = allows_tf32,
                            .transposed = convolution.transposed,
                            .sliding = *sliding,
                            .x = x,
                            .w = *w,
                            .z = *z,
                            .bias = *bias,
                            .y = y,
                            .adds_z = static_cast<bool>(ending.residual.place),
                            .adds_bias = static_cast<bool>(ending.bias),
                            .clips = ending.clips,
                            .ceiling = ending.clips ? ending.high : 0};
}

std::optional<PoolProblem> DescribePool(const prim::Pool& pool, const View& data,
                                        const View& output) {
  const std::optional<Layout> x = ChannelsLast(data);
  const std::optional<Layout> y = ChannelsLast(output);
  if (!IsTuned(data.dtype) || pool.op == PoolOp::kSum || !x || !y) return std::nullopt;
  const std::optional<Sliding> sliding = SlidingOf(pool.window, *x, *y);
  if (!sliding || sliding->axes != 2 || sliding->pads_before != sliding->pads_after) {
    return std::nullopt;
  }
  PoolProblem problem = {data.dtype, pool.op, {1, 1, 0}, *sliding, *x, *y};
  for (size_t i = 2 - pool.window.size(); const WindowAxis& axis : pool.window) {
    // A mean that counts the padding has to see our padding, not only as many results.
    const bool pads_alike = axis.pad_before == axis.pad_after;
    if (!pads_alike || axis.dilation != 1 || axis.pad_before.value() >= axis.size.value()) {
      return std::nullopt;
    }
    problem.window[i++] = axis.size.value();
  }
  return problem;
}

std::optional<LineProblem> DescribeLines(LineProblem::Kind kind, const View& lines,
                                         double epsilon) {
  if (lines.dtype != DType::kFloat32 || lines.size() > kMostForLibraries) return std::nullopt;
  Ints shape = lines.shape;
  if (kind == LineProblem::Kind::kNormalize) {
    if (shape[2] != 1 || shape[1] == 1) return std::nullopt;
    shape = {1, shape[0], shape[1]};
  }
  const Layout layout = {.dims = {shape[0], shape[1], shape[2], 1},
                         .strides = {shape[1] * shape[2], shape[2], 1, 1}};
  return LineProblem{kind, layout, epsilon};
}

Windows WindowsOf(const Window& window, const View& data, const Ints& output_shape) {
  if (window.size() > kSpatialAxes) {
    throw Error("unsupported", "on a GPU, a window slides along at most three axes");
  }
  Windows windows = {.axes = {}, .image_spacing = data.strides[0]};
  const Divisor one = Divisor::Of(1);
  std::ranges::fill(windows.axes, SlidingAxis{1, 0, one, one, 1, 1, 0, 0});
  for (size_t i = 0; i < window.size(); ++i) {
    const auto& [size, stride, dilation, before, after] = window[i];
    windows.axes[kSpatialAxes - window.size() + i] = {data.shape[i + 2],
                                                      data.strides[i + 2],
                                                      Divisor::Of(output_shape[i + 2]),
                                                      Divisor::Of(size.value()),
                                                      stride,
                                                      dilation,
                                                      before.value(),
                                                      after.value()};
  }
  return windows;
}

std::optional<Plane> PlaneOf(const Windows& windows, int64_t images) {
  const auto& [deep, down, across] = windows.axes;
  if (deep.inputs != 1 || deep.outputs.count != 1 || deep.size.count != 1 || deep.pad_before != 0) {
    return std::nullopt;
  }
  // With the padding, and with the windows that tiles add past the last.
  const auto extent = [](const SlidingAxis& axis) {
    return static_cast<double>(axis.inputs + std::abs(axis.pad_before)) +
           static_cast<double>(axis.outputs.count + 8) * static_cast<double>(axis.stride) +
           static_cast<double>(axis.size.count) * static_cast<double>(axis.dilation);
  };
  const double reach = static_cast<double>(images) * static_cast<double>(windows.image_spacing) +
                       (extent(down) * static_cast<double>(across.inputs) + extent(across)) *
                           static_cast<double>(across.spacing);
  const int64_t outputs = images * down.outputs.count * across.outputs.count;
  if (reach > 2 * kMostForInts || outputs > kMostForInts) return std::nullopt;
  const auto small = [](int64_t number) { return static_cast<int>(number); };
  return Plane{small(down.inputs),
               small(across.inputs),
               small(across.spacing),
               small(windows.image_spacing),
               small(down.stride),
               small(across.stride),
               small(down.dilation),
               small(across.dilation),
               small(down.pad_before),
               small(across.pad_before),
               across.size,
               down.outputs,
               across.outputs};
}

View PixelsOf(const View& images) {
  Ints pixels = images.shape;
  pixels[1] = 1;
  return {images.place,
          images.dtype,
          {Operand{.shape = pixels}.size(), images.shape[1]},
          {images.strides[images.shape.size() > 2 ? images.shape.size() - 1 : 0], 1}};
}

}  // namespace shapewright::cuda
