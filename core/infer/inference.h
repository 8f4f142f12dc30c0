#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/dims/dim.h"
#include "core/graph/diagnostic.h"
#include "core/graph/dtype.h"
#include "core/graph/graph.h"
#include "core/graph/shape_spec.h"
#include "core/graph/tensor.h"

namespace shapewright {

class DimPool;
class Rule;

// What the caller knows. Names are those that FindValues takes, so any tensor may be named.
struct Given {
  // Each overrides what a variable declares. In ShapeMode::kClassic a 0 is open.
  std::vector<std::pair<std::string, ShapeSpec>> shapes{};
  std::vector<std::pair<std::string, DType>> dtypes{};
  // Values for named sizes: {"N", 8}.
  std::vector<std::pair<std::string, int64_t>> sizes{};
  // Saved weights, for their shapes and dtypes. Those that the graph lacks are passed over, and so
  // are those that the fields above name.
  const TensorMap* params = nullptr;
};

// An expression too long to repeat, under a name of its own.
struct Definition {
  std::string name;
  std::string expression;
};

// Every shape and dtype of a graph, as far as the graph and the caller settle them.
class Inference {
 public:
  // Nullopt where even the rank is open. An open dim is a symbol, such as `data_0`.
  std::optional<std::span<const Dim>> ShapeOf(ValueId value) const;
  // Nullopt only behind an unknown operator or a conflict.
  std::optional<DType> TypeOf(ValueId value) const { return values_[value].dtype; }
  // Whether the dim depends only on numbers, named sizes and dims that the caller left open.
  bool IsSettled(Dim dim) const;
  bool IsSettled(ValueId value) const;
  // The node's rule with its named sizes filled in; null for a variable or an unknown operator.
  const Rule* RuleOf(const Graph& graph, NodeId node) const;
  // Nullopt where a shape that it needs is open.
  std::optional<Dim> MultiplyAdds(const Graph& graph, NodeId node) const;

  bool complete = false;             // No conflict, and every value is settled.
  std::vector<std::string> symbols;  // The named and open sizes that shapes and requirements use.
  // Python conditions on the symbols that together hold exactly where the graph works.
  std::vector<std::string> requirements;
  // The same, one for one, as sentences: "H is a multiple of 16".
  std::vector<std::string> requirements_in_words;
  // The like, where they also speak of sizes that no input has: those behind an unknown operator.
  std::vector<std::string> bounds;
  std::vector<Definition> definitions;  // Each uses only symbols and earlier definitions.
  std::vector<Diagnostic> errors;       // Conflicts, in graph order.
  std::vector<Diagnostic> warnings;
  std::shared_ptr<DimPool> pool;  // Owns the symbolic dims.

 private:
  friend class Conclusion;

  struct Value {
    uint32_t first_dim = 0;
    int8_t rank = -1;
    std::optional<DType> dtype;
  };
  std::vector<Value> values_;
  std::vector<Dim> dims_;
  std::vector<bool> is_symbol_settled_;
  std::vector<std::pair<NodeId, std::shared_ptr<const Rule>>> named_size_rules_;  // By node.
};

// Conflicts are returned in `errors`. Bad input throws Error: an unknown name, a malformed
// expression, a size past 64 bits.
Inference Infer(const Graph& graph, const Given& given = {});

// Throws the first of the errors, if any, as a Conflict.
void ThrowIfConflict(const Inference& inference);

}  // namespace shapewright
