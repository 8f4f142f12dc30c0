#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/model/model.h"
#include "wasm/bindings/values.h"

namespace shapewright {
class Binder;
}

namespace shapewright::wasm {

struct LoadedModel {
  // `memory_bytes` is 0 where no largest batch is asked for.
  val Infer(val given, double memory_bytes) const;
  val Why(const std::string& tensor, val given) const;

  Model model;
  // Of the latest bind. The next one with the same seed shares its packed weights.
  std::shared_ptr<Binder> binder{};
  std::optional<uint64_t> binder_seed{};
};

// Each module exports this as `open`, with its own `runner`.
val Open(const val& file, const val& params, const std::string& call,
         const std::shared_ptr<const ScriptRunner>& runner);

void ExportModel();

}  // namespace shapewright::wasm
