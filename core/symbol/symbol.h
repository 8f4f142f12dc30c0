#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/dims/dim.h"
#include "core/graph/graph.h"
#include "core/infer/inference.h"

namespace shapewright {

class Backend;
class Executor;
struct BindOptions;
struct ScopeState;
struct SymbolNode;

struct SymbolOutput {
  std::shared_ptr<SymbolNode> node;
  uint32_t index = 0;
};

// In the order of ListArguments, ListOutputs and ListAuxiliaryStates.
template <class T>
struct Listed {
  std::vector<T> arguments;
  std::vector<T> outputs;
  std::vector<T> auxiliary_states;
};

// Shapes as MXNet gives them: 0 is an open dim and () an open rank. In ShapeMode::kNumpy an open
// dim is -1, and an open rank {kOpenRank}.
inline constexpr int64_t kOpenRank = -2;
struct ShapeAnswer {
  std::optional<Listed<Ints>> shapes;  // Nullopt is MXNet's three Nones.
  std::optional<Diagnostic> warning;   // With those: up to ten of the undecided arguments.
};

// How a question is answered. With plain `Infer`, a conflict has no causes or fixes, and the code
// that finds them is not linked.
using InferFunction = Inference (*)(const Graph& graph, const Given& given);
Inference InferAndExplain(const Graph& graph, const Given& given);

// One or more outputs of a network under construction, as MXNet's `Symbol`. A Scope makes them.
// Copies are cheap and share their nodes. Bad input throws Error, and a conflict throws Conflict.
class Symbol {
 public:
  static Symbol Group(std::span<const Symbol> symbols);

  // Of the node, unless the outputs come from several.
  std::optional<std::string> name() const;
  size_t output_count() const { return outputs_.size(); }
  Symbol operator[](size_t index) const;
  Symbol operator[](std::string_view output_name) const;

  std::vector<std::string> ListArguments() const;
  std::vector<std::string> ListOutputs() const;
  std::vector<std::string> ListAuxiliaryStates() const;
  std::vector<std::string> ListInputs() const;
  Symbol GetInternals() const;
  // The inputs of the output nodes; nullopt for a variable.
  std::optional<Symbol> GetChildren() const;

  std::optional<std::string> Attr(std::string_view key) const;
  Attributes ListAttr() const;
  // Each node that has attributes, in graph order.
  std::vector<std::pair<std::string, Attributes>> AttrDict() const;
  // Changes the node, and so every symbol that holds it.
  void SetAttr(std::string_view key, std::string value);

  // A copy in which the named variables are replaced, as MXNet's `net(data=x)`; `name`, unless
  // empty, renames the output node.
  Symbol Compose(std::span<const std::pair<std::string, Symbol>> replacements,
                 std::string_view name = "") const;

  // The nodes that the outputs depend on, in MXNet's order.
  Graph ToGraph() const;

  // Shapes by position, in the order of ListArguments, as a Given. Nullopt skips an argument.
  Given ByPosition(std::span<const std::optional<ShapeSpec>> shapes) const;
  // Answers when the parameters are settled and every other dim follows from those left open.
  ShapeAnswer InferShape(const Given& given = {}, InferFunction infer = InferAndExplain) const;
  Listed<Ints> InferShapePartial(const Given& given = {},
                                 InferFunction infer = InferAndExplain) const;
  Listed<std::optional<DType>> InferType(const Given& given = {}) const;
  // Every tensor, in the order of `GetInternals().ListOutputs()`, with named sizes kept. Nullopt is
  // an open rank.
  std::vector<std::pair<std::string, std::optional<ShapeSpec>>> Shapes(
      const Given& given = {}) const;
  // The shape of one tensor by name, or of this symbol's only output.
  std::optional<ShapeSpec> ShapeOf(std::string_view tensor, const Given& given = {}) const;
  std::optional<ShapeSpec> Shape(const Given& given = {}) const;

  // Include core/runtime/executor.h to use the result.
  Executor Bind(std::shared_ptr<Backend> backend, const BindOptions& options) const;

 private:
  friend class Scope;
  Symbol(std::shared_ptr<ScopeState> scope, std::vector<SymbolOutput> outputs);

  std::shared_ptr<ScopeState> scope_;  // Names the nodes that arithmetic makes.
  std::vector<SymbolOutput> outputs_;
};

}  // namespace shapewright
