#include "wasm/bindings/held_model.h"

#include <utility>

namespace shapewright::wasm {

std::shared_ptr<const ScriptRunner>& SharedRunner() {
  static std::shared_ptr<const ScriptRunner> runner;
  return runner;
}

double OpenWith(Model (*open)(const File& file, const OpenOptions& options)) {
  const File file = TakeFile();
  OpenOptions options = {.call = TakeText(), .runner = SharedRunner()};
  options.seed = static_cast<uint64_t>(TakeInteger());
  options.limits.steps = TakeOptionalInteger().value_or(options.limits.steps);
  const std::optional<int64_t> memory = TakeOptionalInteger();
  options.limits.memory_bytes = memory.value_or(options.limits.memory_bytes);
  for (int64_t left = TakeInteger(); left > 0; --left) options.earlier.push_back(TakeFile());
  if (TakeInteger() != 0) options.params = TakeFile();
  return Hold(std::make_unique<HeldModel>(open(file, options), memory));
}

double ReportWith(Analysis (*analyze)(const Model& model, const Built& built)) {
  const Model& model = TakeModel().model;
  Given given = TakeGiven();
  const bool wants_lines = TakeInteger() != 0;
  const bool marks_open = TakeInteger() != 0;
  const bool lists_attributes = TakeInteger() != 0;
  const bool is_brief = TakeInteger() != 0;
  const Built built = model.Build(std::move(given), wants_lines);
  Analysis analysis = analyze(model, built);
  analysis.marks_open = marks_open;
  analysis.is_brief = is_brief;
  analysis.lists_attributes = lists_attributes;
  if (wants_lines) {
    analysis.lines =
        FindLineShapes(built.statements, *built.graph, built.given, analysis.inference);
  }
  Give(analysis.Json());
  return 0;
}

}  // namespace shapewright::wasm
