#include "kernels/cpu/simd/lines.h"

#include <algorithm>

#include "kernels/cpu/simd/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd/lines.cc"
#include <hwy/foreach_target.h>  // Includes this file again per target.

#include "kernels/cpu/simd/maths-inl.h"

HWY_BEFORE_NAMESPACE();
namespace shapewright::cpu::HWY_NAMESPACE {
namespace {

// A walk visits a line one vector at a time. This one has all its lanes in one line.
struct AlongOneLine {
  size_t length;

  size_t vectors() const { return hwy::DivCeil(length, kLanes); }
  template <class Step>
  HWY_INLINE void Visit(size_t begin, size_t end, const Step& step) const {
    const size_t first = begin * kLanes;
    ForEachVector(std::min(length, end * kLanes) - first,
                  [&](size_t offset, auto memory) HWY_ATTR { step(first + offset, memory); });
  }
  // Gives every lane the fold of all of them.
  template <class Combine>
  static HWY_INLINE Floats Gather(Floats x, const Combine& combine) {
#if HWY_TARGET != HWY_SCALAR
    const hn::RebindToSigned<FloatTag> indices;
    HWY_UNROLL(4)
    for (int distance = 1; distance < static_cast<int>(kLanes); distance *= 2) {
      const auto partners = hn::Xor(hn::Iota(indices, 0), hn::Set(indices, distance));
      x = combine(x, hn::TableLookupLanes(x, hn::IndicesFromVec(kFloats, partners)));
    }
#endif
    return x;
  }
  static HWY_INLINE void StoreFold(Floats x, float* to) { *to = hn::GetLane(x); }
};

// This one has a line in each lane.
template <class Memory>
struct AcrossLines {
  size_t length;
  size_t stride;
  Memory memory;

  size_t vectors() const { return length; }
  template <class Step>
  HWY_INLINE void Visit(size_t begin, size_t end, const Step& step) const {
    for (size_t i = begin; i < end; ++i) step(i * stride, memory);
  }
  template <class Combine>
  static HWY_INLINE Floats Gather(Floats x, const Combine& /*combine*/) {
    return x;
  }
  HWY_INLINE void StoreFold(Floats x, float* to) const { memory.Store(x, to); }
};

// By halves, so that a sum's rounding error grows with the logarithm of the length.
template <class Walk, class Combine, class Term>
Floats FoldRange(const Walk& walk, size_t begin, size_t end, float identity, const Combine& combine,
                 const Term& term) {
  constexpr size_t kVectorsInSequence = 32;
  if (end - begin > kVectorsInSequence) {
    const size_t middle = begin + (end - begin) / 2;
    const Floats first_half = FoldRange(walk, begin, middle, identity, combine, term);
    return combine(first_half, FoldRange(walk, middle, end, identity, combine, term));
  }
  Floats result = Splat(identity);
  walk.Visit(begin, end, [&](size_t offset, auto memory) HWY_ATTR {
    result = combine(result, memory.FillRest(term(offset, memory), identity));
  });
  return result;
}

template <class Walk, class Combine, class Term>
HWY_INLINE Floats Fold(const Walk& walk, float identity, const Combine& combine, const Term& term) {
  return walk.Gather(FoldRange(walk, 0, walk.vectors(), identity, combine, term), combine);
}

template <class Walk>
class Line {
 public:
  Line(Walk walk, const float* input, float* output)
      : walk_(walk), input_(input), output_(output) {}

  void Apply(LineOp op, float epsilon) const {
    switch (op) {
      case LineOp::kSum:
        return walk_.StoreFold(Total(), output_);
      case LineOp::kMax:
        return walk_.StoreFold(Greatest(), output_);
      case LineOp::kMin:
        return walk_.StoreFold(Least(), output_);
      case LineOp::kSoftmax:
      case LineOp::kLogSoftmax:
        return Softmax(op == LineOp::kLogSoftmax);
      case LineOp::kNormalize:
        return Normalize(epsilon);
    }
  }

 private:
  auto Elements() const {
    return [input = input_](size_t at, auto memory) HWY_ATTR { return memory.Load(input + at); };
  }
  template <class Term>
  HWY_INLINE Floats Sum(const Term& term) const {
    return Fold(walk_, 0, [](Floats a, Floats b) HWY_ATTR { return hn::Add(a, b); }, term);
  }
  HWY_INLINE Floats Total() const { return Sum(Elements()); }
  HWY_INLINE Floats Greatest() const {
    const auto maximum = [](Floats a, Floats b) HWY_ATTR { return Maximum(a, b); };
    return Fold(walk_, -kInfinity, maximum, Elements());
  }
  HWY_INLINE Floats Least() const {
    const auto minimum = [](Floats a, Floats b) HWY_ATTR { return Minimum(a, b); };
    return Fold(walk_, kInfinity, minimum, Elements());
  }
  template <class Function>
  HWY_INLINE void Write(const float* from, const Function& function) const {
    float* const to = output_;
    walk_.Visit(0, walk_.vectors(), [&](size_t at, auto memory) HWY_ATTR {
      memory.Store(function(memory.Load(from + at)), to + at);
    });
  }

  void Softmax(bool log) const {
    const Floats greatest = Greatest();
    const Floats total = Sum([&](size_t at, auto memory) HWY_ATTR {
      const Floats power = Exp(hn::Sub(memory.Load(input_ + at), greatest));
      memory.Store(power, output_ + at);
      return power;
    });
    if (log) {
      const Floats log_total = Log(total);
      Write(input_, [&](Floats x) HWY_ATTR { return hn::Sub(hn::Sub(x, greatest), log_total); });
    } else {
      Write(output_, [&](Floats power) HWY_ATTR { return hn::Div(power, total); });
    }
  }

  void Normalize(float epsilon) const {
    const Floats length = Splat(static_cast<float>(walk_.length));
    const Floats mean = hn::Div(Total(), length);
    const Floats squares = Sum([&](size_t at, auto memory) HWY_ATTR {
      const Floats deviation = hn::Sub(memory.Load(input_ + at), mean);
      return hn::Mul(deviation, deviation);
    });
    const Floats scale =
        hn::Div(Splat(1), hn::Sqrt(hn::Add(hn::Div(squares, length), Splat(epsilon))));
    Write(input_, [&](Floats x) HWY_ATTR { return hn::Mul(hn::Sub(x, mean), scale); });
  }

  Walk walk_;
  const float* input_;
  float* output_;
};

}  // namespace

void ApplyToLines(const Lines& lines) {
  if (lines.stride > 1) {
    ForEachVector(lines.count, [&](size_t line, auto memory) HWY_ATTR {
      const AcrossLines<decltype(memory)> walk{lines.length, lines.stride, memory};
      Line(walk, lines.input + line, lines.output + line).Apply(lines.op, lines.epsilon);
    });
    return;
  }
  const size_t output_length = Reduces(lines.op) ? 1 : lines.length;
  for (size_t line = 0; line < lines.count; ++line) {
    Line(AlongOneLine{lines.length}, lines.input + line * lines.length,
         lines.output + line * output_length)
        .Apply(lines.op, lines.epsilon);
  }
}

}  // namespace shapewright::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapewright::cpu {

HWY_EXPORT(ApplyToLines);

void ApplyToLines(const Lines& lines) { HWY_DYNAMIC_DISPATCH(ApplyToLines)(lines); }

}  // namespace shapewright::cpu
#endif
