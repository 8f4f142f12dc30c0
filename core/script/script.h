#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/graph/graph.h"
#include "core/graph/source.h"
#include "core/infer/inference.h"
#include "core/report/lines.h"

namespace shapewright {

class Backend;
class ScriptRunner;

// A script that passes one of these stops with the error "limit-exceeded", which it cannot catch.
struct ScriptLimits {
  // A step is about one expression. Bulk work, inference included, is charged by its size.
  int64_t steps = 200'000'000;
  int64_t memory_bytes = int64_t{1} << 30;  // Live values, arrays, and every node made.
  int64_t printed_bytes = int64_t{16} << 20;
};

// What lets a script make arrays and call `bind`, `eval` and `forward`. Only a program that calls
// this links them and the executor.
std::shared_ptr<const ScriptRunner> RunScriptsOn(std::shared_ptr<Backend> backend);

struct ScriptOptions {
  // Applies to each `.shape`, `infer_*` and bind in the script, as far as that symbol's graph has
  // the names. Names are not checked: inferring the resulting graph does that.
  Given given{};
  // An expression such as "get_symbol(1000)", evaluated after the script. Its value is the result,
  // and the script's `if __name__ == "__main__":` block is then skipped.
  std::string call{};
  std::shared_ptr<const ScriptRunner> runner{};  // Without one, arrays give "no-executor".
  uint64_t seed = 0;                             // Until the script calls `mx.random.seed`.
  ScriptLimits limits{};
  // They run first, in order, and the script sees their variables. What they print is dropped.
  std::vector<std::shared_ptr<const Source>> earlier{};
  bool logs_statements = false;
};

struct ScriptResult {
  // The value of `call`, else of `net`, else the last symbol made. After an error it is absent,
  // but after a conflict it is the graph of the symbol that was being inferred. Where it has Custom
  // nodes with rules, inferring it runs the script's code, and is for one thread at a time.
  std::optional<Graph> graph;
  // What to infer `graph` with: the options' `given`, or after a conflict all that the failing
  // inference was given.
  Given given;
  std::string printed;  // Also when the script stopped.
  std::vector<Diagnostic> warnings;
  // Why the script stopped. One that makes no symbol has neither this nor a graph.
  std::optional<Diagnostic> error;
  bool is_conflict = false;     // The error is a conflict of shapes or types, not bad input.
  StatementTensors statements;  // With `logs_statements`, where there is a graph.
};

// Runs a script in the Python subset. Bad input is returned in `error` and never thrown.
ScriptResult RunScript(std::shared_ptr<const Source> source, const ScriptOptions& options = {});

}  // namespace shapewright
