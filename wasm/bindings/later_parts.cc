#include "wasm/bindings/later_parts.h"

#include "core/ops/mxnet/dialect.h"

namespace shapewright {

void wasm::AskForExtras(const std::string& what) {
  throw Error("no-extras", what + " needs the part that loadExtras() fetches");
}

Lowerings& wasm::LoadedLowerings() {
  static Lowerings loaded = [] {
    Lowerings lowerings = mxnet::CommonLowerings();
    for (const Registry::Entry& entry : mxnet::Operators().entries()) {
      lowerings.emplace(entry.info.name, [](const Rule&, Lowering&) {
        throw Error("no-executor", "needs the part that loadExecutor() fetches");
      });
    }
    return lowerings;
  }();
  return loaded;
}

// These two are in place of the library's, which would link every operator into the first part.
const Registry& mxnet::Operators() {
  if (wasm::all_operators == nullptr) wasm::AskForExtras("an uncommon operator");
  return wasm::all_operators();
}

const Lowerings& mxnet::OperatorLowerings() { return wasm::LoadedLowerings(); }

}  // namespace shapewright
