#pragma once

#include <memory>
#include <optional>
#include <string>

#include "kernels/cuda/device.h"

// The shared library that holds all that needs CUDA. It links nothing of ours.
namespace shapewright::cuda {

// Throws the caller's Error, since the module has a C++ library of its own.
using Fail = void (*)(const char* code, const std::string& message);

struct Module {
  int (*count)();
  std::shared_ptr<Device> (*open)(int device, std::optional<void*> stream);
  // A generated kernel's code for an architecture such as 90. This needs no GPU.
  std::string (*compile)(const std::string& source, int architecture);
};

// What the module exports. It gives null unless `version` is that of the module's own sources.
using ModuleEntry = const Module*(const char* version, Fail fail);
inline constexpr const char* kModuleEntry = "ShapewrightCudaModule";

// Throws Error where it, or a library that it needs, is missing.
const Module& LoadModule();

}  // namespace shapewright::cuda
