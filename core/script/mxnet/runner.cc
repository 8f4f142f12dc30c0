#include "core/script/mxnet/runner.h"

#include <memory>
#include <utility>

#include "core/runtime/executor.h"
#include "core/script/script.h"

namespace shapewright {
namespace {

class BackendRunner : public ScriptRunner {
 public:
  explicit BackendRunner(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {}

  BoundNetwork Bind(const Symbol& symbol, const TensorMap& arrays, bool training) const override {
    BindOptions options{.training = training};
    TensorMap inputs;
    const Graph graph = symbol.ToGraph();
    for (const VariableUse& variable : ListVariables(graph)) {
      const auto array = arrays.find(graph.NameOf(variable.value));
      if (array == arrays.end()) continue;
      if (variable.role >= Role::kLearned) {
        options.weights.insert(*array);
        continue;
      }
      inputs.insert(*array);
      options.given.shapes.emplace_back(array->first, ToShapeSpec(array->second.shape()));
      options.given.dtypes.emplace_back(array->first, array->second.dtype());
    }
    const auto executor = std::make_shared<Executor>(symbol.Bind(backend_, options));
    const auto forward = [executor, inputs](uint64_t seed, uint32_t round) {
      executor->Seed(seed, round);
      return executor->Forward(inputs);
    };
    return {forward, executor->arena_bytes()};
  }

 private:
  std::shared_ptr<Backend> backend_;
};

}  // namespace

std::shared_ptr<const ScriptRunner> RunScriptsOn(std::shared_ptr<Backend> backend) {
  return std::make_shared<BackendRunner>(std::move(backend));
}

}  // namespace shapewright
