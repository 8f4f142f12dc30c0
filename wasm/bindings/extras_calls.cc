// The calls that read files and that explain, and the uncommon operators.
#include "core/formats/symbol_json.h"
#include "core/model/largest_batch.h"
#include "core/ops/mxnet/dialect.h"
#include "core/report/story.h"
#include "wasm/bindings/held_model.h"
#include "wasm/bindings/later_parts.h"

namespace shapewright::wasm {

SHAPEWRIGHT_CALL(LinkOperators) {
  all_operators = mxnet::AllOperators;
  return 0;
}

SHAPEWRIGHT_CALL(Open) { return OpenWith(Model::Open); }

SHAPEWRIGHT_CALL(Infer) {
  return ReportWith([](const Model& model, const Built& built) {
    Analysis analysis = model.Analyze(built);
    const std::optional<int64_t> memory = TakeOptionalInteger();
    if (memory && analysis.inference.errors.empty()) {
      analysis.largest_batch = FindLargestBatch(built, analysis, *memory);
    }
    return analysis;
  });
}

SHAPEWRIGHT_CALL(Why) {
  const Model& model = TakeModel().model;
  const Built built = model.Build(TakeGiven());
  Give(StoryJson(built.Why(TakeText())));
  return 0;
}

SHAPEWRIGHT_CALL(SymbolJson) {
  const Model& model = TakeModel().model;
  const Built built = model.Build(TakeGiven());
  if (built.conflict) ThrowIfConflict(model.Analyze(built).inference);
  Give(WriteSymbolJson(*built.graph));
  return 0;
}

}  // namespace shapewright::wasm
