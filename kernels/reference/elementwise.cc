#include <algorithm>
#include <cstring>
#include <numeric>
#include <type_traits>

#include "core/primitives/elements.h"
#include "kernels/reference/loops.h"
#include "kernels/reference/walk.h"
#include "kernels/scalar/maths.h"

namespace shapewright::reference {
namespace {

// A formula is evaluated term by term over this many elements at a time.
constexpr ptrdiff_t kBlock = 128;

// The elements of an operand along its last axis, from `begin` on in the row at `row`.
template <class Void>
Elements<Void> RowOf(const Operand& operand, Void* first, const Position& row,
                     ptrdiff_t begin = 0) {
  using Byte = std::conditional_t<std::is_const_v<Void>, const std::byte, std::byte>;
  const auto stride = static_cast<ptrdiff_t>(operand.strides.back());
  const ptrdiff_t offset = row.OffsetIn(operand.strides) + begin * stride;
  const auto size = static_cast<ptrdiff_t>(SizeOf(operand.dtype));
  return {operand.dtype, static_cast<Byte*>(first) + offset * size, stride};
}

template <class T>
void EvaluateBlock(const prim::Map& map, const Call& call, const Position& row, ptrdiff_t begin,
                   ptrdiff_t count) {
  const Operand& output = call.step.output;
  T* const blocks = call.Scratch<T>();
  T* result = blocks;
  for (const MapTerm& term : map.terms) {
    const auto [a, b, c] = term.operands;
    if (term.kind == MapTerm::Kind::kInput) {
      ConvertElements(RowOf(call.step.inputs[a], call.Input<void>(a), row, begin),
                      {output.dtype, result}, count);
    } else if (term.kind == MapTerm::Kind::kNumber) {
      std::fill_n(result, count,
                  std::is_integral_v<T> ? static_cast<T>(term.number.whole)
                                        : static_cast<T>(term.number.real));
    } else {
      const int arity = ArityOf(term.op);
      for (ptrdiff_t i = 0; i < count; ++i) {
        result[i] = scalar::Evaluate<T>(term.op, blocks[a * kBlock + i],
                                        arity > 1 ? blocks[b * kBlock + i] : 0,
                                        arity > 2 ? blocks[c * kBlock + i] : 0);
      }
    }
    result += kBlock;
  }
  ConvertElements({output.dtype, result - kBlock}, RowOf(output, call.Output<void>(), row, begin),
                  count);
}

int64_t IndexWithin(int64_t index, int64_t size, IndexMode mode) {
  return mode == IndexMode::kClip ? std::clamp<int64_t>(index, 0, size - 1)
                                  : scalar::Mod(index, size);
}

}  // namespace

void Run(const prim::Copy&, const Call& call) {
  const Operand& output = call.step.output;
  for (Position row(LeadingDims(output, 1)); row; row.Advance()) {
    ConvertElements(RowOf(call.step.inputs[0], call.Input<void>(0), row),
                    RowOf(output, call.Output<void>(), row),
                    static_cast<ptrdiff_t>(output.shape.back()));
  }
}

size_t ScratchBytes(const prim::Map& map, const Step& step) {
  return map.terms.size() * kBlock * SizeOf(step.output.dtype);
}

void Run(const prim::Map& map, const Call& call) {
  const Operand& output = call.step.output;
  const auto length = static_cast<ptrdiff_t>(output.shape.back());
  for (Position row(LeadingDims(output, 1)); row; row.Advance()) {
    for (ptrdiff_t begin = 0; begin < length; begin += kBlock) {
      WithWidenedType(output.dtype, [&]<class T>(T) {
        EvaluateBlock<T>(map, call, row, begin, std::min(kBlock, length - begin));
      });
    }
  }
}

void Run(const prim::Iota&, const Call& call) {
  int64_t* const first = call.Output<int64_t>();
  std::iota(first, first + call.step.output.size(), int64_t{0});
}

void Run(const prim::Gather& gather, const Call& call) {
  const Operand& data = call.step.inputs[0];
  const Operand& indices = call.step.inputs[1];
  const Operand& output = call.step.output;
  const auto size = static_cast<ptrdiff_t>(SizeOf(data.dtype));
  const int64_t choices = data.shape[gather.axis];
  std::byte* next = call.Output<std::byte>();
  if (choices == 0) {
    std::memset(next, 0, output.size() * size);
    return;
  }
  // Where one index serves a whole row, as in an embedding, the row is copied at once.
  const bool by_rows = indices.strides.back() == 0 && gather.axis + size_t{1} < output.shape.size();
  const auto run = static_cast<ptrdiff_t>(by_rows ? output.shape.back() : 1);
  for (Position at(LeadingDims(output, by_rows ? 1 : 0)); at; at.Advance(), next += run * size) {
    const int64_t index = call.Input<int64_t>(1)[at.OffsetIn(indices.strides)];
    const int64_t shift = IndexWithin(index, choices, gather.mode) - at[gather.axis];
    const int64_t offset = at.OffsetIn(data.strides) + shift * data.strides[gather.axis];
    ConvertElements({data.dtype, call.Input<std::byte>(0) + offset * size,
                     static_cast<ptrdiff_t>(data.strides.back())},
                    {data.dtype, next}, run);
  }
}

}  // namespace shapewright::reference
