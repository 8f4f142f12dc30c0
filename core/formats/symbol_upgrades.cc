#include "core/formats/symbol_upgrades.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

namespace shapewright {
namespace {

// The first version that no longer needs each upgrade.
constexpr int64_t kSavesAuxiliaryStates = 900;
constexpr int64_t kSavesInitializers = 904;
constexpr int64_t kHasOptionalAxis = 905;
constexpr int64_t kHasSignedDims = 1100;

// Hints for training and placement, now spelled `__lr_mult__`.
constexpr std::string_view kHints[] = {"ctx_group", "lr_mult", "wd_mult", "force_mirroring",
                                       "mirror_stage"};

struct DefaultInitializer {
  std::string_view op;
  size_t input;
  const char* initializer;
};

constexpr DefaultInitializer kDefaultInitializers[] = {
    {"BatchNorm", 3, R"(["zero", {}])"},
    {"BatchNorm", 4, R"(["one", {}])"},
    {"LeakyReLU", 1, R"(["Constant", {"value": 0.25}])"},
    {"UpSampling", 1, R"(["bilinear", {}])"},
};

// The hint that `attribute` ends with, or "".
std::string_view HintIn(std::string_view attribute) {
  for (const std::string_view hint : kHints) {
    if (attribute.ends_with(hint)) return hint;
  }
  return {};
}

std::string Hidden(std::string_view hint) { return "__" + std::string(hint) + "__"; }

void HideHints(Attributes& attributes) {
  for (const std::string_view hint : kHints) {
    const auto found = std::ranges::find(attributes, hint, &Attribute::name);
    if (found == attributes.end()) continue;
    std::string value = std::move(found->value);
    attributes.erase(found);
    SetAttribute(attributes, Hidden(hint), std::move(value));
  }
}

// Dims were unsigned 32-bit numbers, so a -1 in a tuple was saved as 4294967295.
void UnwrapNegatives(std::string& tuple) {
  constexpr const char* kDigits = "0123456789";
  constexpr size_t kWrappedLength = 10;
  if (tuple.size() <= kWrappedLength || tuple.front() != '(') return;
  std::string unwrapped;
  size_t copied = 0;
  for (size_t at = 0; (at = tuple.find_first_of(kDigits, at)) != std::string::npos;) {
    const size_t end = std::min(tuple.find_first_not_of(kDigits, at), tuple.size());
    uint32_t number = 0;
    std::from_chars(tuple.data() + at, tuple.data() + end, number);
    if (number > INT32_MAX && std::string_view("(, ").contains(tuple[at - 1])) {
      unwrapped.append(tuple, copied, at - copied) += std::to_string(static_cast<int32_t>(number));
      copied = end;
    }
    at = end;
  }
  if (copied != 0) tuple = unwrapped.append(tuple, copied);
}

// `weight_lr_mult` on an operator becomes `__lr_mult__` on its weight.
bool MoveHintsToInputs(SavedSymbol& symbol, SavedNode& node, const Operation& operation) {
  const auto move = [&](const Attribute& attribute) {
    const std::string_view hint = HintIn(attribute.name);
    if (hint.empty() || hint == attribute.name) return false;
    const std::string input_name =
        attribute.name.substr(0, attribute.name.size() - hint.size() - 1);
    const auto input =
        static_cast<size_t>(std::ranges::find(operation.inputs, input_name, &InputSlot::name) -
                            operation.inputs.begin());
    if (input >= std::min(operation.inputs.size(), node.inputs.size())) return false;
    SavedNode& source = symbol.nodes[node.inputs[input].node];
    if (source.is_variable()) SetAttribute(source.attributes, Hidden(hint), attribute.value);
    return source.is_variable();
  };
  return std::erase_if(node.attributes, move) != 0;
}

void AddMissingVariables(SavedSymbol& symbol, uint32_t index, const Operation& operation) {
  for (size_t i = symbol.nodes[index].inputs.size(); i < operation.inputs.size(); ++i) {
    SavedNode& node = symbol.nodes[index];
    SavedNode variable{
        .op = "null",
        .name = node.name + (node.name.empty() ? "" : "_") + operation.inputs[i].name,
        .attributes = node.attributes,
        .offset = node.offset};
    node.inputs.push_back({static_cast<uint32_t>(symbol.nodes.size()), 0, node.offset});
    symbol.nodes.push_back(std::move(variable));
  }
}

void AddInitializers(SavedSymbol& symbol, const SavedNode& node, const Operation& operation) {
  for (const DefaultInitializer& rule : kDefaultInitializers) {
    if (operation.op != rule.op || rule.input >= node.inputs.size()) continue;
    SavedNode& source = symbol.nodes[node.inputs[rule.input].node];
    if (source.is_variable() && FindAttribute(source.attributes, "__init__") == nullptr) {
      source.attributes.push_back({"__init__", rule.initializer});
    }
  }
}

}  // namespace

void UpgradeAttributes(SavedNode& node, int64_t version) {
  if (version < kMxnetVersion) HideHints(node.attributes);
  if (version < kHasSignedDims) {
    for (Attribute& attribute : node.attributes) UnwrapNegatives(attribute.value);
  }
  if (version < kHasOptionalAxis && (node.op == "argmax" || node.op == "argmin")) {
    std::erase(node.attributes, Attribute{"axis", "-1"});  // It meant "over all elements".
  }
}

bool UpgradeInputs(SavedSymbol& symbol, uint32_t index, const Operation& operation) {
  const bool changed =
      symbol.version < kMxnetVersion && MoveHintsToInputs(symbol, symbol.nodes[index], operation);
  // The list of a variadic operator's inputs was always saved whole.
  if (symbol.version < kSavesAuxiliaryStates &&
      FindAttribute(operation.attributes, "num_args") == nullptr) {
    AddMissingVariables(symbol, index, operation);
  }
  if (symbol.version < kSavesInitializers) AddInitializers(symbol, symbol.nodes[index], operation);
  return changed;
}

bool IsLegacyHint(std::string_view attribute, int64_t version) {
  return version < kMxnetVersion && !HintIn(attribute).empty();
}

}  // namespace shapewright
