#include "tests/support/allocations.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<size_t> allocation_count;

void* TryAllocate(size_t bytes, std::align_val_t alignment) {
  ++allocation_count;
  void* block = nullptr;
  return posix_memalign(&block, std::max(static_cast<size_t>(alignment), sizeof(void*)), bytes) == 0
             ? block
             : nullptr;
}

void* Allocate(size_t bytes, std::align_val_t alignment) {
  void* const block = TryAllocate(bytes, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

constexpr std::align_val_t kUsual{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

}  // namespace

size_t shapewright::AllocationCount() { return allocation_count; }

// A sanitizer replaces each form separately, so each that pairs with these deletes is defined here.
void* operator new(size_t bytes) { return Allocate(bytes, kUsual); }
void* operator new(size_t bytes, std::align_val_t alignment) { return Allocate(bytes, alignment); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  return TryAllocate(bytes, kUsual);
}
void* operator new(size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  return TryAllocate(bytes, alignment);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t) noexcept { std::free(block); }
void operator delete(void* block, size_t, std::align_val_t) noexcept { std::free(block); }
