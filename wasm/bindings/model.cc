#include "wasm/bindings/model.h"

#include <emscripten/bind.h>

#include "core/model/largest_batch.h"
#include "core/report/story.h"

namespace shapewright::wasm {

val LoadedModel::Infer(val given, double memory_bytes) const {
  return Attempt([&] {
    const Built built = model.Build(GivenFrom(given));
    Analysis analysis = model.Analyze(built);
    if (memory_bytes > 0 && analysis.inference.errors.empty()) {
      analysis.largest_batch =
          FindLargestBatch(built, analysis, static_cast<int64_t>(memory_bytes));
    }
    return val(analysis.Json());
  });
}

val LoadedModel::Why(const std::string& tensor, val given) const {
  return Attempt([&] { return val(StoryJson(model.Build(GivenFrom(given)).Why(tensor))); });
}

val Open(const val& file, const val& params, const std::string& call,
         const std::shared_ptr<const ScriptRunner>& runner) {
  return Attempt([&] {
    OpenOptions options{.call = call, .runner = runner};
    if (!params.isUndefined()) options.params = FileFrom(params);
    return val(LoadedModel{Model::Open(FileFrom(file), options)});
  });
}

void ExportModel() {
  emscripten::class_<LoadedModel>("Model")
      .function("infer", &LoadedModel::Infer)
      .function("why", &LoadedModel::Why);
}

}  // namespace shapewright::wasm
