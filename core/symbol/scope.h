#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/graph/graph.h"
#include "core/symbol/symbol.h"

namespace shapewright {

// A number or a named size: {"N", -1}.
struct TupleItem {
  // NOLINTBEGIN(google-explicit-constructor)
  TupleItem(int number) : text(std::to_string(number)) {}
  TupleItem(int64_t number) : text(std::to_string(number)) {}
  TupleItem(const char* size) : text(size) {}
  // NOLINTEND(google-explicit-constructor)
  std::string text;
};

// An attribute written the C++ way: {"kernel", {3, 3}}, {"no_bias", true}, {"act_type", "relu"}.
struct Keyword : Attribute {
  Keyword(std::string key, std::string text);
  Keyword(std::string key, const char* text);
  Keyword(std::string key, bool flag);
  Keyword(std::string key, int number);
  Keyword(std::string key, int64_t number);
  Keyword(std::string key, double number);
  Keyword(std::string key, std::initializer_list<TupleItem> tuple);
};

// The operation of a `Custom` node, or null where the user has no rule for that `op_type`.
using CustomLookup = std::function<std::shared_ptr<const Operation>(const std::string& op_type,
                                                                    const Attributes& attributes)>;

// A call of an operator, in full.
struct Call {
  std::string op{};  // A name or an alias. In lower case it is also the stem of an automatic name.
  std::vector<Symbol> inputs{};
  std::vector<std::pair<std::string, Symbol>> named_inputs{};
  Attributes attributes{};       // One that the operator does not declare is an error.
  Attributes user_attributes{};  // MXNet's `attr={...}`: kept, and never checked.
  std::string name{};            // Empty for an automatic one.
  std::string name_stem{};  // Overrides the stem: `mx.sym.random.normal` makes `_random_normal0`.
  CustomLookup find_custom{};
};

struct VariableOptions {
  std::optional<ShapeSpec> shape{};
  std::optional<DType> dtype{};
  Attributes attributes{};
};

// MXNet's NameManager.
struct Names {
  // The prefix and `name` or, if that is empty, the prefix, `stem` and how often that came before.
  std::string Next(std::string_view name, const std::string& stem);

  std::string prefix{};
  std::map<std::string, int64_t, std::less<>> counters{};
};

// Makes symbols, and holds what MXNet keeps in globals: the counters behind automatic names, the
// name prefix and the attribute scope. Copies share that state, which is for one thread at a time.
class Scope {
 public:
  Scope();
  // The scope that made `symbol`.
  static Scope Of(const Symbol& symbol);

  Symbol Variable(std::string name, const VariableOptions& options = {});
  // Inputs that are left out become variables called `<node>_<input>`.
  Symbol Apply(Call call);
  Symbol Apply(std::string op, std::vector<Symbol> inputs,
               std::initializer_list<Keyword> attributes = {}, std::string name = "");
  // The graph's outputs as a symbol of this scope.
  Symbol Import(const Graph& graph, const CustomLookup& find_custom = {});
  // The same nodes, for arithmetic and questions that follow this scope's state.
  Symbol Adopt(const Symbol& symbol) const;

  // `with mx.name.Prefix(prefix):`, which also restarts the counters. An empty prefix gives
  // `with mx.name.NameManager():`.
  void PushNames(std::string prefix);
  // Goes on from those counters.
  void PushNames(std::shared_ptr<Names> names);
  void PopNames();
  // `with mx.AttrScope(...):`
  void PushAttributes(const Attributes& attributes);
  void PopAttributes();

  // `mx.set_np_shape`: how the scope's symbols are inferred, and the shapes of new variables read.
  void SetShapeMode(ShapeMode mode);
  ShapeMode shape_mode() const;

  // Where the nodes that are made from now on come from.
  void SetOrigin(std::shared_ptr<const CallSite> origin);
  // How many nodes this scope has made.
  size_t node_count() const;

 private:
  explicit Scope(std::shared_ptr<ScopeState> state) : state_(std::move(state)) {}

  std::shared_ptr<ScopeState> state_;
};

}  // namespace shapewright
