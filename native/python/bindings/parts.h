#pragma once

#include <nanobind/nanobind.h>

#include "core/graph/diagnostic.h"
#include "core/symbol/scope.h"

// The parts of the module `shapewright._core`, which only the package's own Python calls.
namespace shapewright::python {

void BindOrigins(nanobind::module_& module);
void BindBuilding(nanobind::module_& module);
void BindQuestions(nanobind::module_& module, nanobind::class_<Symbol>& symbol);
void BindRunning(nanobind::module_& module);
void BindFiles(nanobind::module_& module);
void BindCustom(nanobind::module_& module);

// The CustomLookup of `mx.operator.register`.
std::shared_ptr<const Operation> FindCustom(const std::string& op_type,
                                            const Attributes& attributes);

// As in MXNet, each thread has its own names, attributes and shape mode.
Scope& CurrentScope();
// The symbol's graph, in the thread's shape mode.
Graph GraphOf(const Symbol& symbol);

// As the terminal shows it, but with no edited lines: a call's arguments are not known here.
std::string Render(Diagnostic diagnostic);

}  // namespace shapewright::python
