#include "core/script/mxnet/statement_log.h"

#include <span>
#include <utility>

#include "core/script/mxnet/symbols.h"

namespace shapewright::script {
namespace {

constexpr size_t kMostPerStatement = 512;

}  // namespace

void StatementLog::Note(const Syntax& statement, const Value& value) {
  // A list counts as far as it holds symbols, so that a long one of numbers costs nothing.
  for (const Value& item : value.is_sequence() ? std::span(value.items()) : std::span(&value, 1)) {
    const auto* const known = As<SymbolValue>(item);
    if (known == nullptr) return;
    Entry& entry = entries_[statement.span.begin];
    if (entry.outputs.empty()) entry.location = statement.location();
    for (size_t i = 0; i < known->symbol.output_count(); ++i) {
      entry.is_cut_short = entry.outputs.size() == kMostPerStatement;
      if (entry.is_cut_short) return;
      entry.outputs.push_back(known->symbol[i]);
    }
  }
}

StatementTensors StatementLog::Tensors(const std::optional<Symbol>& network,
                                       size_t network_values) const {
  // A graph is in depth-first order, so the network's values keep their positions if it is first.
  std::vector<Symbol> all;
  if (network) all.push_back(*network);
  for (const auto& [begin, entry] : entries_) {
    all.insert(all.end(), entry.outputs.begin(), entry.outputs.end());
  }
  if (all.empty()) return {};
  Graph wider = Symbol::Group(all).ToGraph();
  StatementTensors tensors = {.shared_values = network_values};
  const ValueId* next = wider.outputs.data() + (network ? network->output_count() : 0);
  for (const auto& [begin, entry] : entries_) {
    const ValueId* const first = std::exchange(next, next + entry.outputs.size());
    tensors.statements.push_back({entry.location, {first, next}, entry.is_cut_short});
  }
  if (wider.value_count() > network_values) tensors.wider = std::move(wider);
  return tensors;
}

}  // namespace shapewright::script
