// Symbols, the operators that make them, and the scope that they are made in.

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <utility>

#include "core/ops/mxnet/dialect.h"
#include "core/symbol/arithmetic.h"
#include "native/python/bindings/conversions.h"
#include "native/python/bindings/origins.h"
#include "native/python/bindings/parts.h"

namespace shapewright::python {
namespace {

using namespace nb::literals;  // NOLINT(google-build-using-namespace)

// A wrapper, since a shared pointer from Python would need the GIL to be freed.
struct SharedNames {
  std::shared_ptr<Names> names;
};

// An eager call's network serves later calls too, so it must not point at the first one.
thread_local bool is_aside = false;

Scope& ScopeAtCaller() {
  CurrentScope().SetOrigin(is_aside ? nullptr : CurrentOrigin());
  return CurrentScope();
}

// Null unless the value is the package's Symbol.
const Symbol* SymbolIn(nb::handle value) {
  static const nb::handle kType =
      nb::object(nb::module_::import_("shapewright.symbol.symbol").attr("Symbol")).release();
  if (!PyType_IsSubtype(Py_TYPE(value.ptr()), reinterpret_cast<PyTypeObject*>(kType.ptr()))) {
    return nullptr;
  }
  return &nb::cast<const Symbol&>(value.attr("_handle"));
}

// Sorts a Python call's arguments into inputs and attributes.
class Operator {
 public:
  Operator(std::string op, std::string stem) : op_(std::move(op)), stem_(std::move(stem)) {
    const Registry::Entry* const entry = mxnet::FindOperator(op_);
    is_variadic_ = entry == nullptr || entry->info.variadic;
    if (is_variadic_) return;
    parameters_ = entry->info.inputs;
    input_count_ = parameters_.size();
    for (const AttributeInfo& attribute : entry->info.attributes)
      parameters_.push_back(attribute.name);
    parameters_.insert(parameters_.end(), {"name", "attr", "out"});
  }

  Symbol Apply(const nb::tuple& positional, const nb::dict& keywords) const {
    Call call{.op = op_, .name_stem = stem_};
    if (is_variadic_) call.find_custom = FindCustom;
    const size_t named = is_variadic_ ? 0 : positional.size();
    if (named > parameters_.size())
      Refuse(fmt::format("takes at most {} arguments", parameters_.size()));
    for (size_t i = 0; i < positional.size(); ++i) {
      is_variadic_ ? call.inputs.push_back(Input(positional[i], "an input"))
                   : Add(call, parameters_[i], positional[i]);
    }
    for (const auto [key, value] : keywords) {
      const auto name = nb::cast<std::string_view>(key);
      if (std::ranges::count(std::span(parameters_).first(named), name) > 0) {
        Refuse(fmt::format("got multiple values for argument '{}'", name));
      }
      Add(call, name, value);
    }
    return ScopeAtCaller().Apply(std::move(call));
  }

 private:
  [[noreturn]] void Refuse(const std::string& reason) const {
    throw nb::type_error(fmt::format("{}() {}", stem_, reason).c_str());
  }

  const Symbol& Input(nb::handle value, std::string_view role) const {
    if (const Symbol* const symbol = SymbolIn(value)) return *symbol;
    Refuse(fmt::format("needs a Symbol as {}, not {}", role, nb::inst_name(value).c_str()));
  }

  void Add(Call& call, std::string_view key, nb::handle value) const {
    if (key == "name") {
      if (!value.is_none()) call.name = ToAttributeText(value);
    } else if (key == "attr") {
      call.user_attributes = ToAttributes(value);
    } else if (const Symbol* const symbol = SymbolIn(value)) {
      call.named_inputs.emplace_back(key, *symbol);
    } else if (key == "out" ||
               std::ranges::count(std::span(parameters_).first(input_count_), key) > 0) {
      if (!value.is_none()) Input(value, fmt::format("`{}`", key));
    } else if (key == "dtype" && !value.is_none()) {
      call.attributes.push_back({"dtype", std::string(NameOf(ToDType(value)))});
    } else {
      call.attributes.push_back({std::string(key), ToAttributeText(value)});
    }
  }

