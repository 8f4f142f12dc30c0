#include <cstdint>
#include <optional>
#include <vector>

#include "core/ops/family.h"
#include "core/ops/lowering.h"
#include "core/ops/mxnet/scalars.h"
#include "core/ops/shared/axes.h"
#include "core/ops/shared/concat.h"

namespace shapewright::mxnet {
namespace {

struct Concatenation {
  bool rnn_parameters = false;
  int64_t dim = 1;

  static std::vector<Concatenation> Variants() { return {{}, {true}}; }

  void Declare(auto& s) {
    s.Op(rnn_parameters ? "_rnn_param_concat" : "Concat", "Joins the inputs along an axis.");
    if (!rnn_parameters) s.Alias({"concat"});
    s.VariadicInputs();
    s.Attr("dim", dim, "The axis to join along.");
  }

  // Gluon leaves open only the weights that read the data, the first input and, in a bidirectional
  // layer, one more. Both read the same features, so MXNet gives them one size.
  void RelateDirections(Relations& r) const {
    constexpr int kBidirectionalParts = 8;  // Two weights and two biases for each direction.
    if (r.input_count() < kBidirectionalParts) return;
    Dims open;
    for (int i = 0; i < r.input_count(); ++i) {
      const std::optional<Dims> part = r.ShapeOf(r.Input(i));
      if (!part) return;
      const Dim size = (*part)[AxisOf(r, dim, *part)];
      if (!size.is_constant()) open.push_back(size);
      if (open.empty()) return;
    }
    if (open.size() != 2) return;
    r.Equal(open[0], open[1], {"needs input weights of one size, but gets {0} and {1}"});
  }

  void Relate(Relations& r) const {
    RelateConcat(r, dim);
    if (rnn_parameters) RelateDirections(r);
  }

  Value Lower(Lowering& b) const { return Concat(b.Inputs(), dim); }
};

struct Stack {
  const char* name = "stack";
  int64_t axis = 0;

  static std::vector<Stack> Variants() { return {{}, {"_npi_stack"}}; }

  void Declare(auto& s) {
    s.Op(name, "Joins inputs of one shape along a new axis.");
    s.Attr("axis", axis, "The new axis's position in the output.");
    s.VariadicInputs();
  }

  void Relate(Relations& r) const {
    for (int i = 1; i < r.input_count(); ++i) r.Equal(r.Input(0), r.Input(i));
    std::optional<Dims> shape = ShapeRankedLike(r, r.Input(), r.Output(), -1);
    if (!shape) return;
    shape->insert(shape->begin() + r.Axis(axis, CountAxes(*shape) + 1), r.input_count());
    r.Equal(r.Output(), *shape);
  }

  Value Lower(Lowering& b) const {
    std::vector<Value> parts = b.Inputs();
    for (Value& part : parts) part = ExpandDims(part, axis);
    return Concat(parts, axis);
  }
};

struct Splitting {
  int64_t axis = 1;
  bool squeeze_axis = false;

  void DeclareAxis(auto& s) {
    s.Attr("axis", axis, "The axis to cut.");
    s.Attr("squeeze_axis", squeeze_axis, "Remove that axis from the parts, where it must be 1.");
    s.Input("data");
  }

  std::optional<Dims> DataShape(Relations& r) const {
    if (std::optional<Dims> data = r.ShapeOf(r.Input())) return data;
    for (int i = 1; i < r.output_count(); ++i) r.SameRank(r.Output(i), r.Output());
    return ShapeBeforeDropping(r, r.Input(), r.Output(), squeeze_axis ? 1 : 0);
  }

  Dims PartShape(Relations& r, Dims data, int along, Dim size) const {
    data[along] = size;
    if (!squeeze_axis) return data;
    r.Equal(size, 1, {"can remove axis {2} only from parts of size 1, but they are {0}", along});
    const Dims rest = Without(data, along);
    return r.shape_mode() == ShapeMode::kNumpy ? rest : AsMxnetShape(rest);
  }

