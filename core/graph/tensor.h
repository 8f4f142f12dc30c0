#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "core/dims/dim.h"
#include "core/graph/dtype.h"

namespace shapewright {

// A dense row-major array in host memory. Copies share the elements.
class Tensor {
 public:
  Tensor() = default;  // No tensor.
  // Zeros, aligned to 64 bytes. Throws Error where the size overflows or the memory is not there.
  Tensor(DType dtype, Ints shape);
  // As above, for a caller that writes every element.
  static Tensor Uninitialized(DType dtype, Ints shape);
  // A view of `data`, which is aligned for the dtype and lives as long as `owner` does.
  static Tensor View(DType dtype, Ints shape, void* data, std::shared_ptr<const void> owner);
  static Tensor FromFloats(Ints shape, std::span<const float> values);

  explicit operator bool() const { return storage_ != nullptr; }
  DType dtype() const { return dtype_; }
  const Ints& shape() const { return shape_; }
  size_t size() const { return size_; }  // In elements.

  std::span<const std::byte> bytes() const;
  // Bumps the version. Ask again for each write, so that what was derived from it is rebuilt.
  std::span<std::byte> mutable_bytes();
  uint64_t version() const;

  template <class T>
  std::span<const T> values() const {
    assert(sizeof(T) == SizeOf(dtype_));
    return {reinterpret_cast<const T*>(bytes().data()), size_};
  }
  template <class T>
  std::span<T> mutable_values() {
    assert(sizeof(T) == SizeOf(dtype_));
    return {reinterpret_cast<T*>(mutable_bytes().data()), size_};
  }

  Tensor Clone() const;
  // The same elements under another shape of the same size.
  Tensor Reshaped(Ints shape) const;

 private:
  struct Storage;

  std::shared_ptr<Storage> storage_;
  Ints shape_;
  size_t size_ = 0;
  DType dtype_ = DType::kFloat32;
};

using TensorMap = std::map<std::string, Tensor, std::less<>>;

// The bytes that such a tensor takes. Throws Error for a negative dim or a size past size_t.
size_t ByteSize(DType dtype, std::span<const int64_t> shape);

}  // namespace shapewright
