#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/report/lines.h"
#include "core/script/syntax/tree.h"
#include "core/symbol/symbol.h"

namespace shapewright::script {

// Keeps the symbols that each statement gives, while a script runs.
class StatementLog {
 public:
  void Note(const Syntax& statement, const Value& value);
  // `network` is absent after a conflict. `network_values` counts the values of its graph.
  StatementTensors Tensors(const std::optional<Symbol>& network, size_t network_values) const;

 private:
  struct Entry {
    Location location{};
    std::vector<Symbol> outputs{};
    bool is_cut_short = false;
  };

  std::map<uint32_t, Entry> entries_;  // By where they begin.
};

}  // namespace shapewright::script
