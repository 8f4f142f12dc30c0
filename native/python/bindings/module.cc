#include <exception>

#include "core/report/report.h"
#include "native/python/bindings/conversions.h"
#include "native/python/bindings/parts.h"

namespace shapewright::python {
namespace {

void Translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const Diagnostic& diagnostic = error.diagnostic();
    const bool is_conflict = dynamic_cast<const Conflict*>(&error) != nullptr;
    const nb::object type = nb::module_::import_("shapewright.base").attr("MXNetError");
    const nb::object raised = type(ToText(is_conflict ? Render(diagnostic) : error.what()));
    raised.attr("code") = ToText(diagnostic.code);
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

}  // namespace

std::string Render(Diagnostic diagnostic) {
  for (Fix& fix : diagnostic.fixes) fix.edits.clear();
  std::string text = RenderDiagnostic(diagnostic);
  text.pop_back();
  return text;
}

}  // namespace shapewright::python

NB_MODULE(_core, module) {
  namespace python = shapewright::python;
  nanobind::set_leak_warnings(false);  // Callers' globals may well hold symbols at exit.
  nanobind::register_exception_translator(python::Translate);
  module.attr("version") = SHAPEWRIGHT_VERSION;
  python::BindOrigins(module);
  python::BindBuilding(module);
  python::BindRunning(module);
  python::BindFiles(module);
  python::BindCustom(module);
}
