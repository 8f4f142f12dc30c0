#include "core/infer/premises.h"

#include <algorithm>
#include <string_view>

namespace shapewright {
namespace {

// Hands out what the caller says of each value, as the values come by in order.
template <class T>
class CallersWord {
 public:
  CallersWord(const Graph& graph, const std::vector<std::pair<std::string, T>>& by_name) {
    if (by_name.empty()) return;
    std::vector<std::string_view> names;
    names.reserve(by_name.size());
    for (const auto& entry : by_name) names.push_back(entry.first);
    const auto found = FindValues(graph, names);
    for (size_t i = 0; i < names.size(); ++i) {
      if (found[i].empty()) ThrowUnknownTensor(graph, names[i]);
      for (const ValueId value : found[i]) entries_.emplace_back(value, &by_name[i].second);
    }
    std::ranges::sort(entries_);
  }

  // Of several, the last one given.
  const T* About(ValueId value) {
    const T* word = nullptr;
    while (next_ < entries_.size() && entries_[next_].first == value)
      word = entries_[next_++].second;
    return word;
  }

 private:
  std::vector<std::pair<ValueId, const T*>> entries_;
  size_t next_ = 0;
};

const Tensor* SavedFor(const Node& node, const TensorMap* params) {
  if (params == nullptr || !node.is_variable()) return nullptr;
  const auto found = params->find(node.name);
  return found == params->end() || !found->second ? nullptr : &found->second;
}

}  // namespace

Premises GatherPremises(const Graph& graph, const Given& given) {
  CallersWord<ShapeSpec> shapes(graph, given.shapes);
  CallersWord<DType> dtypes(graph, given.dtypes);
  const bool has_scalars = graph.shape_mode == ShapeMode::kNumpy;
  Premises premises = {{}, {}, given.sizes};
  for (ValueId value = 0; value < graph.value_count(); ++value) {
    const Node& node = graph.node(graph.ProducerOf(value));
    const Operation& operation = *node.operation;
    const Tensor* const saved = SavedFor(node, given.params);

    if (const ShapeSpec* const spec = shapes.About(value);
        spec && (has_scalars || !spec->empty())) {
      premises.shapes.push_back({value, Witness::kCaller, spec, {}});
    } else if (saved != nullptr && (has_scalars || !saved->shape().empty())) {
      premises.shapes.push_back({value, Witness::kParams, nullptr, saved->shape()});
    } else if (operation.declared_shape) {
      premises.shapes.push_back({value, Witness::kDeclaration, &*operation.declared_shape, {}});
    }

    if (const DType* const dtype = dtypes.About(value)) {
      premises.dtypes.push_back({value, *dtype});
    } else if (saved != nullptr) {
      premises.dtypes.push_back({value, saved->dtype()});
    } else if (operation.declared_dtype) {
      premises.dtypes.push_back({value, *operation.declared_dtype});
    }
  }
  return premises;
}

}  // namespace shapewright
