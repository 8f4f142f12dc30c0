#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/dims/dim.h"
#include "core/graph/dtype.h"
#include "core/graph/operation.h"

namespace shapewright {

class DimPool;

using Floats = std::vector<double>;
using OptionalDims = std::vector<std::optional<Dim>>;  // "(None, 4)"

// A real number, or else a named size that stands for one, as in `x / x.shape[1]`.
struct Number {
  double real = 0;
  std::optional<Dim> size{};
};

// The types that an attribute can have. Sizes are Dim or Dims, so that they can be named sizes.
using Field =
    std::variant<bool*, int64_t*, double*, std::string*, DType*, Dim*, Dims*, Ints*, Floats*,
                 OptionalDims*, std::optional<bool>*, std::optional<int64_t>*,
                 std::optional<double>*, std::optional<DType>*, std::optional<Dim>*,
                 std::optional<Dims>*, std::optional<Ints>*, Number*, std::optional<Number>*>;

struct AttributeInfo {
  std::string_view name{};
  std::string_view type{};  // "bool", "int", "float", "string", "dtype", "shape", "choice"...
  bool required = false;
  bool nullable = false;
  std::string default_value{};
  std::vector<std::string_view> choices{};
  std::string_view doc{};  // Empty unless the registry holds docs.
};

// An operator as its callers see it. Inputs, then attributes, are in positional order.
struct OperatorInfo {
  std::string_view name{};
  std::vector<std::string_view> aliases{};
  std::string_view doc{};
  std::vector<std::string_view> inputs{};  // Also those that some attributes leave out.
  bool variadic = false;                   // It takes any number of inputs, by position.
  std::string_view count_attribute{};      // What holds their number: "num_args".
  std::vector<AttributeInfo> attributes{};
};

// Receives an operator's declaration. It either describes the operator, or parses attributes into
// its fields and notes the inputs and outputs that they imply. Operators see it through Schema.
class Declaration {
 public:
  explicit Declaration(OperatorInfo& info) : info_(&info) {}
  // Named sizes become symbols of `pool`. Bad values throw Error.
  Declaration(const Attributes& attributes, Operation& operation, DimPool& pool)
      : attributes_(&attributes), operation_(&operation), pool_(&pool) {}

  // Further names for the operator.
  Declaration& Alias(std::initializer_list<std::string_view> names);

  // These qualify the attribute just declared.
  Declaration& Required();
  Declaration& AtLeast(int64_t least);  // Of a number, or of each number in a tuple.
  Declaration& AtMost(int64_t most);

  // Declares attributes that are accepted and mean nothing here, such as `workspace`.
  void Ignore(std::initializer_list<std::string_view> names);

  // Inputs, in order. Declare the attributes that they depend on first.
  Declaration& Input(std::string_view name, Typical typical = Typical::kSignal);
  Declaration& Learned(std::string_view name, Typical typical = Typical::kWeight);
  Declaration& State(std::string_view name, Typical typical);
  Declaration& Label(std::string_view name);
  // Qualifies the input just declared.
  Declaration& If(bool present);
  // Any number of inputs, `arg0`, `arg1`..., and the attribute that counts them. Callers need not
  // pass that attribute. Gives the count.
  int64_t VariadicInputs(std::string_view count_attribute = "num_args");
  // For an operator whose count of inputs is such an attribute, but that names them itself.
  int64_t InputCount(std::string_view count_attribute = "num_args");

  // Without one of these there is one output, `<node>_output`. `hidden` more are never shown.
  void Outputs(std::initializer_list<std::string_view> names, int hidden = 0);
  void NumberedOutputs(int64_t count, int hidden = 0);  // `<node>_output0`, ...

  // A check across attributes. `message` continues "`conv1` ...".
  void Check(bool holds, const char* message);

 protected:
  void DeclareOp(std::string_view name);
  void DeclareAttribute(std::string_view name, Field field);
  // Gives the index of the chosen name.
  size_t DeclareChoice(std::string_view name, std::span<const std::string_view> choices,
                       size_t fallback);
  void DocumentOp(std::string_view doc);
  void DocumentAttribute(std::string_view doc);

 private:
  Declaration& AddInput(std::string_view name, Role role, Typical typical);
  void CheckRange(int64_t least, int64_t most) const;

  OperatorInfo* info_ = nullptr;
  const Attributes* attributes_ = nullptr;
  Operation* operation_ = nullptr;
  DimPool* pool_ = nullptr;

  // The attribute just declared.
  std::string_view name_;
  const std::string* text_ = nullptr;
  std::optional<Field> field_;
};

// What an operator's `Declare(auto& s)` is given. Doc lines are dropped at compile time unless
// `kKeepsDocs`, so that a program which only infers does not carry them.
template <bool kKeepsDocs>
class Schema : public Declaration {
 public:
  using Declaration::Declaration;

  [[gnu::always_inline]] Declaration& Op(std::string_view name, const char* doc) {
    DeclareOp(name);
    if constexpr (kKeepsDocs) DocumentOp(doc);
    return *this;
  }

  // Attributes, in positional order. The field's initial value is the default.
  [[gnu::always_inline]] Declaration& Attr(std::string_view name, auto& field, const char* doc) {
    DeclareAttribute(name, &field);
    if constexpr (kKeepsDocs) DocumentAttribute(doc);
    return *this;
  }

  // An enum whose values count from 0 in the order of `choices`.
  template <class Enum>
    requires std::is_enum_v<Enum>
  [[gnu::always_inline]] Declaration& Choice(std::string_view name, Enum& field,
                                             std::initializer_list<std::string_view> choices,
                                             const char* doc) {
    field = static_cast<Enum>(DeclareChoice(name, choices, static_cast<size_t>(field)));
    if constexpr (kKeepsDocs) DocumentAttribute(doc);
    return *this;
  }
};

}  // namespace shapewright
