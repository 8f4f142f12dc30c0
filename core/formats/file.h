#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/graph/tensor.h"

namespace shapewright {

// The contents of a file, however a front end came by them.
struct File {
  // Takes over `contents`.
  static File Holding(std::string name, std::string contents);

  std::string name{};  // For messages.
  std::string_view bytes{};
  // Where set, it keeps `bytes` alive and writable, and tensors are views of them and not copies.
  std::shared_ptr<const void> owner{};
};

// Receives a file piece by piece, so that writing weights does not copy them.
using ByteSink = std::function<void(std::string_view)>;

// The elements, as a ByteSink takes them.
inline std::string_view CharsOf(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size()};
}

}  // namespace shapewright
