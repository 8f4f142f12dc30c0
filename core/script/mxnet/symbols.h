#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/script/interpreter/call_stack.h"
#include "core/script/interpreter/objects.h"
#include "core/symbol/arithmetic.h"
#include "core/symbol/symbol.h"

// The Symbol API as a script sees it.
namespace shapewright::script {

struct InnerShapes;

class SymbolValue : public Extension {
 public:
  explicit SymbolValue(Symbol symbol) : symbol(std::move(symbol)) {}

  std::string_view TypeName() const override { return "Symbol"; }
  std::string Repr(Interpreter& in) override;
  Natives Methods() const override;
  Value Attribute(Interpreter& in, const Value& name) override;
  bool is_callable() const override { return true; }
  Value Call(Interpreter& in, Arguments& arguments) override;
  Value Operate(Interpreter& in, Op op, const Value& left, const Value& right) override;
  bool Truth(Interpreter& in) override;
  std::optional<int64_t> Length() override { return static_cast<int64_t>(symbol.output_count()); }
  Value Item(Interpreter& in, const Value& index) override;

  // A symbol picked out of this one.
  Value Part(Heap& heap, Symbol part);

  Symbol symbol;
  Value whole;  // The symbol that this one was picked out of, which has a say in its shape.
  std::shared_ptr<const InnerShapes> inner_shapes;  // Once a part's has been asked for.
  Value shape;                                      // Once it has been asked for and is settled.
  uint32_t edits_at_shape = 0;
};

// symbol_value.cc
Value ValueOf(Heap& heap, Symbol symbol);
Symbol& ToSymbol(const Value& value);
// Of the first two arguments, each a symbol or a number.
Value CombineBy(Interpreter& in, Arithmetic how, Arguments& arguments);
// Charges for one walk over the symbol's graph.
Graph GraphOf(Interpreter& in, const Symbol& symbol);

// Brackets the making of nodes: gives them their origin, and charges for them.
class NodeMaking {
 public:
  NodeMaking(Interpreter& in, const Arguments& arguments, Positions positions = {});
  // `text_bytes` is what each new node holds in names and attributes.
  Value Finish(Symbol symbol, size_t text_bytes = 0);

 private:
  Interpreter& in_;
  size_t nodes_before_;
};

// operators.cc. `prefix` and `name` make up a common operator's name; unset where there is no such
// one.
Value FindOperator(Interpreter& in, std::string_view prefix, std::string_view name);
Value FindOperatorInModule(Interpreter& in, std::string_view module, std::string_view name);
Value FindRareOperatorInModule(Interpreter& in, std::string_view module, std::string_view name);
void ListOperatorsInModule(std::string_view module, std::vector<std::string_view>& names);
Natives SymbolFunctions();

// questions.cc: all that needs inference. The first argument is the symbol.
Value ShapeOf(Interpreter& in, SymbolValue& symbol);
Value InferShape(Interpreter& in, Arguments& arguments);
Value InferShapePartial(Interpreter& in, Arguments& arguments);
Value InferType(Interpreter& in, Arguments& arguments);
Value DebugText(Interpreter& in, Arguments& arguments);
Value PrintSummary(Interpreter& in, Arguments& arguments);
// Throws the first conflict, and then takes the graph for the report.
Inference InferOrStop(Interpreter& in, Graph& graph, const Given& given);

}  // namespace shapewright::script
