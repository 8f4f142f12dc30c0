#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"
#include "core/report/lines.h"

// What inference found, for people and for programs. Each function is linked only where it is used.
namespace shapewright {

enum class Colour : uint8_t { kNone, kAnsi };

// The greatest value of a named size at which the weights and the peak activations fit in a memory.
struct LargestBatch {
  std::string symbol;
  int64_t size = 0;  // 0 where none fits.
  int64_t memory_bytes = 0;
  int64_t weight_bytes = 0;
};

// What a network requires of an input's height where its width is the same.
struct SquareSizes {
  std::string height;  // The names of the two.
  std::string width;
  std::vector<std::string> requirements;
  std::vector<std::string> requirements_in_words;
};

// What a report tells besides the graph and its inference.
struct ReportContext {
  TensorMap weights{};    // A variable that these hold is a parameter, whatever reads it.
  std::string printed{};  // By a script, up to a conflict if there was one.
  std::optional<LargestBatch> largest_batch{};
  std::optional<SquareSizes> if_square{};  // Where a requirement ties a height to a width.
  // The rest are for editors, and only JsonReport reads them.
  std::optional<std::vector<LineShapes>> lines{};
  bool marks_open = false;  // Writes "?" for a dim whose symbols would mean nothing to a reader.
  bool lists_attributes = false;
  bool is_brief = false;  // Leaves out the tensors, the layers and the totals.
};

// A row for each input and layer, then the totals and the requirements. Without the diagnostics.
std::string TableReport(const Graph& graph, const Inference& inference,
                        const ReportContext& context = {}, Colour colour = Colour::kNone);
std::string MarkdownReport(const Graph& graph, const Inference& inference,
                           const ReportContext& context = {});
// The rows alone, so that a column's sum is its total.
std::string CsvReport(const Graph& graph, const Inference& inference,
                      const ReportContext& context = {});

// The report that every interface gives; docs/cli.md lists its keys.
std::string JsonReport(const Graph& graph, const Inference& inference,
                       const ReportContext& context = {});

// Graphviz's language: inputs and layers, with shapes on the edges.
std::string DotReport(const Graph& graph, const Inference& inference,
                      const ReportContext& context = {});

// MXNet's `debug_str`, with each tensor's shape and dtype.
std::string DebugString(const Graph& graph, const Inference& inference);

// Several lines, the last one ended: the message, the user's source with each cause, the fixes.
std::string RenderDiagnostic(const Diagnostic& diagnostic, Colour colour = Colour::kNone);
// The first few. Those that one line of a script makes again and again are shown once.
std::string RenderDiagnostics(std::span<const Diagnostic> diagnostics,
                              Colour colour = Colour::kNone);

// One object, as in the report's `errors` and `warnings`.
std::string DiagnosticJson(const Diagnostic& diagnostic);

}  // namespace shapewright
