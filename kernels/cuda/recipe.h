#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/plan/step.h"
#include "core/runtime/backend.h"
#include "kernels/cuda/bodies/all.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/precision.h"

namespace shapewright::cuda {

// What the kernels of one back end have in common.
struct Target {
  std::shared_ptr<Device> device;
  Precision precision = Precision::kFloat32;
  const Seed* seed = nullptr;  // In device memory.
};

// Memory whose address is known only when a kernel runs.
struct Place {
  enum class Kind : uint8_t { kNone, kInput, kOutput, kScratch, kWorkspace, kPacked };

  explicit operator bool() const { return kind != Kind::kNone; }
  Place operator+(int64_t bytes) const;

  Kind kind = Kind::kNone;
  int index = 0;
  int64_t offset = 0;
  int alignment = kAlignment;
};

// Strided elements there.
struct View {
  static View Dense(Place place, DType dtype, const Ints& shape);

  int64_t size() const;
  // Whether each run of `width` elements along the last axis can be loaded at once.
  bool HasPacksOf(int width) const;

  Place place{};
  DType dtype = DType::kFloat32;
  Ints shape{};
  Ints strides{};
};

// Where the places are, this time.
struct Addresses {
  struct Address {
    template <class T>
    operator T*() const {  // NOLINT(google-explicit-constructor): bodies say the type already.
      return static_cast<T*>(address);
    }
    void* address;
  };

  Address operator()(const Place& place) const;

  const Arguments& arguments;
  std::byte* workspace;
  std::span<const std::shared_ptr<const Tensor>> packed;
};

// The launches that make up one step, while they are written down.
class Recipe {
 public:
  using Command = std::function<void(Device&, const Addresses&)>;
  // Writes a form of the input at `from` to `to`.
  using Derive = std::function<void(Recipe&, Place from, Place to)>;

  Recipe(const Step& step, const Target& target) : step(step), target(target) {}

  View Input(int position) const;
  View Output() const;
  // New memory, for the length of the step.
  Place Scratch(int64_t bytes);
  // Memory that the next user of a workspace overwrites.
  Place Workspace(int64_t bytes);
  // Another form of an input: made once if that is constant, else on each run. `format` is as for
  // Packer. The input itself must then not be read.
  Place Derived(int position, Ints format, int64_t bytes, Derive derive);

  // `make` gives the body, from the Addresses.
  template <class Make>
  void Launch(int64_t items, Make make, int lanes = 1) {
    if (items == 0) return;
    Add([=](Device& device, const Addresses& at) {
      auto body = make(at);
      device.Launch({AllBodies::PositionOf<decltype(body)>(), &body, items, lanes});
    });
  }
  // False if the library has no algorithm of that rank.
  bool Call(const Problem& problem, int rank, std::vector<Place> operands);
  void Add(Command command) { commands_.push_back(std::move(command)); }

  // The kernel queues its work on the device, and does not wait for it.
  std::unique_ptr<Kernel> Finish(Packer& packer) &&;

  const Step& step;
  const Target& target;

 private:
  class Launches;
  struct Packing {
    int position;
    Ints format;
    int64_t bytes;
    Derive derive;
  };

  Tensor Pack(const Packing& packing, const void* elements) const;

  std::vector<Command> commands_;
  std::vector<Packing> packings_;
  int64_t scratch_bytes_ = 0;
  int64_t workspace_bytes_ = 0;
};

// Device memory, as the core holds it.
Tensor AllocateOn(Device& device, int64_t bytes);

constexpr int64_t DivideUp(int64_t count, int64_t by) { return (count + by - 1) / by; }
constexpr int64_t RoundUp(int64_t count, int64_t to) { return DivideUp(count, to) * to; }

// Each calls `visit` with a value of the type that kernels store the dtype as.
void WithFloatType(DType dtype, auto visit) {
  dtype == DType::kFloat32 ? visit(float{}) : visit(double{});
}
void WithWidenedType(DType dtype, auto visit) {
  if (IsFloat(dtype)) return WithFloatType(dtype, visit);
  dtype == DType::kInt64 ? visit(int64_t{}) : visit(uint64_t{});
}
void WithTunedType(DType dtype, auto visit) {
  if (dtype == DType::kFloat32) return visit(float{});
  dtype == DType::kFloat16 ? visit(Half{}) : visit(Bfloat{});
}
inline bool IsTuned(DType dtype) { return IsFloat(dtype) && dtype != DType::kFloat64; }
void WithLayerType(DType dtype, auto visit) {
  IsTuned(dtype) ? WithTunedType(dtype, visit) : WithWidenedType(dtype, visit);
}

}  // namespace shapewright::cuda
