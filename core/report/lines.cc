#include "core/report/lines.h"

#include <algorithm>
#include <utility>

#include "core/report/told_sizes.h"

namespace shapewright {
namespace {

constexpr size_t kMostShapes = 8;

class Describer {
 public:
  Describer(const Graph& graph, const Inference& inference)
      : graph_(graph), inference_(inference), told_(graph, inference) {}

  void AddTo(LineShapes& line, ValueId value) const {
    std::optional<ShapeSpec> dims;
    if (const auto shape = inference_.ShapeOf(value)) {
      dims.emplace();
      for (const Dim dim : *shape) dims->push_back(SpecOf(dim));
    }
    const std::optional<DType> dtype = inference_.TypeOf(value);
    const auto is_same = [&](const LineShapes::Shape& known) {
      return known.dims == dims && known.dtype == dtype;
    };
    if (std::ranges::any_of(line.shapes, is_same)) return;
    if (line.shapes.size() == kMostShapes) {
      line.has_more = true;
    } else {
      line.shapes.push_back({graph_.NameOf(value), std::move(dims), dtype});
    }
  }

 private:
  DimSpec SpecOf(Dim dim) const {
    if (dim.is_constant()) return dim.value();
    return told_.Tells(dim) ? DimSpec(ToString(dim)) : DimSpec();
  }

  const Graph& graph_;
  const Inference& inference_;
  ToldSizes told_;
};

}  // namespace

std::vector<LineShapes> FindLineShapes(const StatementTensors& tensors, const Graph& network,
                                       const Given& given, const Inference& inference) {
  const Describer used(network, inference);
  std::optional<Inference> of_wider;
  std::optional<Describer> unused;
  try {
    if (tensors.wider)
      unused.emplace(*tensors.wider, of_wider.emplace(Infer(*tensors.wider, given)));
  } catch (const Error&) {
    // A fault in what the network does not use costs only those lines their shapes.
  }
  std::vector<LineShapes> lines;
  for (const auto& [location, values, is_cut_short] : tensors.statements) {
    LineShapes line = {.location = location, .has_more = is_cut_short};
    for (const ValueId value : values) {
      const bool is_used = value < tensors.shared_values;
      if (is_used) line.values.push_back(value);
      if (line.has_more && line.shapes.size() == kMostShapes) continue;
      if (is_used) {
        used.AddTo(line, value);
      } else if (unused) {
        unused->AddTo(line, value);
      }
    }
    if (!line.shapes.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace shapewright
