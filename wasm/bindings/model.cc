#include "wasm/bindings/model.h"

#include <emscripten/bind.h>

namespace shapewright::wasm {

val LoadedModel::Infer(val given) const {
  return Attempt([&] { return val(model.Infer(GivenFrom(given)).Json()); });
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
  emscripten::class_<LoadedModel>("Model").function("infer", &LoadedModel::Infer);
}

}  // namespace shapewright::wasm
