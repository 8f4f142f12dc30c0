#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/report/report.h"
#include "core/report/summary.h"
#include "core/report/text.h"

// The words and figures of the summary, which the terminal, Markdown and CSV each lay out.
namespace shapewright {

using Lines = std::vector<std::string>;  // Printable.

struct SheetRow {
  std::string name{};
  std::string op{};
  Lines inputs{};  // A run of equal shapes is one line: "4 x (N, 64)".
  Lines outputs{};
  std::string parameters{};  // A formula, "?", or "" for none.
  bool shares_parameters = false;
  std::string multiply_adds{};
  std::string field{};
  Style style = Style::kPlain;  // kError for a layer at fault.
};

struct SheetTotal {
  std::string_view heading;
  Lines lines;
};

std::vector<SheetRow> ListRows(const Graph& graph, const Inference& inference,
                               const Summary& summary);
std::vector<SheetTotal> ListTotals(const Graph& graph, const Inference& inference,
                                   const Summary& summary, const ReportContext& context);

// "1,234,567 * N": groups the digits of each number, but not those in a name.
std::string WithSeparators(std::string_view formula);
// The first few, and a count of the rest.
Lines Abridged(Lines lines);

}  // namespace shapewright
