// The shape rules that users register for their Custom operators.

#include "core/ops/mxnet/custom.h"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <utility>

#include "core/dims/pool.h"
#include "core/script/mxnet/modules.h"
#include "native/python/bindings/conversions.h"
#include "native/python/bindings/parts.h"

namespace shapewright::python {
namespace {

// Binding infers without the GIL, and frees its graph likewise.
class PythonProperties final : public mxnet::CustomProperties {
 public:
  explicit PythonProperties(nb::object ask) : ask_(ask.release()) {}
  PythonProperties(const PythonProperties&) = delete;
  PythonProperties& operator=(const PythonProperties&) = delete;
  ~PythonProperties() override {
    if (!nb::is_alive()) return;
    const nb::gil_scoped_acquire gil;
    ask_.dec_ref();
  }

  Reply Call(std::string_view method, const Texts& items) const override {
    const nb::gil_scoped_acquire gil;
    const nb::object answer = ask_(method, items);
    if (!nb::isinstance<nb::str>(answer)) return {.lists = nb::cast<std::vector<Texts>>(answer)};
    return {.has_raised = true, .exception = nb::cast<std::string>(answer)};
  }

 private:
  nb::handle ask_;
};

}  // namespace

std::shared_ptr<const Operation> FindCustom(const std::string& op_type,
                                            const Attributes& attributes) {
  nb::object ask = nb::module_::import_("shapewright.operator")
                       .attr("_open")(ToText(op_type), ToDict(mxnet::CustomKeywords(attributes)));
  if (ask.is_none()) return nullptr;
  if (nb::isinstance<nb::str>(ask)) throw Error("custom-rule", nb::cast<std::string>(ask));
  return mxnet::CustomOperation(attributes, std::make_shared<PythonProperties>(std::move(ask)));
}

void BindCustom(nb::module_& module) {
  // The simplest form of an expression over named sizes, and the least and most that it can be.
  module.def("simplify_size", [](std::string_view expression) {
    DimPool pool;
    const Dim dim = pool.Parse(expression);
    return std::pair(ToString(dim), std::pair(RangeOf(dim).low, RangeOf(dim).high));
  });
  module.def("shape_text",
             [](nb::handle shape) { return ToString(ParseShapeSpec(ToString(ToShape(shape)))); });
  module.def("dtype_name", [](nb::handle dtype) { return NameOf(ToDType(dtype)); });
  // The modules that the package shares with scripts, by their paths in it.
  module.def("shared_modules", [] {
    return std::vector<std::pair<std::string_view, std::string_view>>{
        {"_custom.py", script::CustomClassesModule().source},
        {"rnn/rnn_cell.py", script::RnnModule().source}};
  });
}

}  // namespace shapewright::python
