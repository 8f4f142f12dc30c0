#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/formats/file_kind.h"
#include "core/formats/saved_symbol.h"
#include "core/formats/symbol_json.h"
#include "core/formats/symbol_upgrades.h"
#include "core/ops/mxnet/dialect.h"

namespace shapewright {
namespace {

// A few bytes can claim any number of outputs, so the file's size does not bound these.
constexpr uint32_t kMostOutputsOfUnknownOperator = 4096;
constexpr size_t kMostTensors = size_t{1} << 24;

class SymbolReader {
 public:
  explicit SymbolReader(const File& file)
      : file_(file), symbol_(ParseSavedSymbol(file)), progress_(symbol_.nodes.size()) {}

  SymbolFile Read() {
    graph_.shape_mode = symbol_.shape_mode;
    if (symbol_.version > kMxnetVersion) WarnOfVersion();
    const std::vector<uint32_t> order = OrderNodes();
    // An operator's upgrade may change its input variables, so operators are settled first.
    for (const uint32_t index : order) {
      UpgradeAttributes(symbol_.nodes[index], symbol_.version);
      if (!symbol_.nodes[index].is_variable()) SettleOperator(index);
    }
    progress_.resize(symbol_.nodes.size());
    graph_.Reserve(symbol_.nodes.size());
    for (const uint32_t index : order) {
      for (const SavedEntry& input : symbol_.nodes[index].inputs) {
        if (progress_[input.node].visit == Visit::kNotYet) AddNode(input.node);  // From an upgrade.
      }
      AddNode(index);
    }
    for (const SavedEntry& head : symbol_.heads) graph_.outputs.push_back(ValueOf(head));
    return {std::move(graph_), std::move(node_offsets_)};
  }

 private:
  enum class Visit : uint8_t { kNotYet, kOnPath, kDone };

  struct Progress {
    Visit visit = Visit::kNotYet;
    uint32_t outputs_used = 1;
    NodeId id = 0;
    std::shared_ptr<const Operation> operation;
  };

  // MXNet's order: depth-first from the heads, each node after its inputs.
  std::vector<uint32_t> OrderNodes() {
    struct Step {
      uint32_t node;
      size_t next_input = 0;
    };
    std::vector<uint32_t> order;
    std::vector<Step> path;
    for (const SavedEntry& head : symbol_.heads) {
      if (Enter(head, nullptr)) path.push_back({head.node});
      while (!path.empty()) {
        const SavedNode& node = symbol_.nodes[path.back().node];
        const size_t next = path.back().next_input++;
        if (next < node.inputs.size() + node.control_dependencies.size()) {
          const SavedEntry& entry = next < node.inputs.size()
                                        ? node.inputs[next]
                                        : node.control_dependencies[next - node.inputs.size()];
          if (Enter(entry, &node)) path.push_back({entry.node});
        } else {
          progress_[path.back().node].visit = Visit::kDone;
          order.push_back(path.back().node);
          path.pop_back();
        }
      }
    }
    return order;
  }

  // Checks an entry of `reader`, or a head, and says whether its node is yet to be visited.
  bool Enter(const SavedEntry& entry, const SavedNode* reader) {
    if (entry.node >= symbol_.nodes.size()) {
      Fail("dangling-input", entry.offset,
           fmt::format("{} refers to node {}, but the file has only {}, counted from 0",
                       reader != nullptr ? "`" + reader->name + "`" : "`heads`", entry.node,
                       symbol_.nodes.size()));
    }
    Progress& source = progress_[entry.node];
    if (source.visit == Visit::kOnPath) {
      Fail("cycle", entry.offset,
           fmt::format("the graph has a cycle: `{}` reads `{}`, which depends on it", reader->name,
                       symbol_.nodes[entry.node].name));
    }
    source.outputs_used = std::max(source.outputs_used,
                                   std::min(entry.output, kMostOutputsOfUnknownOperator - 1) + 1);
    if (source.visit == Visit::kDone) return false;
    source.visit = Visit::kOnPath;
    return true;
  }

  void SettleOperator(uint32_t index) {
    std::shared_ptr<const Operation> operation = OperationOf(index);
    if (UpgradeInputs(symbol_, index, *operation)) operation = OperationOf(index);
    progress_[index].operation = std::move(operation);
  }

  std::shared_ptr<const Operation> OperationOf(uint32_t index) {
    const SavedNode& node = symbol_.nodes[index];
    const uint32_t outputs_used = progress_[index].outputs_used;
    key_.clear();
    const auto add_count = [&](size_t count) {
      key_.append(reinterpret_cast<const char*>(&count), sizeof(count));
    };
    const auto add_text = [&](const std::string& text) {
      add_count(text.size());
      key_ += text;
    };
    add_count(node.inputs.size());
    add_count(outputs_used);
    add_text(node.op);
    for (const Attribute& attribute : node.attributes) {
      add_text(attribute.name);
      add_text(attribute.value);
    }
    std::shared_ptr<const Operation>& shared = operations_[key_];
    try {
      if (!shared)
        shared = node.is_variable() ? MakeVariable(node) : MakeOperator(node, outputs_used);
    } catch (const Error& error) {
      throw AtNode(error, node.name, LocationIn(file_, node.offset));
    }
    return shared;
  }

