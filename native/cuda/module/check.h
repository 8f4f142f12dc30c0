#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "native/cuda/module.h"

namespace shapewright::cuda {

// The loader's function, which throws.
void SetFail(Fail fail);
[[noreturn]] void Throw(const char* code, const std::string& message);
[[noreturn]] void ThrowFailedCall(const char* call, const char* cause);

// Each library has an overload of Check, in its own file.
void Check(cudaError_t status, const char* call);
#define CHECKED(function, ...) Check(function(__VA_ARGS__), #function)

// Destroys a library's object. A failure there cannot be thrown, and shows at the next call.
template <auto kDestroy>
struct Destroyer {
  void operator()(auto* object) const { static_cast<void>(kDestroy(object)); }
};
template <class Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<kDestroy>>;

// For create(&handle, ...): Out(owner) stands for the address, and hands the object to the owner.
template <class Owner>
class Out {
 public:
  explicit Out(Owner& owner) : owner_(owner) {}
  Out(const Out&) = delete;
  ~Out() { owner_.reset(handle_); }
  operator typename Owner::pointer*() { return &handle_; }  // NOLINT(google-explicit-constructor)

 private:
  Owner& owner_;
  typename Owner::pointer handle_ = nullptr;
};

}  // namespace shapewright::cuda
