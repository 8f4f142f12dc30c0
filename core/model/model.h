#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/formats/file.h"
#include "core/graph/graph.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"

namespace shapewright {

class Backend;
class Executor;
struct BindOptions;

struct OpenOptions {
  std::optional<File> params{};  // A .params or an .npz.
  std::string call{};            // For a script: the expression that gives the network.
};

// A model at some input shapes. The functions of core/report/report.h present it.
struct Analysis {
  std::shared_ptr<const Graph> graph;  // Never null.
  Inference inference;
  std::string printed;  // By a script, up to a conflict if there was one.
};

// A network as a user hands it over, with its weights if any. All that the front ends share is
// here. Bad input throws Error. Copies are cheap.
class Model {
 public:
  // A symbol JSON or a script, told apart by content. A script first runs in Infer or Bind.
  static Model Open(const File& file, const OpenOptions& options = {});

  const TensorMap& params() const;

  // Conflicts are returned, in `inference.errors`. A script runs again, since shapes apply while
  // it runs. `given.params` is filled in here.
  Analysis Infer(Given given = {}) const;

  // Links the executor; include core/runtime/executor.h to use the result. A conflict throws
  // Conflict. The model's weights are added to `options`.
  Executor Bind(std::shared_ptr<Backend> backend, BindOptions options) const;

 private:
  struct Contents;
  explicit Model(std::shared_ptr<const Contents> contents);

  std::shared_ptr<const Contents> contents_;
};

}  // namespace shapewright
