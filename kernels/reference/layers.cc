#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <type_traits>

#include "kernels/reference/loops.h"
#include "kernels/reference/walk.h"
#include "kernels/scalar/maths.h"

namespace shapewright::reference {
namespace {

// `residual_offset` is not read where there is no residual.
template <class T>
T Finish(const Epilogue& epilogue, const Call& call, Total<T> total, int64_t channel,
         int64_t residual_offset) {
  T y = static_cast<T>(total);
  if constexpr (std::is_floating_point_v<T>) {
    if (epilogue.bias != 0) y += call.Input<T>(epilogue.bias)[channel];
    if (epilogue.residual != 0) y += call.Input<T>(epilogue.residual)[residual_offset];
    if (epilogue.activation == Epilogue::Activation::kClip) {
      y = scalar::Minimum(scalar::Maximum(y, static_cast<T>(epilogue.low)),
                          static_cast<T>(epilogue.high));
    } else if (epilogue.activation == Epilogue::Activation::kLeaky) {
      y = scalar::Leaky(y, call.Input<T>(epilogue.slopes)[channel]);
    }
  }
  return y;
}

// One row of a product. The matrix `right` is read in the order in which it lies.
template <class T>
void MultiplyRow(const T* left, const T* right, const Step& step, Total<T>* totals) {
  const Operand& b = step.inputs[1];
  const int64_t left_stride = step.inputs[0].strides.back();
  const int64_t depth = step.inputs[0].shape.back();
  const int64_t row_stride = b.strides[b.strides.size() - 2];
  const int64_t columns = b.shape.back();
  if (b.strides.back() != 1) {
    for (int64_t j = 0; j < columns; ++j) {
      totals[j] = Dot(left, left_stride, right + j * b.strides.back(), row_stride, depth);
    }
    return;
  }
  std::fill_n(totals, columns, 0);
  for (int64_t k = 0; k < depth; ++k) {
    const auto factor = static_cast<Total<T>>(left[k * left_stride]);
    for (int64_t j = 0; j < columns; ++j) {
      totals[j] += factor * static_cast<Total<T>>(right[k * row_stride + j]);
    }
  }
}

template <class T>
void MultiplyMatrices(const prim::MatMul& matmul, const Call& call) {
  const Operand& a = call.step.inputs[0];
  const Operand& b = call.step.inputs[1];
  const Operand& output = call.step.output;
  const Operand& residual = call.step.inputs[matmul.epilogue.residual];
  const size_t row_axis = output.shape.size() - 2;
  for (Position row(LeadingDims(output, 1)); row; row.Advance()) {
    const T* const left = call.Input<T>(0) + row.OffsetIn(a.strides);
    const T* const right =
        call.Input<T>(1) + (row.OffsetIn(b.strides) - row[row_axis] * b.strides[row_axis]);
    const ptrdiff_t residual_row = row.OffsetIn(residual.strides);
    T* const y = call.Output<T>() + row.OffsetIn(output.strides);
    auto* const totals = call.Scratch<Total<T>>();
    MultiplyRow(left, right, call.step, totals);
    for (int64_t column = 0; column < output.shape.back(); ++column) {
      y[column] = Finish<T>(matmul.epilogue, call, totals[column], column, residual_row + column);
    }
  }
}

// One place of a window that falls on the input.
struct Tap {
  int64_t pixel;  // As an offset within one image.
  int64_t place;  // In the window, in row-major order.
};

// The most taps that a window can have, however much of it lies in the padding.
size_t TapBytes(const Window& window, const Operand& data) {
  Ints most = {sizeof(Tap)};
  for (size_t axis = 0; axis < window.size(); ++axis) {
    most.push_back(std::min(window[axis].size.value(), data.shape[axis + 2]));
  }
  return ByteSize(DType::kUint8, most);
}

// The input position that place `k` of a window joins to the output position `at`, or a negative.
int64_t SourceOf(const WindowAxis& axis, bool transposed, int64_t at, int64_t k) {
  const int64_t reach = k * axis.dilation - axis.pad_before.value();
  if (!transposed) return at * axis.stride + reach;
  return (at - reach) % axis.stride == 0 ? (at - reach) / axis.stride : -1;
}

// Those that feed the output pixel at `at`. They are kept in the scratch.
std::span<const Tap> FindTaps(const Window& window, bool transposed, const Position& at,
                              const Call& call) {
  const Operand& data = call.step.inputs[0];
  std::array<int64_t, kMaxProgramRank> sizes;
  for (size_t axis = 0; axis < window.size(); ++axis) sizes[axis] = window[axis].size.value();
  Tap* const taps = call.Scratch<Tap>();
  size_t count = 0;
  int64_t place = 0;
  for (Position k({sizes.data(), window.size()}); k; k.Advance(), ++place) {
    int64_t pixel = 0;
    bool is_inside = true;
    for (size_t axis = 0; axis < window.size(); ++axis) {
      const int64_t source = SourceOf(window[axis], transposed, at[axis], k[axis]);
      is_inside = is_inside && 0 <= source && source < data.shape[axis + 2];
      pixel += source * data.strides[axis + 2];
    }
    if (is_inside) taps[count++] = {pixel, place};
  }
  return {taps, count};
}

template <class T>
void ConvolvePixel(const prim::Convolution& convolution, const Call& call, int64_t image,
                   const Position& at) {
  const Operand& data = call.step.inputs[0];
  const Operand& weight = call.step.inputs[1];
  const Operand& output = call.step.output;
  const Operand& residual = call.step.inputs[convolution.epilogue.residual];
  const auto pixel_of = [&](const Operand& operand) {
    return image * operand.strides[0] + at.OffsetIn(Spatial(operand.strides));
  };
  const int64_t channels = data.shape[1] / convolution.groups;
  const int64_t filters = output.shape[1] / convolution.groups;
  const std::span<const Tap> taps = FindTaps(convolution.window, convolution.transposed, at, call);
  for (int64_t filter = 0; filter < output.shape[1]; ++filter) {
    const int64_t first_channel = filter / filters * channels;
    const T* const x = call.Input<T>(0) + image * data.strides[0] + first_channel;
    const T* const w =
        call.Input<T>(1) + (convolution.transposed ? first_channel * weight.strides[0] +
                                                         filter % filters * weight.strides[1]
                                                   : filter * weight.strides[0]);
    const int64_t channel_stride = weight.strides[convolution.transposed ? 0 : 1];
    Total<T> total = 0;
    for (const Tap& tap : taps)
      total += Dot(x + tap.pixel, 1, w + tap.place, channel_stride, channels);
    call.Output<T>()[pixel_of(output) + filter] =
        Finish<T>(convolution.epilogue, call, total, filter, pixel_of(residual) + filter);
  }
}

int64_t CountWithPadding(const Window& window, const Operand& data, const Position& at) {
  int64_t count = 1;
  for (size_t axis = 0; axis < window.size(); ++axis) {
    const auto& [size, stride, dilation, before, after] = window[axis];
    const int64_t room = before.value() + data.shape[axis + 2] + after.value() - at[axis] * stride;
    count *= std::clamp<int64_t>((room + dilation - 1) / dilation, 0, size.value());
  }
  return count;
}

template <class T>
void PoolPixel(const prim::Pool& pool, const Call& call, int64_t image, const Position& at) {
  const Operand& data = call.step.inputs[0];
  const Operand& output = call.step.output;
  const std::span<const Tap> taps = FindTaps(pool.window, false, at, call);
  auto divisor = static_cast<int64_t>(pool.op == PoolOp::kMean ? taps.size() : 1);
  if (pool.op == PoolOp::kMeanWithPadding) divisor = CountWithPadding(pool.window, data, at);
  T* const y = call.Output<T>() + image * output.strides[0] + at.OffsetIn(Spatial(output.strides));
  for (int64_t channel = 0; channel < output.shape[1]; ++channel) {
    const T* const x = call.Input<T>(0) + image * data.strides[0] + channel;
    if (pool.op == PoolOp::kMax) {
      y[channel] = std::numeric_limits<T>::lowest();
      for (const Tap& tap : taps) y[channel] = scalar::Maximum(y[channel], x[tap.pixel]);
    } else {
      Total<T> total = 0;
      for (const Tap& tap : taps) total += x[tap.pixel];
      y[channel] = static_cast<T>(total) / static_cast<T>(std::max<int64_t>(divisor, 1));
    }
  }
}

void ForEachPixel(const Operand& output, auto visit) {
  for (int64_t image = 0; image < output.shape[0]; ++image) {
    for (Position at(Spatial(output.shape)); at; at.Advance()) {
      WithWidenedType(output.dtype, [&](auto zero) { visit(zero, image, at); });
    }
  }
}

}  // namespace

size_t ScratchBytes(const prim::MatMul&, const Step& step) {
  return ByteSize(DType::kFloat64, Ints{step.output.shape.back()});
}

void Run(const prim::MatMul& matmul, const Call& call) {
  WithWidenedType(call.step.output.dtype, [&]<class T>(T) { MultiplyMatrices<T>(matmul, call); });
}

size_t ScratchBytes(const prim::Convolution& convolution, const Step& step) {
  return TapBytes(convolution.window, step.inputs[0]);
}

void Run(const prim::Convolution& convolution, const Call& call) {
  ForEachPixel(call.step.output, [&]<class T>(T, int64_t image, const Position& at) {
    ConvolvePixel<T>(convolution, call, image, at);
  });
}

size_t ScratchBytes(const prim::Pool& pool, const Step& step) {
  return TapBytes(pool.window, step.inputs[0]);
}

void Run(const prim::Pool& pool, const Call& call) {
  ForEachPixel(call.step.output, [&]<class T>(T, int64_t image, const Position& at) {
    PoolPixel<T>(pool, call, image, at);
  });
}

}  // namespace shapewright::reference
