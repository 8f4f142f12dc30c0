#include <utility>

#include "core/ops/mxnet/dialect.h"
#include "core/runtime/network.h"
#include "core/symbol/symbol.h"

// Alone in its file, so that a program which only infers does not link the executor.
namespace shapewright {

Executor Symbol::Bind(std::shared_ptr<Backend> backend, const BindOptions& options) const {
  return Network(std::make_shared<const Graph>(ToGraph()), mxnet::OperatorLowerings(),
                 std::move(backend), options)
      .Bind();
}

}  // namespace shapewright
