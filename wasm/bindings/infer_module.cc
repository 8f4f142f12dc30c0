// The module that only infers. It links no lowering, plan or kernel.
#include <emscripten/bind.h>

#include <string>

#include "wasm/bindings/model.h"

namespace shapewright::wasm {
namespace {

val OpenToInfer(val file, val params, const std::string& call) {
  return Open(file, params, call, nullptr);
}

}  // namespace

EMSCRIPTEN_BINDINGS(infer) {
  ExportModel();
  emscripten::function("open", &OpenToInfer);
}

}  // namespace shapewright::wasm
