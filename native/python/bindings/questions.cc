// What inference tells of a symbol.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "core/infer/explain/explain.h"
#include "core/model/model.h"
#include "core/model/square_sizes.h"
#include "core/ops/mxnet/remedies.h"
#include "core/script/script.h"
#include "native/python/bindings/conversions.h"
#include "native/python/bindings/device.h"
#include "native/python/bindings/parts.h"

namespace shapewright::python {
namespace {

template <class T>
void AddEach(const nb::dict& values, T (*convert)(nb::handle),
             std::vector<std::pair<std::string, T>>& entries) {
  for (const nb::handle entry : values.items()) {
    if (entry[1].is_none()) continue;
    entries.emplace_back(nb::cast<std::string>(entry[0]), convert(entry[1]));
  }
}

Given ToGiven(const nb::dict& shapes, const nb::dict& dtypes = {}) {
  Given given;
  AddEach(shapes, ToShape, given.shapes);
  AddEach(dtypes, ToDType, given.dtypes);
  return given;
}

nb::object ToPython(const Ints& sizes) {
  return sizes == Ints{kOpenRank} ? nb::none() : nb::object(ToTuple(sizes));
}

nb::object ToPython(const std::optional<DType>& dtype) {
  return dtype ? nb::object(ToText(NameOf(*dtype))) : nb::none();
}

nb::object ToPython(const std::optional<ShapeSpec>& shape) {
  if (!shape) return nb::none();
  nb::list dims;
  for (const DimSpec& dim : *shape) {
    if (dim.is_constant()) {
      dims.append(dim.size());
    } else {
      dims.append(dim.is_open() ? nb::none() : nb::object(ToText(dim.expression())));
    }
  }
  return nb::tuple(dims);
}

template <class T>
nb::tuple ThreeLists(const Listed<T>& listed) {
  const auto list = [](const std::vector<T>& items) {
    nb::list converted;
    for (const T& item : items) converted.append(ToPython(item));
    return converted;
  };
  return nb::make_tuple(list(listed.arguments), list(listed.outputs),
                        list(listed.auxiliary_states));
}

// A symbol at some input shapes, where it has no conflict.
struct Answer {
  Answer(const Symbol& symbol, const nb::dict& shapes, const nb::dict& dtypes)
      : built{std::make_shared<const Graph>(GraphOf(symbol)), ToGiven(shapes, dtypes)},
        analysis{{}, built.graph, Diagnose(*built.graph, built.given, mxnet::OperatorRemedies())} {
    ThrowIfConflict(analysis.inference);
    analysis.if_square = FindSquareSizes(*built.graph, built.given, analysis.inference);
  }

  Built built;
  Analysis analysis;
};

// Gives the rows as CSV, and the conflicts as text.
nb::tuple CheckScript(std::string script, std::string call, const nb::dict& shapes,
                      std::vector<std::pair<std::string, int64_t>> sizes, const Device& device) {
  Given given = ToGiven(shapes);
  given.sizes = std::move(sizes);
  const Model model =
      Model::Open(File::Holding("example.py", std::move(script)),
                  {.call = std::move(call), .runner = RunScriptsOn(device.backend)});
  const Analysis analysis = model.Infer(std::move(given));
  return nb::make_tuple(ToText(analysis.Csv()),
                        ToText(RenderDiagnostics(analysis.inference.errors)));
}

void BindAnswer(nb::module_& module) {
  nb::class_<Answer>(module, "Answer")
      .def(nb::init<const Symbol&, const nb::dict&, const nb::dict&>())
      .def("table", [](const Answer& self) { return ToText(self.analysis.Table()); })
      .def("csv", [](const Answer& self) { return ToText(self.analysis.Csv()); })
      .def("markdown", [](const Answer& self) { return ToText(self.analysis.Markdown()); })
      .def("json", [](const Answer& self) { return ToText(self.analysis.Json()); })
      .def("dot", [](const Answer& self) { return ToText(self.analysis.Dot()); })
      .def("why", [](const Answer& self, std::string_view tensor) {
        return ToText(RenderStory(self.built.Why(tensor)));
      });
}

}  // namespace

void BindQuestions(nb::module_& module, nb::class_<Symbol>& symbol) {
  BindAnswer(module);
  module.def("check_script", CheckScript);
  // Gives the three lists, or the warning that says why there are none.
  symbol.def("infer_shape", [](const Symbol& self, const nb::dict& shapes) -> nb::object {
    const ShapeAnswer answer = CurrentScope().Adopt(self).InferShape(ToGiven(shapes));
    return answer.shapes ? nb::object(ThreeLists(*answer.shapes)) : ToText(answer.warning->message);
  });
  symbol.def("infer_shape_partial", [](const Symbol& self, const nb::dict& shapes) {
    return ThreeLists(CurrentScope().Adopt(self).InferShapePartial(ToGiven(shapes)));
  });
  symbol.def("infer_type", [](const Symbol& self, const nb::dict& dtypes) {
    return ThreeLists(CurrentScope().Adopt(self).InferType(ToGiven({}, dtypes)));
  });
  symbol.def("shape",
             [](const Symbol& self) { return ToPython(CurrentScope().Adopt(self).Shape()); });
  symbol.def("debug_str", [](const Symbol& self) {
    const Graph graph = GraphOf(self);
    return ToText(DebugString(graph, Infer(graph)));
  });
  symbol.def("list_untyped_inputs", [](const Symbol& self) {
    const Graph graph = self.ToGraph();
    std::vector<std::string> names;
    for (const auto& [value, role, typical] : ListVariables(graph)) {
      const Node& variable = graph.node(graph.ProducerOf(value));
      if (role == Role::kData && !variable.operation->declared_dtype)
        names.push_back(variable.name);
    }
    return names;
  });
  // Of the variables that layers learn or write to.
  symbol.def("list_weights", [](const Symbol& self) {
    const Graph graph = self.ToGraph();
    std::vector<std::string> names;
    for (const VariableUse& variable : ListVariables(graph)) {
      if (variable.role >= Role::kLearned) names.push_back(graph.NameOf(variable.value));
    }
    return names;
  });
}

}  // namespace shapewright::python
