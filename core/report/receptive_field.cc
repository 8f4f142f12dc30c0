#include "core/report/receptive_field.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/dims/polynomial.h"
#include "core/infer/rule.h"

namespace shapewright {
namespace {

using Shape = std::span<const Dim>;

// Neighbours along the axis see the input `stride / spread` apart.
struct AxisField {
  int axis;
  Dim size = 1;
  Dim stride = 1;
  Dim spread = 1;
};

struct Field {
  Reach reach = Reach::kNoInput;
  std::vector<AxisField> axes{};
  Dim batch{};  // The first dim where the first window slid.
};

bool HasSameAxes(const Field& field, const auto& others) {
  return std::ranges::equal(field.axes, others,
                            [](const auto& a, const auto& b) { return a.axis == b.axis; });
}

Field Slide(Field field, const Footprints& footprints, Shape input) {
  const auto covers_axis = [&](const Footprint& window) {
    return window.span == input[window.axis] && window.stride == window.span &&
           window.spread == Dim(1) && window.span != Dim(1);
  };
  if (field.reach == Reach::kNoInput) return field;
  if (field.reach == Reach::kNoWindow) {
    field = {Reach::kWindow, {}, input[0]};
    for (const Footprint& window : footprints) field.axes.push_back({window.axis});
  }
  if (field.reach != Reach::kWindow) return field;
  if (!HasSameAxes(field, footprints)) return {Reach::kLost, {}, field.batch};
  if (std::ranges::all_of(footprints, covers_axis)) return {Reach::kEverything};
  for (size_t i = 0; i < footprints.size(); ++i) {
    AxisField& axis = field.axes[i];
    axis.size += CeilDiv((footprints[i].span - 1) * axis.stride, axis.spread);
    axis.stride *= footprints[i].stride;
    axis.spread *= footprints[i].spread;
    CancelCommonFactors(axis.stride, axis.spread);
  }
  return field;
}

bool IsMultiple(Dim a, Dim b) {
  if (a.is_constant() && b.is_constant()) return b.value() != 0 && a.value() % b.value() == 0;
  return !b.is_constant() && DivideExactly(a, b).has_value();
}

// Whether the spatial axes stay where and as dense as they were: the operator works on the other
// axes, or else it only pads or crops.
bool KeepsAxes(const Field& field, Shape input, Shape output) {
  if (input.size() != output.size()) return false;
  bool changes_spatial = false;
  bool changes_other = false;
  for (size_t i = 0; i < input.size(); ++i) {
    if (input[i] == output[i]) continue;
    const bool is_spatial =
        std::ranges::find(field.axes, static_cast<int>(i), &AxisField::axis) != field.axes.end();
    if (is_spatial && (IsMultiple(input[i], output[i]) || IsMultiple(output[i], input[i])))
      return false;
    (is_spatial ? changes_spatial : changes_other) = true;
  }
  return !changes_spatial || (!changes_other && Product(input) != Product(output));
}

// Whether the second input only lends its size to the first, as in a crop.
bool IsCutToMatch(const Field& field, Shape first, Shape second, Shape output) {
  if (field.reach != Reach::kWindow || second.size() != output.size() ||
      !KeepsAxes(field, first, output)) {
    return false;
  }
  const auto is_of_second = [&](const AxisField& each) {
    return output[each.axis] == second[each.axis];
  };
  const auto is_of_first = [&](const AxisField& each) {
    return output[each.axis] == first[each.axis];
  };
  return std::ranges::all_of(field.axes, is_of_second) &&
         !std::ranges::all_of(field.axes, is_of_first);
}

void Merge(Field& merged, const Field& field) {
  if (field.reach > merged.reach) {
    merged = field;
  } else if (field.reach == Reach::kWindow && merged.reach == Reach::kWindow) {
    if (!HasSameAxes(merged, field.axes)) merged = {Reach::kLost, {}, field.batch};
    for (size_t i = 0; i < merged.axes.size(); ++i) {
      merged.axes[i].size = Max(merged.axes[i].size, field.axes[i].size);
    }
  }
}

class Tracker {
 public:
  Tracker(const Graph& graph, const Inference& inference) : graph_(graph), inference_(inference) {}

  void AddVariable(TensorKind kind) {
    fields_.push_back({kind == TensorKind::kInput ? Reach::kNoWindow : Reach::kNoInput});
  }

  void AddLayer(NodeId id) {
    try {
      fields_.push_back(FieldOf(id));
    } catch (const std::overflow_error&) {
      fields_.push_back({Reach::kLost});
    }
  }

  ReceptiveField Last() const {
    ReceptiveField last = {fields_.back().reach};
    for (const AxisField& axis : fields_.back().axes) {
      if (!inference_.IsSettled(axis.size)) return {Reach::kLost};
      last.sizes.push_back(axis.size);
    }
    return last;
  }

 private:
  Field FieldOf(NodeId id) const {
    const Node& node = graph_.node(id);
    const Rule* const rule = inference_.RuleOf(graph_, id);
    std::vector<Dims> inputs;
    std::vector<Dims> outputs;
    const auto add = [&](std::vector<Dims>& shapes, ValueId value) {
      const auto shape = inference_.ShapeOf(value);
      if (shape) shapes.emplace_back(*shape);
      return shape.has_value();
    };
    bool is_known = rule != nullptr;
    for (const ValueId input : node.inputs) is_known = is_known && add(inputs, input);
    for (uint32_t i = 0; i < node.output_count(); ++i) {
      is_known = is_known && add(outputs, node.first_output + i);
    }
    if (!is_known) return {Reach::kLost};
    const Footprints footprints = rule->FootprintsOf({inputs, outputs});
    const bool is_product = rule->has_multiply_adds && footprints.empty();
    if (inputs.size() == 2 && footprints.empty()) {
      const Field& first = fields_[graph_.ProducerOf(node.inputs[0])];
      if (IsCutToMatch(first, inputs[0], inputs[1], outputs[0])) return first;
    }
    Field merged;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Field& field = fields_[graph_.ProducerOf(node.inputs[i])];
      if (i == 0 && !footprints.empty()) {
        Merge(merged, Slide(field, footprints, inputs[0]));
      } else if (field.reach != Reach::kWindow && field.reach != Reach::kLost) {
        Merge(merged, field);
      } else if (is_product && outputs[0].size() == 2 && outputs[0][0] == field.batch) {
        return {Reach::kEverything};
      } else if (!is_product && KeepsAxes(field, inputs[i], outputs[0])) {
        Merge(merged, field);
      } else {
        Merge(merged, {Reach::kLost, {}, field.batch});
      }
    }
    return merged;
  }

  const Graph& graph_;
  const Inference& inference_;
  std::vector<Field> fields_;  // By node.
};

}  // namespace

std::vector<ReceptiveField> FindReceptiveFields(const Graph& graph, const Inference& inference,
                                                std::span<const TensorKind> kinds) {
  Tracker tracker(graph, inference);
  std::vector<ReceptiveField> fields;
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    const Node& node = graph.node(id);
    node.is_variable() ? tracker.AddVariable(kinds[node.first_output]) : tracker.AddLayer(id);
    fields.push_back(tracker.Last());
  }
  return fields;
}

}  // namespace shapewright
