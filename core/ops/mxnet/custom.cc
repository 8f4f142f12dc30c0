#include "core/ops/mxnet/custom.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/dims/pool.h"
#include "core/dims/substitute.h"
#include "core/infer/relations.h"
#include "core/infer/rule.h"
#include "core/infer/type_relations.h"

namespace shapewright::mxnet {
namespace {

using Texts = CustomProperties::Texts;
using Reply = CustomProperties::Reply;

constexpr const char* kCode = "custom-rule";

std::string Complaint(std::string_view method, std::string_view what) {
  return fmt::format("is a Custom operator whose `{}` {}", method, what);
}

// The user's dims that are not numbers, under names of their own.
class StandIns {
 public:
  // The name stands for the dim's excess over its least value, plus 1.
  std::string TextOf(Dim dim) {
    if (dim.is_constant()) return ToString(dim);
    const int64_t shift = std::max<int64_t>(RangeOf(dim).low, 0) - 1;
    const auto index = static_cast<size_t>(std::ranges::find(dims_, dim - shift) - dims_.begin());
    if (index == dims_.size()) dims_.push_back(dim - shift);
    return ToString(pool_.Named(fmt::format("_size{}", index)) + shift);
  }

  Dim DimOf(const std::string& expression) {
    const Dim dim = pool_.Parse(expression);
    if (pool_.symbol_count() > dims_.size()) {
      Relations::Reject(Complaint("infer_shape", "gives a size that does not come from its inputs"),
                        kCode);
    }
    return Substitute(dim, [&](const Atom* atom) { return dims_[atom->symbol]; });
  }

  bool empty() const { return dims_.empty(); }

  // Has the rule run again when more is known of the sizes.
  void Await(Relations& r) const {
    for (const Dim dim : dims_) r.IsEqual(dim, std::max<int64_t>(RangeOf(dim).low, 1));
  }

 private:
  DimPool pool_;
  std::vector<Dim> dims_;
};

// Where a port's dtype comes from: the argument in a slot, or else `dtype`.
struct TypeSource {
  int slot = -1;
  DType dtype = DType::kFloat32;
};

class CustomRule final : public Rule {
 public:
  CustomRule(std::shared_ptr<const CustomProperties> properties, size_t arguments, size_t outputs,
             size_t states)
      : properties_(std::move(properties)),
        arguments_(static_cast<int>(arguments)),
        counts_{arguments, outputs, states} {
    LearnTypes();
  }

  void Relate(Relations& r) const override {
    if (arguments_ > 0 && !r.RankOf(r.Input())) return;
    // What the first call gives for a missing weight or label is an input of the next.
    for (int open = OpenCount(r); RelateOnce(r, open > 0) && OpenCount(r) < open;) {
      open = OpenCount(r);
    }
  }

  void RelateTypes(TypeRelations& r) const override {
    for (int slot = 0; const TypeSource& source : types_) {
      const Port port = r.At(slot++);
      source.slot < 0 ? r.Is(port, source.dtype) : r.Same(r.Input(source.slot), port);
    }
  }

  Dim MultiplyAdds(const NodeShapes& /*shapes*/) const override { return 0; }

  std::unique_ptr<Rule> With(const Attributes& /*attributes*/, DimPool& /*pool*/) const override {
    return std::make_unique<CustomRule>(*this);
  }

 private:
  int OpenCount(Relations& r) const {
    int count = 0;
    for (int slot = 0; slot < arguments_; ++slot) count += r.RankOf(r.Input(slot)) ? 0 : 1;
    return count;
  }

  // An item for each port: the arguments, the auxiliary states, then the outputs.
  Texts BySlot(std::string_view method, Reply reply) const {
    if (reply.has_raised) Relations::Reject(Complaint(method, "raised " + reply.exception), kCode);
    if (reply.lists.size() == 2) reply.lists.emplace_back();
    if (!std::ranges::equal(reply.lists, counts_, {}, &Texts::size)) {
      const std::string wanted =
          fmt::format("must give three lists: of {} inputs, {} outputs and {} auxiliary states",
                      counts_[0], counts_[1], counts_[2]);
      Relations::Reject(Complaint(method, wanted), kCode);
    }
    Texts items;
    for (const int list : {0, 2, 1}) {
      items.insert(items.end(), reply.lists[list].begin(), reply.lists[list].end());
    }
    return items;
  }

