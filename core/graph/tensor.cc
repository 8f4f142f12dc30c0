#include "core/graph/tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "core/graph/diagnostic.h"

namespace shapewright {
namespace {

constexpr std::align_val_t kAlignment{64};

}  // namespace

struct Tensor::Storage {
  std::byte* data;
  std::shared_ptr<const void> owner;
  uint64_t version = 0;
};

size_t ByteSize(DType dtype, std::span<const int64_t> shape) {
  if (std::ranges::any_of(shape, [](int64_t dim) { return dim < 0; })) {
    throw Error("bad-shape", fmt::format("a tensor cannot have the shape {}", ToString(shape)));
  }
  if (std::ranges::find(shape, 0) != shape.end()) return 0;
  auto bytes = static_cast<ptrdiff_t>(SizeOf(dtype));
  for (const int64_t dim : shape) {
    if (__builtin_mul_overflow(bytes, dim, &bytes)) {
      throw Error("size-overflow",
                  fmt::format("a tensor of shape {} is too large to address", ToString(shape)));
    }
  }
  return static_cast<size_t>(bytes);
}

Tensor::Tensor(DType dtype, Ints shape) : Tensor(Uninitialized(dtype, std::move(shape))) {
  std::fill_n(storage_->data, bytes().size(), std::byte{0});
}

Tensor Tensor::Uninitialized(DType dtype, Ints shape) {
  const size_t bytes = ByteSize(dtype, shape);
  void* const data = ::operator new(bytes, kAlignment, std::nothrow);
  if (data == nullptr) {
    throw Error("out-of-memory",
                fmt::format("there is no memory for a tensor of shape {}, which takes {} bytes",
                            ToString(shape), bytes));
  }
  std::shared_ptr<void> owner(data, [](void* block) { ::operator delete(block, kAlignment); });
  return View(dtype, std::move(shape), data, std::move(owner));
}

Tensor Tensor::View(DType dtype, Ints shape, void* data, std::shared_ptr<const void> owner) {
  Tensor tensor;
  tensor.size_ = ByteSize(dtype, shape) / SizeOf(dtype);
  tensor.storage_ =
      std::make_shared<Storage>(Storage{static_cast<std::byte*>(data), std::move(owner)});
  tensor.shape_ = std::move(shape);
  tensor.dtype_ = dtype;
  return tensor;
}

Tensor Tensor::FromFloats(Ints shape, std::span<const float> values) {
  Tensor tensor = Uninitialized(DType::kFloat32, {static_cast<int64_t>(values.size())});
  std::ranges::copy(values, reinterpret_cast<float*>(tensor.storage_->data));
  return tensor.Reshaped(std::move(shape));
}

std::span<const std::byte> Tensor::bytes() const {
  return {storage_->data, size_ * SizeOf(dtype_)};
}

std::span<std::byte> Tensor::mutable_bytes() {
  ++storage_->version;
  return {storage_->data, size_ * SizeOf(dtype_)};
}

uint64_t Tensor::version() const { return storage_->version; }

Tensor Tensor::Clone() const {
  Tensor copy = Uninitialized(dtype_, shape_);
  std::ranges::copy(bytes(), copy.storage_->data);
  return copy;
}

Tensor Tensor::Reshaped(Ints shape) const {
  if (ByteSize(dtype_, shape) != bytes().size()) {
    throw Error("bad-shape",
                fmt::format("{} elements do not fill the shape {}", size_, ToString(shape)));
  }
  Tensor reshaped = *this;
  reshaped.shape_ = std::move(shape);
  return reshaped;
}

}  // namespace shapewright