  std::vector<Value> LowerFrom(Lowering& b, int64_t along, Dim begin) const {
    std::vector<Value> parts;
    for (int i = 0; i < b.output_count(); ++i) {
      const Dim size = squeeze_axis ? 1 : b.OutputShape(i)[CheckedAxis(along, b.Input().rank())];
      parts.push_back(Slice(b.Input(), along, begin, size));
      begin += size;
    }
    return parts;
  }
};

struct EvenSplit : Splitting {
  int64_t num_outputs = 1;

  void Declare(auto& s) {
    s.Op("SliceChannel", "Cuts an axis into equal parts.").Alias({"split"});
    s.Attr("num_outputs", num_outputs, "The number of parts.").Required().AtLeast(1);
    DeclareAxis(s);
    s.NumberedOutputs(num_outputs);
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = DataShape(r);
    if (!data) {
      for (int i = 1; i < r.output_count(); ++i) r.Equal(r.Output(i), r.Output());
      return;
    }
    const int along = AxisOf(r, axis, *data);
    const Dim size = r.Quotient((*data)[along], r.output_count(),
                                {"cannot cut {0} on axis {2} into {1} equal parts", along});
    const Dims part = PartShape(r, *data, along, size);
    for (int i = 0; i < r.output_count(); ++i) r.Equal(r.Output(i), part);
  }

  std::vector<Value> Lower(Lowering& b) const { return LowerFrom(b, axis, 0); }
};

struct SplitAtIndices : Splitting {
  enum class Form : uint8_t { kAnyAxis, kColumns, kDepth };

  Form form = Form::kAnyAxis;
  Dims indices{};
  int64_t sections = 0;

  static std::vector<SplitAtIndices> Variants() {
    return {{}, {{}, Form::kColumns}, {{}, Form::kDepth}};
  }

  void Declare(auto& s) {
    if (form == Form::kColumns) {
      s.Op("_npi_hsplit", "Cuts axis 1, or a vector, at given positions or into sections.");
    } else if (form == Form::kDepth) {
      s.Op("_npi_dsplit", "Cuts axis 2 at given positions, or into sections.");
    } else {
      s.Op("_split_v2", "Cuts an axis at given positions, or into sections.");
    }
    s.Attr("indices", indices, "Where each part begins.").Required().AtLeast(0);
    DeclareAxis(s);
    s.Attr("sections", sections, "Unless 0, the number of parts. The first may be longer by 1.")
        .AtLeast(0);
    const int64_t count = sections > 0 ? sections : CountAxes(indices);
    s.Check(count > 0, "needs `indices` or `sections`");
    if (count > 1) s.NumberedOutputs(count);
  }

  int64_t CutAxis(int rank) const {
    if (form == Form::kAnyAxis) return axis;
    if (form == Form::kDepth) return 2;
    return rank > 1 ? 1 : 0;
  }

  Dim PartSize(Dim whole, int part) const {
    if (whole == 0) return 0;  // Wherever the cuts are.
    if (sections > 0) return CeilDiv(whole - part, sections);
    return (part + 1 < CountAxes(indices) ? indices[part + 1] : whole) - indices[part];
  }

  void Relate(Relations& r) const {
    const std::optional<Dims> data = DataShape(r);
    if (!data) return;
    const int along = AxisOf(r, CutAxis(CountAxes(*data)), *data);
    for (int i = 0; i < r.output_count(); ++i) {
      r.Equal(r.Output(i), PartShape(r, *data, along, PartSize((*data)[along], i)));
    }
  }

  std::vector<Value> Lower(Lowering& b) const {
    return LowerFrom(b, CutAxis(b.Input().rank()), sections > 0 ? 0 : indices[0]);
  }
};

}  // namespace

struct Joins : OperatorList<Concatenation, Stack, EvenSplit, SplitAtIndices> {};

}  // namespace shapewright::mxnet

template struct shapewright::Family<shapewright::mxnet::Joins>;