  // False where the user's rule cannot answer yet.
  bool RelateOnce(Relations& r, bool lacks_inputs) const {
    StandIns sizes;
    Texts shapes;
    for (int slot = 0; slot < arguments_; ++slot) {
      shapes.emplace_back("(");
      for (const Dim dim : r.ShapeOf(r.Input(slot)).value_or(Dims())) {
        shapes.back() += sizes.TextOf(dim) + ",";
      }
      shapes.back() += ')';
    }
    Reply reply = properties_->Call("infer_shape", shapes);
    // A name raises a TypeError where only a number will do.
    if ((!sizes.empty() && reply.exception.starts_with("TypeError")) ||
        (lacks_inputs && reply.exception.starts_with("IndexError"))) {
      sizes.Await(r);
      return false;
    }
    const Texts texts = BySlot("infer_shape", std::move(reply));
    const int open = OpenCount(r);
    for (int slot = 0; slot < std::ssize(texts); ++slot) {
      if (slot == arguments_ && OpenCount(r) < open) break;
      const Port port = r.At(slot);
      const bool is_classic = r.shape_mode() == ShapeMode::kClassic;
      Dims shape;
      for (const DimSpec& spec : ParseShapeSpec(texts[slot])) {
        if (spec.is_open() || (is_classic && spec.size() == 0)) {
          shape.push_back(r.Unknown());
        } else {
          shape.push_back(spec.is_constant() ? spec.size() : sizes.DimOf(spec.expression()));
        }
      }
      if (!shape.empty() || !(is_classic || lacks_inputs)) r.Equal(port, shape);
    }
    return true;
  }

  // The solver of types cannot call back, so `infer_type` is tried on each argument in a few
  // dtypes. A port must follow one argument or stay the same. An argument that does anything else
  // to a port, or that takes no other dtype, has to be float32.
  void LearnTypes() {
    const Texts usual(arguments_, "float32");
    const Texts baseline = BySlot("infer_type", properties_->Call("infer_type", usual));
    for (const std::string& name : baseline) {
      types_.push_back({.dtype = DTypeNamed(name).value_or(DType::kFloat32)});
    }
    for (int argument = 0; argument < arguments_; ++argument) {
      std::optional<std::vector<int>> followers;
      bool is_regular = true;
      for (const char* const name : {"float16", "float64", "uint8", "int32", "int64"}) {
        Texts given = usual;
        given[argument] = name;
        Reply reply = properties_->Call("infer_type", given);
        if (reply.has_raised) continue;
        std::vector<int> changed;
        for (int slot = 0; const std::string& result : BySlot("infer_type", std::move(reply))) {
          if (result == name && baseline[slot] == usual[0]) {
            changed.push_back(slot);
          } else if (result != baseline[slot]) {
            is_regular = false;
          }
          ++slot;
        }
        is_regular = is_regular && followers.value_or(changed) == changed;
        followers = std::move(changed);
      }
      if (!is_regular || !followers) continue;
      for (const int slot : *followers) types_[slot].slot = argument;
    }
  }

  std::shared_ptr<const CustomProperties> properties_;
  int arguments_;
  std::array<size_t, 3> counts_;  // In the order of the user's lists.
  std::vector<TypeSource> types_;
};

Texts List(const CustomProperties& properties, std::string_view method) {
  constexpr size_t kMostPorts = 1000;
  Reply reply = properties.Call(method, {});
  if (reply.has_raised) throw Error(kCode, Complaint(method, "raised " + reply.exception));
  if (reply.lists[0].size() > kMostPorts)
    throw Error(kCode, Complaint(method, "gives too many names"));
  return std::move(reply.lists[0]);
}

Role RoleOf(std::string_view argument) {
  if (argument == "label") return Role::kLabel;
  return argument.ends_with("weight") || argument.ends_with("bias") ? Role::kLearned : Role::kData;
}

}  // namespace

Attributes CustomKeywords(const Attributes& attributes) {
  Attributes keywords = attributes;
  std::erase_if(keywords, [](const Attribute& attribute) {
    return attribute.name == "op_type" || attribute.name.starts_with("__");
  });
  return keywords;
}

std::shared_ptr<const Operation> CustomOperation(
    Attributes attributes, std::shared_ptr<const CustomProperties> properties) {
  auto operation = std::make_shared<Operation>();
  operation->op = "Custom";
  operation->attributes = std::move(attributes);
  const Texts arguments = List(*properties, "list_arguments");
  const Texts outputs = List(*properties, "list_outputs");
  const Texts states = List(*properties, "list_auxiliary_states");
  if (outputs.empty()) throw Error(kCode, Complaint("list_outputs", "gives no name"));
  for (const std::string& name : arguments) operation->inputs.push_back({name, RoleOf(name)});
  for (const std::string& name : states) operation->inputs.push_back({name, Role::kState});
  for (const std::string& name : outputs) operation->output_suffixes.push_back("_" + name);
  operation->rule = std::make_shared<const CustomRule>(std::move(properties), arguments.size(),
                                                       outputs.size(), states.size());
  return operation;
}

}  // namespace shapewright::mxnet
