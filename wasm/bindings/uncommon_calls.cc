// The lowerings of the uncommon operators.
#include "core/ops/mxnet/dialect.h"
#include "wasm/bindings/call.h"
#include "wasm/bindings/later_parts.h"

namespace shapewright::wasm {

SHAPEWRIGHT_CALL(LinkLowerings) {
  LoadedLowerings() = mxnet::AllLowerings();
  return 0;
}

}  // namespace shapewright::wasm
