#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include "core/primitives/elements.h"
#include "kernels/reference/loops.h"
#include "kernels/reference/walk.h"
#include "kernels/scalar/maths.h"

namespace shapewright::reference {
namespace {

// A formula is evaluated term by term over this many elements at a time.
constexpr ptrdiff_t kBlock = 128;

// An elementwise step as rows along its last axis; or along an earlier one, if that is as short
// as a pixel's channels.
class Rows {
 public:
  explicit Rows(const Ints& shape) : rank_(shape.size()), axis_(rank_ - 1) {
    constexpr int64_t kShort = 8;
    while (axis_ > 0 && shape[axis_] < kShort) --axis_;
    if (shape[axis_] < kShort) axis_ = rank_ - 1;
    std::ranges::copy(shape, starts_.begin());
    length_ = static_cast<ptrdiff_t>(std::exchange(starts_[axis_], 1));
  }

  Position First() const { return Position(std::span(starts_).first(rank_)); }
  ptrdiff_t length() const { return length_; }

  // The elements of an operand from `begin` on in the row at `row`.
  template <class Void>
  Elements<Void> Of(const Operand& operand, Void* first, const Position& row,
                    ptrdiff_t begin = 0) const {
    using Byte = std::conditional_t<std::is_const_v<Void>, const std::byte, std::byte>;
    const auto stride = static_cast<ptrdiff_t>(operand.strides[axis_]);
    const ptrdiff_t offset = row.OffsetIn(operand.strides) + begin * stride;
    const auto size = static_cast<ptrdiff_t>(SizeOf(operand.dtype));
    return {operand.dtype, static_cast<Byte*>(first) + offset * size, stride};
  }

 private:
  size_t rank_;
  size_t axis_;
  std::array<int64_t, kMaxProgramRank> starts_{};
  ptrdiff_t length_;
};

template <class T>
void ApplyToBlock(ScalarOp op, const T* a, const T* b, const T* c, T* result, ptrdiff_t count) {
  const auto each = [&](auto function) {
    for (ptrdiff_t i = 0; i < count; ++i) result[i] = function(a[i], b[i], c[i]);
  };
  // Choosing the operation for each element would cost several times what these ones do.
  switch (op) {
    case ScalarOp::kAdd:
      return each([](T x, T y, T) { return scalar::Add(x, y); });
    case ScalarOp::kMultiply:
      return each([](T x, T y, T) { return scalar::Multiply(x, y); });
    case ScalarOp::kSubtract:
      return each([](T x, T y, T) { return scalar::Subtract(x, y); });
    default:
      return each([op](T x, T y, T z) { return scalar::Evaluate(op, x, y, z); });
  }
}

template <class T>
void EvaluateBlock(const prim::Map& map, const Call& call, const Rows& rows, const Position& row,
                   ptrdiff_t begin, ptrdiff_t count) {
  const Operand& output = call.step.output;
  T* const blocks = call.Scratch<T>();
  T* result = blocks;
  for (const MapTerm& term : map.terms) {
    const auto [a, b, c] = term.operands;
    if (term.kind == MapTerm::Kind::kInput) {
      ConvertElements(rows.Of(call.step.inputs[a], call.Input<void>(a), row, begin),
                      {output.dtype, result}, count);
    } else if (term.kind == MapTerm::Kind::kNumber) {
      std::fill_n(result, count,
                  std::is_integral_v<T> ? static_cast<T>(term.number.whole)
                                        : static_cast<T>(term.number.real));
    } else {
      const int arity = ArityOf(term.op);
      ApplyToBlock(term.op, blocks + a * kBlock, blocks + (arity > 1 ? b : a) * kBlock,
                   blocks + (arity > 2 ? c : a) * kBlock, result, count);
    }
    result += kBlock;
  }
  ConvertElements({output.dtype, result - kBlock}, rows.Of(output, call.Output<void>(), row, begin),
                  count);
}

int64_t IndexWithin(int64_t index, int64_t size, IndexMode mode) {
  return mode == IndexMode::kClip ? std::clamp<int64_t>(index, 0, size - 1)
                                  : scalar::Mod(index, size);
}

template <ptrdiff_t kBytes>
void GatherRows(const prim::Gather& gather, const Call& call) {
  const Operand& data = call.step.inputs[0];
  const Operand& indices = call.step.inputs[1];
  const int64_t choices = data.shape[gather.axis];
  const int64_t choice_stride = data.strides[gather.axis];
  const int64_t index_stride = indices.strides.back();
  std::array<int64_t, kMaxProgramRank> strides{};
  std::ranges::copy(data.strides, strides.begin());
  strides[gather.axis] = 0;
  const int64_t stride = strides[data.strides.size() - 1];
  const int64_t length = indices.shape.back();
  std::byte* next = call.Output<std::byte>();
  for (Position row(LeadingDims(indices, 1)); row; row.Advance(), next += length * kBytes) {
    const int64_t* const chosen = call.Input<int64_t>(1) + row.OffsetIn(indices.strides);
    const auto source = [&, first = row.OffsetIn(strides)](int64_t i) {
      const int64_t index = IndexWithin(chosen[i * index_stride], choices, gather.mode);
      return call.Input<std::byte>(0) + (first + i * stride + index * choice_stride) * kBytes;
    };
    if (index_stride == 0 && stride == 1) {  // One index serves the row, as in an embedding.
      std::memcpy(next, source(0), length * kBytes);
    } else {
      for (int64_t i = 0; i < length; ++i) std::memcpy(next + i * kBytes, source(i), kBytes);
    }
  }
}

}  // namespace

void Run(const prim::Copy&, const Call& call) {
  const Operand& output = call.step.output;
  const Rows rows(output.shape);
  for (Position row = rows.First(); row; row.Advance()) {
    ConvertElements(rows.Of(call.step.inputs[0], call.Input<void>(0), row),
                    rows.Of(output, call.Output<void>(), row), rows.length());
  }
}

size_t ScratchBytes(const prim::Map& map, const Step& step) {
  return map.terms.size() * kBlock * SizeOf(step.output.dtype);
}

void Run(const prim::Map& map, const Call& call) {
  const Operand& output = call.step.output;
  const Rows rows(output.shape);
  for (Position row = rows.First(); row; row.Advance()) {
    for (ptrdiff_t begin = 0; begin < rows.length(); begin += kBlock) {
      WithWidenedType(output.dtype, [&]<class T>(T) {
        EvaluateBlock<T>(map, call, rows, row, begin, std::min(kBlock, rows.length() - begin));
      });
    }
  }
}

void Run(const prim::Iota&, const Call& call) {
  int64_t* const first = call.Output<int64_t>();
  std::iota(first, first + call.step.output.size(), int64_t{0});
}

void Run(const prim::Gather& gather, const Call& call) {
  const size_t size = SizeOf(call.step.output.dtype);
  if (call.step.inputs[0].shape[gather.axis] == 0) {
    std::memset(call.Output<void>(), 0, call.step.output.size() * size);
    return;
  }
  switch (size) {
    case 1:
      return GatherRows<1>(gather, call);
    case 2:
      return GatherRows<2>(gather, call);
    case 4:
      return GatherRows<4>(gather, call);
    default:
      return GatherRows<8>(gather, call);
  }
}

}  // namespace shapewright::reference
