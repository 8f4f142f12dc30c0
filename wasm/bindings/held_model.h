#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/model.h"
#include "wasm/bindings/call.h"

namespace shapewright {
class Binder;
}

// What the calls of all parts do with a model.
namespace shapewright::wasm {

struct HeldModel : Held {
  HeldModel(Model model, std::optional<int64_t> memory_limit)
      : model(std::move(model)), memory_limit(memory_limit) {}

  Model model;
  std::optional<int64_t> memory_limit;  // Of a run.
  // Of the latest bind. The next one with the same seed and outputs shares its packed weights.
  std::shared_ptr<Binder> binder;
  std::optional<uint64_t> binder_seed;
  std::vector<std::string> binder_outputs;
};

inline HeldModel& TakeModel() { return static_cast<HeldModel&>(TakeHeld()); }

// Null until the executor is loaded.
std::shared_ptr<const ScriptRunner>& SharedRunner();

// Takes a file and its options, and holds the model that `open` makes of them.
double OpenWith(Model (*open)(const File& file, const OpenOptions& options));

// Takes a model and a question, and gives the report of what `analyze` finds.
double ReportWith(Analysis (*analyze)(const Model& model, const Built& built));

}  // namespace shapewright::wasm