  std::string op_;
  std::string stem_;
  bool is_variadic_;
  std::vector<std::string_view> parameters_;  // Inputs, then the rest.
  size_t input_count_ = 0;
};

void BindRegistry(nb::module_& module) {
  nb::class_<AttributeInfo>(module, "AttributeInfo")
      .def_ro("name", &AttributeInfo::name)
      .def_ro("type", &AttributeInfo::type)
      .def_ro("required", &AttributeInfo::required)
      .def_ro("nullable", &AttributeInfo::nullable)
      .def_ro("default", &AttributeInfo::default_value)
      .def_ro("choices", &AttributeInfo::choices)
      .def_ro("doc", &AttributeInfo::doc);
  nb::class_<OperatorInfo>(module, "OperatorInfo")
      .def_ro("name", &OperatorInfo::name)
      .def_ro("aliases", &OperatorInfo::aliases)
      .def_ro("doc", &OperatorInfo::doc)
      .def_ro("inputs", &OperatorInfo::inputs)
      .def_ro("variadic", &OperatorInfo::variadic)
      .def_ro("attributes", &OperatorInfo::attributes);
  module.def("operator_docs", mxnet::OperatorDocs);
  module.def("has_operator", [](std::string_view name) {
    return name == "Custom" || mxnet::FindOperator(name) != nullptr ||
           !mxnet::Operators().WhyLeftOut(name).empty();
  });
  module.def("suggest_operator",
             [](std::string_view name) { return mxnet::Operators().Suggest(name); });
}

void BindScope(nb::module_& module) {
  nb::class_<SharedNames>(module, "Names")
      .def("__init__",
           [](SharedNames* self, std::string prefix) {
             new (self) SharedNames{std::make_shared<Names>(Names{std::move(prefix)})};
           })
      .def("next", [](SharedNames& self, std::string_view name,
                      const std::string& stem) { return self.names->Next(name, stem); })
      .def("push", [](SharedNames& self) { CurrentScope().PushNames(self.names); });
  module.def("pop_names", [] { CurrentScope().PopNames(); });
  module.def("push_attributes",
             [](const nb::dict& dict) { CurrentScope().PushAttributes(ToAttributes(dict)); });
  module.def("pop_attributes", [] { CurrentScope().PopAttributes(); });
  module.def("is_np_shape", [] { return CurrentScope().shape_mode() == ShapeMode::kNumpy; });
  module.def("set_np_shape", [](bool is_on) {
    CurrentScope().SetShapeMode(is_on ? ShapeMode::kNumpy : ShapeMode::kClassic);
  });
  // Calls `build` in a new scope, which leaves the counters alone.
  module.def("aside", [](const nb::callable& build) {
    struct Restorer {
      ~Restorer() {
        CurrentScope() = scope;
        is_aside = was_aside;
      }
      Scope scope;
      bool was_aside;
    };
    const Restorer outer{std::exchange(CurrentScope(), Scope()), std::exchange(is_aside, true)};
    CurrentScope().SetShapeMode(outer.scope.shape_mode());
    return build();
  });
}

Symbol CombineWith(Arithmetic how, nb::handle left, nb::handle right) {
  const Symbol* const a = SymbolIn(left);
  const Symbol* const b = SymbolIn(right);
  if (a == nullptr && b == nullptr) throw nb::type_error("one of the two must be a Symbol");
  const std::string scalar =
      a != nullptr && b != nullptr ? "" : ToAttributeText(a != nullptr ? right : left);
  const Scope& scope = ScopeAtCaller();
  if (a == nullptr) return Combine(how, scalar, scope.Adopt(*b));
  return b == nullptr ? Combine(how, scope.Adopt(*a), scalar) : Combine(how, scope.Adopt(*a), *b);
}

}  // namespace

Scope& CurrentScope() {
  thread_local Scope scope;
  return scope;
}

Graph GraphOf(const Symbol& symbol) { return CurrentScope().Adopt(symbol).ToGraph(); }

void BindBuilding(nb::module_& module) {
  BindRegistry(module);
  BindScope(module);
  nb::class_<Symbol> symbol(module, "Symbol");
  symbol.def_prop_ro("name", &Symbol::name)
      .def("__len__", &Symbol::output_count)
      .def("at", [](const Symbol& self, size_t index) { return self[index]; })
      .def("named", [](const Symbol& self, std::string_view name) { return self[name]; })
      .def("list_arguments", &Symbol::ListArguments)
      .def("list_outputs", &Symbol::ListOutputs)
      .def("list_auxiliary_states", &Symbol::ListAuxiliaryStates)
      .def("list_inputs", &Symbol::ListInputs)
      .def("get_internals", &Symbol::GetInternals)
      .def("get_children", &Symbol::GetChildren)
      .def("attr", &Symbol::Attr)
      .def("list_attr", [](const Symbol& self) { return ToDict(self.ListAttr()); })
      .def("attr_dict",
           [](const Symbol& self) {
             nb::dict nodes;
             for (const auto& [node, attributes] : self.AttrDict())
               nodes[ToText(node)] = ToDict(attributes);
             return nodes;
           })
      .def("set_attr", &Symbol::SetAttr)
      .def("compose",
           [](const Symbol& self, const std::vector<std::pair<std::string, Symbol>>& replacements,
              std::string_view name) { return self.Compose(replacements, name); })
      .def("clone", [](const Symbol& self) { return CurrentScope().Import(self.ToGraph()); });
  BindQuestions(module, symbol);

  nb::class_<Operator>(module, "Operator")
      .def(nb::init<std::string, std::string>())
      .def("apply", &Operator::Apply);
  module.def("group", [](const std::vector<Symbol>& symbols) { return Symbol::Group(symbols); });
  module.def(
      "variable",
      [](std::string name, nb::handle shape, nb::handle dtype, const nb::dict& attributes) {
        VariableOptions options{.attributes = ToAttributes(attributes)};
        if (!shape.is_none()) options.shape = ToShape(shape);
        if (!dtype.is_none()) options.dtype = ToDType(dtype);
        return ScopeAtCaller().Variable(std::move(name), options);
      },
      "name"_a, "shape"_a.none(), "dtype"_a.none(), "attributes"_a);
  using enum Arithmetic;
  nb::enum_<Arithmetic> how(module, "Arithmetic");
  for (const auto& [name, value] :
       std::initializer_list<std::pair<const char*, Arithmetic>>{{"ADD", kAdd},
                                                                 {"SUBTRACT", kSubtract},
                                                                 {"MULTIPLY", kMultiply},
                                                                 {"DIVIDE", kDivide},
                                                                 {"MODULO", kModulo},
                                                                 {"POWER", kPower},
                                                                 {"MAXIMUM", kMaximum},
                                                                 {"MINIMUM", kMinimum},
                                                                 {"HYPOT", kHypot},
                                                                 {"EQUAL", kEqual},
                                                                 {"NOT_EQUAL", kNotEqual},
                                                                 {"GREATER", kGreater},
                                                                 {"GREATER_EQUAL", kGreaterEqual},
                                                                 {"LESS", kLess},
                                                                 {"LESS_EQUAL", kLessEqual}}) {
    how.value(name, value);
  }
  module.def("combine", CombineWith);
}

}  // namespace shapewright::python
