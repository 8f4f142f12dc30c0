#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"

// What each tensor is for and what each layer costs: the facts that the reports share.
namespace shapewright {

enum class TensorKind : uint8_t { kInput, kLabel, kParameter, kAuxiliary, kInternal, kOutput };

std::string_view NameOf(TensorKind kind);
inline bool IsWeight(TensorKind kind) {
  return kind == TensorKind::kParameter || kind == TensorKind::kAuxiliary;
}

// By value. A parameter is a variable that FindLearnedValues finds, or one of `weights`.
std::vector<TensorKind> ClassifyTensors(const Graph& graph, const TensorMap& weights);

// A sum, of which some terms may not be known.
struct Tally {
  void Add(std::optional<Dim> term);
  // Python expressions that add up to `known`: one for each kind of term, unless the whole is
  // much shorter as one polynomial.
  std::vector<std::string> Addends() const;
  std::string Formula() const;

  Dim known = 0;
  std::vector<Dim> symbolic_terms{};
  size_t unknown_terms = 0;
};

struct LayerCost {
  NodeId node = 0;
  Tally parameters{};  // Those that no earlier layer reads, so that the layers sum to the total.
  bool shares_parameters = false;
  Tally multiply_adds{};
};

struct Summary {
  std::vector<TensorKind> kinds;
  std::vector<LayerCost> layers;  // One for each operator node, in order.
  Tally parameters;
  Tally auxiliary;
  Tally multiply_adds;
};

Summary Summarize(const Graph& graph, const Inference& inference, const TensorMap& weights);

}  // namespace shapewright
