#pragma once

#include <string_view>
#include <utility>

#include "core/graph/tensor.h"
#include "core/script/interpreter/objects.h"

// The little of arrays and executors that cannot be written in Python.
namespace shapewright::script {

// The elements behind a script's array.
struct Buffer : Extension {
  explicit Buffer(Tensor tensor) : tensor(std::move(tensor)) {}

  std::string_view TypeName() const override { return "buffer"; }
  std::string Repr(Interpreter& /*in*/) override { return "<buffer>"; }
  Natives Methods() const override;
  std::optional<int64_t> Length() override { return static_cast<int64_t>(tensor.size()); }

  Tensor tensor;
};

// buffers.cc
Value NewBuffer(Heap& heap, DType dtype, const Ints& shape);
Tensor& ToTensor(const Value& buffer);
Natives BufferFunctions();

// running.cc
Natives RunningFunctions();

}  // namespace shapewright::script
