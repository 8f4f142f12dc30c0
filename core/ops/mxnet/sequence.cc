#include <cstdint>
#include <optional>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/shared/axes.h"

namespace shapewright::mxnet {
namespace {

// Data with time on `axis`, 0 or 1, and the batch on the other of the two.
struct Sequenced {
  bool use_sequence_length = false;
  int64_t axis = 0;

  void DeclareLengths(auto& s) {
    s.Attr("use_sequence_length", use_sequence_length, "Take each sample's length from an input.");
    s.Input("data").Input("sequence_length", Typical::kIndex).If(use_sequence_length);
  }

  void DeclareAxis(auto& s, int64_t last) {
    s.Attr("axis", axis, "The axis of time.").AtLeast(0).AtMost(last);
  }

  void RelateLengths(Relations& r, const std::optional<Dims>& data) const {
    if (data) NeedAxes(r, *data, 2);
    if (use_sequence_length) r.Equal(r.Input(1), {data ? (*data)[1 - axis] : r.Unknown()});
  }

  void RelateTypes(TypeRelations& t) const {
    t.Same(t.Output(), t.Input());
    if (use_sequence_length) t.DefaultLike(t.Input(1), t.Input());
  }

  // Both are int64, and lined up with the data.
  Value Lengths(Lowering& b) const {
    return AlongAxis(Cast(b.Input(1), DType::kInt64), 1 - axis, b.Input().rank());
  }
  Value Steps(Lowering& b) const {
    return AlongAxis(b.Iota(b.Input().dim(axis), DType::kInt64), axis, b.Input().rank());
  }
};

struct SequenceMask : Sequenced {
  double value = 0;

  void Declare(auto& s) {
    s.Op("SequenceMask", "Overwrites the steps past each sample's length.");
    DeclareLengths(s);
    s.Attr("value", value, "What they become.");
    DeclareAxis(s, 1);
  }

  void Relate(Relations& r) const { RelateLengths(r, KeepShape(r)); }

  Value Lower(Lowering& b) const {
    if (!use_sequence_length) return b.Input();
    return Where(Apply(ScalarOp::kLess, Steps(b), Lengths(b)), b.Input(), value);
  }
};

struct SequenceLast : Sequenced {
  void Declare(auto& s) {
    s.Op("SequenceLast", "The last step of each sample.");
    DeclareLengths(s);
    DeclareAxis(s, 1);
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = ShapeRankedLike(r, r.Input(), r.Output(), 1);
    RelateLengths(r, data);
    if (data) r.Equal(r.Output(), Without(*data, axis));
  }

  Value Lower(Lowering& b) const {
    const Value x = b.Input();
    if (!use_sequence_length) return Slice(x, axis, x.dim(axis) - 1, 1);
    return TakeAlong(x, Lengths(b) - 1, axis, IndexMode::kClip);
  }
};

struct SequenceReverse : Sequenced {
  void Declare(auto& s) {
    s.Op("SequenceReverse", "Reverses the steps of each sample, up to its length.");
    DeclareLengths(s);
    DeclareAxis(s, 0);
  }

  void Relate(Relations& r) const { RelateLengths(r, KeepShape(r)); }

  Value Lower(Lowering& b) const {
    return ReverseSteps(b.Input(), use_sequence_length ? b.Input(1) : Value());
  }
};

}  // namespace

struct Sequences : OperatorList<SequenceMask, SequenceLast, SequenceReverse> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Sequences>;
