#include "core/symbol/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/ops/mxnet/dialect.h"
#include "core/symbol/symbol_node.h"

namespace shapewright {
namespace {

// Networks have a few dozen kinds of layer. A script that makes each one differently gains nothing.
constexpr size_t kMostConfigured = 4096;

// The initialiser that MXNet notes on a variable that becomes this input, or "".
std::string_view DefaultInitializer(std::string_view op, size_t slot) {
  if (slot == 1 && op == "LeakyReLU") return R"(["Constant", {"value": 0.25}])";
  if (slot == 1 && op == "UpSampling") return R"(["bilinear", {}])";
  if (slot == 1 && op == "IdentityAttachKLSparseReg") return R"(["zero", {}])";
  if (slot < 3 || !op.contains("BatchNorm")) return "";
  return slot == 3 ? R"(["zero", {}])" : R"(["one", {}])";
}

void NoteInitializer(const Operation& reader, size_t slot, SymbolNode& input) {
  if (!input.operation->is_variable()) return;
  const std::string_view initializer = DefaultInitializer(reader.op, slot);
  if (initializer.empty() || FindAttribute(input.operation->attributes, "__init__") != nullptr)
    return;
  auto noted = std::make_shared<Operation>(*input.operation);
  noted->attributes.push_back({"__init__", std::string(initializer)});
  input.operation = std::move(noted);
}

void Merge(Attributes& into, const Attributes& more) {
  for (const auto& [key, value] : more) SetAttribute(into, StoredKey(key), value);
}

std::string StemOf(const Call& call) {
  std::string stem = call.name_stem.empty() ? call.op : call.name_stem;
  for (char& c : stem) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return stem;
}

// MXNet lets an operator with no attributes of its own take any. Gives whether that happens here.
bool CheckDeclared(const OperatorInfo& info, const Attributes& attributes) {
  for (const std::string& name : UndeclaredAttributes(info, attributes)) {
    if (StoredKey(name) != name) continue;
    if (info.attributes.empty() && std::ranges::find(info.inputs, name) == info.inputs.end())
      return true;
    std::vector<std::string_view> known = info.inputs;
    if (std::ranges::find(known, name) != known.end()) {
      throw Error("bad-inputs", fmt::format("needs a symbol for `{}`", name));
    }
    for (const AttributeInfo& attribute : info.attributes) known.push_back(attribute.name);
    throw Error("unknown-attribute", fmt::format("gets `{}`, which {} does not have{}", name,
                                                 info.name, DidYouMean(name, known)));
  }
  return false;
}

ScopeState::Configured& Configure(ScopeState& state, const Registry::Entry* entry,
                                  const std::string& op, Attributes attributes,
                                  size_t input_count) {
  std::string key = op + '\0' + std::to_string(input_count);
  for (const auto& [name, value] : attributes) {
    key.append(1, '\0')
        .append(name)
        .append(1, '\0')
        .append(std::to_string(value.size()))
        .append(value);
  }
  if (const auto found = state.configured.find(key); found != state.configured.end())
    return found->second;
  ScopeState::Configured configured;
  configured.operation = entry != nullptr
                             ? Instantiate(*entry, std::move(attributes), input_count)
                             : UnknownOperation(op, std::move(attributes), input_count, 1);
  if (state.configured.size() == kMostConfigured) state.configured.clear();
  return state.configured[std::move(key)] = std::move(configured);
}

// As in MXNet, it carries a copy of its operator's attributes, `__lr_mult__` among them.
const std::shared_ptr<const Operation>& VariableFor(ScopeState::Configured& configured,
                                                    size_t slot) {
  const Operation& operation = *configured.operation;
  configured.variables.resize(operation.inputs.size());
  if (!configured.variables[slot]) {
    SymbolNode variable;
    variable.operation = mxnet::VariableOperation(operation.attributes, ShapeMode::kClassic);
    NoteInitializer(operation, slot, variable);
    configured.variables[slot] = variable.operation;
  }
  return configured.variables[slot];
}

// The symbol for each of the operation's inputs; null where the call leaves one out.
std::vector<const Symbol*> MatchInputs(const Call& call, const Operation& operation) {
  if (call.inputs.size() > operation.inputs.size()) {
    throw Error("bad-inputs",
                fmt::format("gets {} inputs, but {} takes {} here", call.inputs.size(),
                            operation.op, operation.inputs.size()));
  }
  std::vector<const Symbol*> inputs(operation.inputs.size());
  size_t next = 0;
  for (const Symbol& symbol : call.inputs) inputs[next++] = &symbol;
  for (const auto& [name, symbol] : call.named_inputs) {
    size_t slot =
        std::ranges::find(operation.inputs, name, &InputSlot::name) - operation.inputs.begin();
    if (!operation.rule) slot = next++;
    if (slot >= inputs.size()) {
      std::string listed;
      for (const InputSlot& input : operation.inputs)
        listed += (listed.empty() ? "" : ", ") + input.name;
      throw Error("bad-inputs",
                  fmt::format("has no input called `{}`; with these attributes it takes {}", name,
                              listed.empty() ? "none" : listed));
    }
    if (inputs[slot] != nullptr) throw Error("bad-inputs", fmt::format("gets `{}` twice", name));
    inputs[slot] = &symbol;
  }
  for (size_t slot = 0; slot < inputs.size(); ++slot) {
    if (inputs[slot] == nullptr || inputs[slot]->output_count() == 1) continue;
    throw Error("bad-inputs",
                fmt::format("gets a symbol with {} outputs as its `{}`; pick one of them",
                            inputs[slot]->output_count(), operation.inputs[slot].name));
  }
  return inputs;
}

std::shared_ptr<const Operation> FindCustom(const CustomLookup& find, std::string_view op,
                                            const Attributes& attributes) {
  const std::string* const op_type =
      op == "Custom" && find ? FindAttribute(attributes, "op_type") : nullptr;
  return op_type == nullptr ? nullptr : find(*op_type, attributes);
}

// A file tells only of those outputs of a Custom node that are used.
std::shared_ptr<const Operation> OperationOfSaved(const Node& node, const CustomLookup& find) {
  try {
    auto custom = FindCustom(find, node.operation->op, node.operation->attributes);
    if (!custom) return node.operation;
    if (custom->inputs.size() == node.inputs.size() &&
        custom->output_suffixes.size() >= node.output_count()) {
      return custom;
    }
    throw Error("custom-rule", "has other inputs or outputs than its registered class lists");
  } catch (const Error& error) {
    throw AtNode(error, node.name);
  }
}

// As MXNet reads an older file in NumPy's mode: a declared 0 is still an open dim.
std::shared_ptr<const Operation> WithNumpyShape(std::shared_ptr<const Operation> operation) {
  if (!operation->declared_shape) return operation;
  ShapeSpec shape = *operation->declared_shape;
  std::ranges::replace(shape, DimSpec(0), DimSpec());
  std::ranges::replace(shape, DimSpec(), DimSpec("-1"));
  Attributes attributes = operation->attributes;
  SetAttribute(attributes, "__shape__", ToString(shape));
  return mxnet::VariableOperation(std::move(attributes), ShapeMode::kNumpy);
}

std::shared_ptr<SymbolNode> NewNode(ScopeState& state, std::string name,
                                    std::shared_ptr<const Operation> operation) {
  auto node = std::make_shared<SymbolNode>();
  node->name = std::move(name);
  node->operation = std::move(operation);
  node->origin = state.origin;
  ++state.node_count;
  return node;
}

Location PlaceOf(const ScopeState& state) {
  return state.origin ? state.origin->location : Location();
}

}  // namespace

Keyword::Keyword(std::string key, std::string text) : Attribute{std::move(key), std::move(text)} {}
Keyword::Keyword(std::string key, const char* text) : Attribute{std::move(key), text} {}
Keyword::Keyword(std::string key, bool flag) : Attribute{std::move(key), flag ? "True" : "False"} {}
Keyword::Keyword(std::string key, int number) : Attribute{std::move(key), std::to_string(number)} {}
Keyword::Keyword(std::string key, int64_t number)
    : Attribute{std::move(key), std::to_string(number)} {}
Keyword::Keyword(std::string key, double number)
    : Attribute{std::move(key), fmt::format("{}", number)} {}
Keyword::Keyword(std::string key, std::initializer_list<TupleItem> tuple)
    : Attribute{std::move(key), "("} {
  for (const TupleItem& item : tuple) value += (value.size() > 1 ? ", " : "") + item.text;
  value += tuple.size() == 1 ? ",)" : ")";
}

std::string Names::Next(std::string_view name, const std::string& stem) {
  return prefix + (name.empty() ? stem + std::to_string(counters[stem]++) : std::string(name));
}

Scope::Scope() : state_(std::make_shared<ScopeState>()) {}

Scope Scope::Of(const Symbol& symbol) { return Scope(symbol.scope_); }

Symbol Scope::Variable(std::string name, const VariableOptions& options) {
  Attributes attributes = state_->attributes.back();
  Merge(attributes, options.attributes);
  if (options.shape) {
    ShapeSpec shape = *options.shape;
    const bool is_classic = state_->shape_mode == ShapeMode::kClassic;
    // How MXNet writes an open dim.
    std::ranges::replace(shape, DimSpec(), is_classic ? DimSpec(0) : DimSpec("-1"));
    SetAttribute(attributes, "__shape__", ToString(shape));
  }
  if (options.dtype) {
    SetAttribute(attributes, "__dtype__", std::to_string(static_cast<int>(*options.dtype)));
  }
  try {
    auto operation = mxnet::VariableOperation(std::move(attributes), state_->shape_mode);
    const std::shared_ptr<SymbolNode> node = NewNode(*state_, name, std::move(operation));
    if (options.shape) node->shape_mode = state_->shape_mode;
    return {state_, {{node, 0}}};
  } catch (const Error& error) {
    throw AtNode(error, name, PlaceOf(*state_));
  }
}

Symbol Scope::Apply(Call call) {
  const bool is_custom = call.op == "Custom";
  const Registry::Entry* const entry = is_custom ? nullptr : mxnet::FindOperator(call.op);
  if (entry == nullptr && !is_custom) {
    if (const std::string_view why = mxnet::Operators().WhyLeftOut(call.op); !why.empty()) {
      throw Error("left-out", fmt::format("`{}` is not here: {}", call.op, why), PlaceOf(*state_));
    }
    throw Error("unknown-operator",
                fmt::format("there is no operator called `{}`{}", call.op,
                            mxnet::Operators().Suggest(call.op)),
                PlaceOf(*state_));
  }
  const std::string name = state_->names.back()->Next(call.name, StemOf(call));
  try {
    const bool ignores_attributes = entry != nullptr && CheckDeclared(entry->info, call.attributes);
    Attributes attributes = std::move(call.attributes);
    for (Attribute& attribute : attributes) attribute.name = StoredKey(attribute.name);
    Merge(attributes, state_->attributes.back());
    Merge(attributes, call.user_attributes);
    // Not kept for the next like call, since the user may register another class by then.
    ScopeState::Configured custom = {FindCustom(call.find_custom, call.op, attributes), {}};
    ScopeState::Configured& configured =
        custom.operation ? custom
                         : Configure(*state_, entry, call.op, std::move(attributes),
                                     call.inputs.size() + call.named_inputs.size());
    const Operation& operation = *configured.operation;
    const std::vector<const Symbol*> inputs = MatchInputs(call, operation);
    const std::shared_ptr<SymbolNode> node = NewNode(*state_, name, configured.operation);
    node->ignores_attributes = ignores_attributes;
    node->inputs.reserve(inputs.size());
    for (size_t slot = 0; slot < inputs.size(); ++slot) {
      if (inputs[slot] != nullptr) {
        node->inputs.push_back(inputs[slot]->outputs_[0]);
        NoteInitializer(operation, slot, *node->inputs.back().node);
        continue;
      }
      std::string variable = name + "_" + operation.inputs[slot].name;
      node->inputs.push_back(
          {NewNode(*state_, std::move(variable), VariableFor(configured, slot)), 0});
    }
    std::vector<SymbolOutput> outputs;
    for (uint32_t i = 0; i < operation.output_suffixes.size(); ++i) outputs.push_back({node, i});
    return {state_, std::move(outputs)};
  } catch (const Error& error) {
    throw AtNode(error, name, PlaceOf(*state_));
  }
}

Symbol Scope::Apply(std::string op, std::vector<Symbol> inputs,
                    std::initializer_list<Keyword> attributes, std::string name) {
  return Apply({.op = std::move(op),
                .inputs = std::move(inputs),
                .attributes = {attributes.begin(), attributes.end()},
                .name = std::move(name)});
}

Symbol Scope::Import(const Graph& graph, const CustomLookup& find_custom) {
  if (graph.outputs.empty()) throw Error("bad-inputs", "a symbol needs at least one output");
  std::vector<SymbolOutput> values;
  values.reserve(graph.value_count());
  for (const Node& source : graph.nodes()) {
    const std::shared_ptr<SymbolNode> node =
        NewNode(*state_, source.name, OperationOfSaved(source, find_custom));
    node->origin = source.origin;
    node->shape_mode = graph.shape_mode;
    if (graph.shape_mode == ShapeMode::kClassic && state_->shape_mode == ShapeMode::kNumpy) {
      node->operation = WithNumpyShape(node->operation);
    }
    for (const ValueId input : source.inputs) node->inputs.push_back(values[input]);
    for (uint32_t i = 0; i < source.output_count(); ++i) values.push_back({node, i});
  }
  std::vector<SymbolOutput> outputs;
  outputs.reserve(graph.outputs.size());
  for (const ValueId output : graph.outputs) outputs.push_back(values[output]);
  return {state_, std::move(outputs)};
}

Symbol Scope::Adopt(const Symbol& symbol) const { return {state_, symbol.outputs_}; }

void Scope::PushNames(std::string prefix) {
  PushNames(std::make_shared<Names>(Names{std::move(prefix)}));
}

void Scope::PushNames(std::shared_ptr<Names> names) { state_->names.push_back(std::move(names)); }

void Scope::PopNames() {
  if (state_->names.size() > 1) state_->names.pop_back();
}

void Scope::PushAttributes(const Attributes& attributes) {
  Attributes merged = state_->attributes.back();
  Merge(merged, attributes);
  state_->attributes.push_back(std::move(merged));
}

void Scope::PopAttributes() {
  if (state_->attributes.size() > 1) state_->attributes.pop_back();
}

void Scope::SetShapeMode(ShapeMode mode) { state_->shape_mode = mode; }

ShapeMode Scope::shape_mode() const { return state_->shape_mode; }

void Scope::SetOrigin(std::shared_ptr<const CallSite> origin) {
  state_->origin = std::move(origin);
}

size_t Scope::node_count() const { return state_->node_count; }

}  // namespace shapewright
