#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <new>
#include <span>
#include <type_traits>

namespace shapewright {

// A vector of plain values that allocates only past `kInline` of them. Shapes are built and
// dropped several times per node, so std::vector's allocations would be most of inference.
template <class T, size_t kInline>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;
  using iterator = T*;
  using const_iterator = const T*;

  SmallVector() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the storage.
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(size_t count, const T& item) { resize(count, item); }
  template <std::input_iterator Iterator>
  SmallVector(Iterator first, Iterator last) {
    for (; first != last; ++first) push_back(*first);
  }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { Take(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      size_ = 0;
      append(other);
    }
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      Release();
      Take(other);
    }
    return *this;
  }
  ~SmallVector() { Release(); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t index) {
    assert(index < size_);
    return data_[index];
  }
  const T& operator[](size_t index) const {
    assert(index < size_);
    return data_[index];
  }
  T& front() { return (*this)[0]; }
  T& back() { return (*this)[size_ - 1]; }
  const T& front() const { return (*this)[0]; }
  const T& back() const { return (*this)[size_ - 1]; }

  // The items at [from, to), and from `from` on.
  SmallVector slice(size_t from, size_t to) const {
    assert(from <= to && to <= size_);
    return SmallVector(std::span<const T>(data_ + from, to - from));
  }
  SmallVector slice(size_t from) const { return slice(from, size_); }

  void clear() { size_ = 0; }
  void pop_back() { --size_; }
  void push_back(T item) {
    reserve(size_ + size_t{1});
    data_[size_++] = item;
  }
  // `items` must not lie in this vector.
  void append(std::span<const T> items) {
    reserve(size_ + items.size());
    for (const T& item : items) data_[size_++] = item;
  }
  void resize(size_t count, T item = T()) {
    reserve(count);
    for (size_t i = size_; i < count; ++i) data_[i] = item;
    size_ = static_cast<uint32_t>(count);
  }
  T* insert(const T* position, T item) {
    const ptrdiff_t index = position - data_;
    push_back(item);
    std::copy_backward(begin() + index, end() - 1, end());
    data_[index] = item;
    return data_ + index;
  }
  T* erase(const T* first, const T* last) {
    T* const gap = data_ + (first - data_);
    size_ = static_cast<uint32_t>(std::copy(gap + (last - first), end(), gap) - data_);
    return gap;
  }
  T* erase(const T* position) { return erase(position, position + 1); }
  void reserve(size_t count) {
    if (count > capacity_) [[unlikely]] {
      Grow(count);
    }
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

 private:
  T* inline_data() { return reinterpret_cast<T*>(storage_); }
  void Release() {
    if (data_ != inline_data()) ::operator delete(static_cast<void*>(data_));
  }
  void Take(SmallVector& other) {
    size_ = other.size_;
    capacity_ = other.capacity_;
    if (capacity_ > kInline) {
      data_ = other.data_;
      other.data_ = other.inline_data();
      other.capacity_ = kInline;
    } else {
      data_ = inline_data();
      // A copy of a fixed size is faster. Copying unset bytes is well defined, though GCC warns.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
      std::memcpy(storage_, other.storage_, sizeof(storage_));
#pragma GCC diagnostic pop
    }
    other.size_ = 0;
  }
  [[gnu::noinline]] void Grow(size_t count) {
    const size_t capacity = std::max(count, size_t{2} * capacity_);
    T* const grown = static_cast<T*>(::operator new(capacity * sizeof(T)));
    std::copy(begin(), end(), grown);
    Release();
    data_ = grown;
    capacity_ = static_cast<uint32_t>(capacity);
  }

  T* data_ = inline_data();
  uint32_t size_ = 0;
  uint32_t capacity_ = kInline;
  alignas(T) std::byte storage_[kInline * sizeof(T)];
};

}  // namespace shapewright
