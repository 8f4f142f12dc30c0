#include "core/infer/explain/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/dims/print.h"
#include "core/dims/substitute.h"
#include "core/infer/explain/edit_sites.h"

namespace shapewright {
namespace {

std::string ActualText(const Tracer& tracer, std::optional<Dim> actual) {
  return actual ? ToString(tracer.solved().names.Show(*actual)) : "?";
}

// Dims are kept multiplied out, but people write (size - 1) * stride. Where that is shorter, makes
// a symbol of the formula stand for itself less one, and lists those symbols.
SymbolIds CountFromOne(Dim& formula) {
  SymbolIds shifted;
  for (const SymbolId symbol : SymbolsOf(formula)) {
    const Dim shorter = Substitute(
        formula, [&](const Atom* atom) { return DimOf(atom) + (atom->symbol == symbol ? 1 : 0); });
    if (WeightOf(shorter) >= WeightOf(formula)) continue;
    formula = shorter;
    shifted.push_back(symbol);
  }
  return shifted;
}

std::string FormulaText(const Tracer& tracer, NodeId node, Dim formula,
                        std::span<const Knob> knobs) {
  if (const std::optional<SymbolId> symbol = SymbolOf(formula)) {
    const Tracer::Meaning meaning = tracer.MeaningOf(*symbol);
    size_t position = meaning.index;
    for (const Knob& knob : meaning.kind == Tracer::Meaning::Kind::kKnob ? knobs : knobs.first(0)) {
      if (position < knob.sizes.size()) {
        return knob.is_tuple ? fmt::format("{}[{}]", knob.attribute, position)
                             : std::string(knob.attribute);
      }
      position -= knob.sizes.size();
    }
    return ActualText(tracer, tracer.Actual(node, formula));
  }
  const SymbolIds less_one = CountFromOne(formula);
  return ToString(formula, [&](const Atom* symbol) {
    std::string text = ActualText(tracer, tracer.Actual(node, DimOf(symbol)));
    if (std::ranges::count(less_one, symbol->symbol) > 0) text += " - 1";
    return text.contains(' ') ? "(" + text + ")" : text;
  });
}

}  // namespace

std::string SizeText(const Tracer& tracer, Site site) {
  return ActualText(tracer, tracer.Actual(site));
}

std::string LinkText(Tracer& tracer, NodeId node, std::span<const size_t> links) {
  const Trace& plain = tracer.TraceOf(node);
  const std::vector<Knob>& knobs = tracer.KnobsOf(node);
  const Trace spelt = tracer.TraceKnobs(node, knobs, false);
  std::vector<std::string> parts;
  for (const size_t index : links) {
    const Link* link = spelt.CounterpartOf(plain, index);
    if (link == nullptr) link = &plain.links[index];
    const std::string left = FormulaText(tracer, node, link->claim.a, knobs);
    const std::string right = FormulaText(tracer, node, link->claim.b, knobs);
    std::string part = left == right ? left + " is fixed here" : left + " = " + right;
    if (std::ranges::find(parts, part) == parts.end()) parts.push_back(std::move(part));
  }
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : "; ") + part;
  return text;
}

std::string SideText(Tracer& tracer, NodeId node, size_t link) {
  const Trace& plain = tracer.TraceOf(node);
  const std::vector<Knob>& knobs = tracer.KnobsOf(node);
  const Trace spelt = tracer.TraceKnobs(node, knobs, false);
  const Link* const counterpart = spelt.CounterpartOf(plain, link);
  if (counterpart == nullptr || counterpart->claim.b.is_constant()) return "";
  return ActualText(tracer, tracer.Actual(node, counterpart->claim.b)) + " = " +
         FormulaText(tracer, node, counterpart->claim.b, knobs);
}

std::optional<std::string> PremiseText(const Tracer& tracer, Site site) {
  const ShapePremise* const premise = tracer.PremiseOf(site.value);
  if (premise == nullptr) return std::nullopt;
  if (premise->witness == Witness::kParams)
    return SizeText(tracer, site) + " comes from the saved weights";
  if (site.axis >= std::ssize(*premise->spec)) return std::nullopt;
  const DimSpec& spec = (*premise->spec)[site.axis];
  const bool is_open = spec.is_open() || (spec.size() == 0 &&
                                          tracer.solved().graph.shape_mode == ShapeMode::kClassic);
  if (is_open) return std::nullopt;
  const char* const how =
      premise->witness == Witness::kCaller ? "given by the caller" : "declared here";
  if (spec.is_constant()) return fmt::format("{} is {}", spec.size(), how);
  const Dim stated = tracer.solved().knowledge.pool.Parse(spec.expression());
  if (stated.is_constant())
    return fmt::format("{} is {}, and is {}", spec.expression(), how, stated.value());
  // A name alone does not say why it has come out as a number.
  if (tracer.Actual(site).value_or(stated).is_constant()) return std::nullopt;
  return fmt::format("{} is {}", spec.expression(), how);
}

Cause CauseAt(const Node& node, std::string message) {
  return {node.name, std::move(message), EditSites::LocationOf(node)};
}

}  // namespace shapewright
