#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/dtype.h"
#include "core/graph/shape_spec.h"

namespace shapewright {

// Values are text, as Python's `str` writes them and MXNet saves them: "(3, 3)", "True", "relu".
struct Attribute {
  std::string name;
  std::string value;
  friend bool operator==(const Attribute&, const Attribute&) = default;
};
using Attributes = std::vector<Attribute>;

const std::string* FindAttribute(const Attributes& attributes, std::string_view name);
void SetAttribute(Attributes& attributes, std::string_view name, std::string value);

// Ordered so that a variable read in several ways takes the greatest of its roles.
enum class Role : uint8_t {
  kLabel,  // Read only by a loss, so inference runs without it.
  kData,
  kLearned,  // A variable that feeds one of these is a parameter.
  kState,    // Written by the operator: an auxiliary state.
};

// What an input usually holds, so that a stand-in can be drawn from a seed.
enum class Typical : uint8_t {
  kSignal,  // Activations, of about unit variance.
  kWeight,  // Scaled by its fan-in.
  kScale,   // Positive and near one: gamma, a variance.
  kOffset,  // Near zero: a bias, a mean.
  kIndex,   // Whole numbers that select along the first axis of another input.
};

struct InputSlot {
  std::string name;
  Role role = Role::kData;
  Typical typical = Typical::kSignal;
};

class Rule;

// What a node does, apart from its name and its place in a graph: an operator with its attributes
// already parsed, or a variable. Immutable, and shared by the nodes that are configured alike.
struct Operation {
  std::string op;         // The registered name, never an alias. Empty for a variable.
  Attributes attributes;  // As given, those that mean nothing to the operator included.
  std::vector<InputSlot> inputs;
  // Per visible output, what follows the node's name: "_output", "_mean", or "" for a variable.
  std::vector<std::string> output_suffixes;
  int hidden_outputs = 0;            // Further outputs that MXNet counts but never shows.
  std::shared_ptr<const Rule> rule;  // Null for a variable or an unknown operator.
  std::string_view why_left_out;     // Of an unknown operator that is absent on purpose.

  // What a variable says of itself. The caller's word overrides both.
  std::optional<ShapeSpec> declared_shape;
  std::optional<DType> declared_dtype;

  bool is_variable() const { return op.empty(); }
  std::string LeftOutNote() const {
    return why_left_out.empty() ? "" : ": " + std::string(why_left_out);
  }
};

}  // namespace shapewright
