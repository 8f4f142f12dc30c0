#pragma once

#include <memory>
#include <mutex>

#include "core/runtime/backend.h"

namespace shapewright::python {

struct Device {
  std::shared_ptr<Backend> backend;
  std::shared_ptr<std::recursive_mutex> mutex;  // Null where networks may run side by side.
};

}  // namespace shapewright::python