  std::shared_ptr<const Operation> MakeVariable(const SavedNode& node) const {
    Attributes attributes = node.attributes;
    if (const std::string* named = FindAttribute(node.attributes, kNamedShapeAttribute)) {
      std::erase_if(attributes, [](const Attribute& a) { return a.name == kNamedShapeAttribute; });
      SetAttribute(attributes, "__shape__", *named);
    }
    return mxnet::VariableOperation(std::move(attributes), symbol_.shape_mode);
  }

  std::shared_ptr<const Operation> MakeOperator(const SavedNode& node, uint32_t outputs_used) {
    const Registry::Entry* const entry = mxnet::FindOperator(node.op);
    if (entry == nullptr) {
      return UnknownOperation(node.op, node.attributes, node.inputs.size(), outputs_used,
                              mxnet::Operators().WhyLeftOut(node.op));
    }
    // MXNet does not look at the attributes of an operator that has none.
    if (!entry->info.attributes.empty()) WarnOfUndeclared(node, entry->info);
    return Instantiate(*entry, node.attributes, node.inputs.size());
  }

  void AddNode(uint32_t index) {
    Progress& progress = progress_[index];
    SavedNode& saved = symbol_.nodes[index];
    if (saved.is_variable()) progress.operation = OperationOf(index);
    const size_t wanted = progress.operation->inputs.size();
    if (saved.inputs.size() != wanted) {
      Fail("input-count", saved.offset,
           fmt::format("`{}` has {} input{}, but {} takes {}", saved.name, saved.inputs.size(),
                       saved.inputs.size() == 1 ? "" : "s",
                       saved.is_variable() ? "a variable" : "this " + saved.op, wanted));
    }
    if (graph_.value_count() > kMostTensors) {
      Fail("limit-exceeded", saved.offset,
           fmt::format("the graph has more than {} tensors", kMostTensors));
    }
    Node node{.name = std::move(saved.name), .operation = std::move(progress.operation)};
    for (const SavedEntry& input : saved.inputs) node.inputs.push_back(ValueOf(input));
    progress.id = graph_.Add(std::move(node));
    node_offsets_.push_back(saved.offset);
  }

  ValueId ValueOf(const SavedEntry& entry) const {
    const Node& source = graph_.node(progress_[entry.node].id);
    if (entry.output < source.output_count()) return source.first_output + entry.output;
    const bool hidden = entry.output - source.output_count() <
                        static_cast<uint32_t>(source.operation->hidden_outputs);
    Fail("dangling-input", entry.offset,
         fmt::format(
             "this refers to output {} of `{}`, {}", entry.output, source.name,
             hidden ? "which is internal to that operator"
                    : fmt::format("which has only {}, counted from 0", source.output_count())));
  }

  void WarnOfUndeclared(const SavedNode& node, const OperatorInfo& info) {
    for (const std::string& name : UndeclaredAttributes(info, node.attributes)) {
      if (IsLegacyHint(name, symbol_.version)) continue;
      graph_.warnings.push_back(
          {.severity = Severity::kWarning,
           .code = "unknown-attribute",
           .message = fmt::format("`{}` sets `{}`, which {} does not have; it is ignored",
                                  node.name, name, info.name),
           .node = node.name});
    }
  }

  void WarnOfVersion() {
    const int64_t version = symbol_.version;
    graph_.warnings.push_back(
        {.severity = Severity::kWarning,
         .code = "newer-version",
         .message =
             fmt::format("{} was saved by MXNet {}.{}.{}, and is read as 1.9.1 would read it",
                         file_.name, version / 10000, version / 100 % 100, version % 100)});
  }

  [[noreturn]] void Fail(const char* code, uint32_t offset, std::string message) const {
    throw Error(code, std::move(message), LocationIn(file_, offset));
  }

  const File& file_;
  SavedSymbol symbol_;
  std::vector<Progress> progress_;  // By position in the file.
  Graph graph_;
  std::vector<uint32_t> node_offsets_;
  std::unordered_map<std::string, std::shared_ptr<const Operation>> operations_;
  std::string key_;  // Into `operations_`; kept for its capacity.
};

}  // namespace

Graph ReadSymbolJson(const File& file) { return ReadSymbolFile(file).graph; }

SymbolFile ReadSymbolFile(const File& file) {
  if (KindOf(file.bytes) != FileKind::kJson) ThrowWrongKind(file, "a symbol JSON");
  return SymbolReader(file).Read();
}

}  // namespace shapewright
