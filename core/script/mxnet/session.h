#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/dims/pool.h"
#include "core/script/interpreter/interpreter.h"
#include "core/script/script.h"
#include "core/symbol/scope.h"

namespace shapewright::script {

// What MXNet keeps in globals, for one run of a script.
struct Session : Object {
  Session(const ScriptOptions& options, ScriptResult& result)
      : options(options), result(result), seed(options.seed) {}
  static Session& Of(Interpreter& in) { return static_cast<Session&>(*in.host); }

  const ScriptOptions& options;
  ScriptResult& result;  // Gets the warnings, and the graph and the given of the last conflict.
  Scope scope;
  DimPool pool;
  CustomLookup find_custom;  // Once the script has registered a rule.
  Value last_symbol;
  std::map<std::string, Value, std::less<>> operators;  // By prefix and name.
  // For each open name or attribute scope, the text that it and those around it add to a node.
  std::vector<size_t> scoped_bytes = {0};
  uint32_t edits = 0;  // Counts changes to existing nodes, which may change their shapes.
  uint64_t seed;
  uint32_t forwards = 0;  // Since it was seeded.
};

}  // namespace shapewright::script
