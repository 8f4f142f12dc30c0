#pragma once

#include <memory>

#include "core/script/interpreter/interpreter.h"
#include "core/script/script.h"

namespace shapewright {

class ScriptRunner {
 public:
  std::shared_ptr<Backend> backend;
  const script::Library* library;  // With arrays and executors.
};

}  // namespace shapewright
