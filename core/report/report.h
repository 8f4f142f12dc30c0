#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/graph/diagnostic.h"
#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"

// What inference found, for people and for programs. Each function is linked only where it is used.
// A variable that `weights` holds counts as a parameter, whatever reads it.
namespace shapewright {

enum class Colour : uint8_t { kNone, kAnsi };

// A row for each input and layer, then the totals and the requirements. Without the diagnostics.
std::string TableReport(const Graph& graph, const Inference& inference,
                        Colour colour = Colour::kNone, const TensorMap& weights = {});

// The report that every interface gives; docs/cli.md lists its keys. `printed` is a script's
// output.
std::string JsonReport(const Graph& graph, const Inference& inference,
                       std::string_view printed = "", const TensorMap& weights = {});

// Graphviz's language: inputs and layers, with shapes on the edges.
std::string DotReport(const Graph& graph, const Inference& inference,
                      const TensorMap& weights = {});

// MXNet's `debug_str`, with each tensor's shape and dtype.
std::string DebugString(const Graph& graph, const Inference& inference);

// Several lines, the last one ended: the message, the user's source with each cause, the fixes.
std::string RenderDiagnostic(const Diagnostic& diagnostic, Colour colour = Colour::kNone);

// One object, as in the report's `errors` and `warnings`.
std::string DiagnosticJson(const Diagnostic& diagnostic);

}  // namespace shapewright
