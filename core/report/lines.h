#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/graph/graph.h"
#include "core/graph/shape_spec.h"
#include "core/infer/inference.h"

// The shapes that an editor writes beside the lines of a script.
namespace shapewright {

// The tensors that each statement of a script assigned, returned or gave.
struct StatementTensors {
  struct Statement {
    Location location{};
    std::vector<ValueId> values{};
    bool is_cut_short = false;
  };

  std::vector<Statement> statements{};  // In the order of the text.
  // It holds them all. Absent where the network does.
  std::optional<Graph> wider{};
  size_t shared_values = 0;  // The values below this have the same positions in the network.
};

struct LineShapes {
  struct Shape {
    std::string name;  // Of the first tensor that has it.
    std::optional<ShapeSpec> dims;
    std::optional<DType> dtype;
  };

  Location location{};
  std::vector<Shape> shapes{};  // The first few different ones.
  bool has_more = false;
  std::vector<ValueId> values{};  // Those that the network uses.
};

// `inference` is of `network`, with `given`.
std::vector<LineShapes> FindLineShapes(const StatementTensors& tensors, const Graph& network,
                                       const Given& given, const Inference& inference);

}  // namespace shapewright
