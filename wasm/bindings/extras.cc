#include "wasm/bindings/extras.h"

#include "core/ops/mxnet/dialect.h"

namespace shapewright {

void wasm::AskForExtras(const std::string& what) {
  throw Error("no-extras", what + " needs the part that loadExtras() fetches");
}

// In place of the library's, which would link every operator into the core.
const Registry& mxnet::Operators() {
  if (wasm::all_operators == nullptr) wasm::AskForExtras("an uncommon operator");
  return wasm::all_operators();
}

}  // namespace shapewright
