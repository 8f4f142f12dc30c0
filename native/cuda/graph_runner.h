#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/runtime/backend.h"
#include "core/runtime/binding.h"
#include "native/cuda/device_backend.h"

namespace shapewright::cuda {

// Records a plan's steps as one graph, in one block of device memory.
class GraphRunner final : public Runner {
 public:
  GraphRunner(DeviceBackend& backend, Binding& binding);

  void Start(std::span<const Tensor> inputs) override;
  void RunStep(size_t step) override;
  void Finish(size_t first_step) override;
  void Tune() override;

  // For OnDevice.
  void Launch();
  void* input(size_t position) const { return inputs_.at(position).on_device; }
  const void* output(size_t position) const { return outputs_.at(position).on_device; }
  Device& device() const { return backend_.device(); }
  std::vector<WayTime> TimesOf(size_t step) const;

 private:
  struct Transfer {
    std::byte* on_device;
    std::byte* pinned;
    size_t bytes;
  };

  void PlaceBuffers();
  void BeginForward();
  // Follows the binding's kernels, which another executor may have had prepared again.
  void Record();
  void Queue(size_t step);
  void QueueFrom(size_t first_step);
  void QueueSeed();

  DeviceBackend& backend_;
  Binding& binding_;
  std::vector<Turn> turns_;
  bool draws_;
  bool is_staging_ = false;  // A forward that was given up may still be reading the pinned inputs.
  std::shared_ptr<void> memory_;
  std::shared_ptr<void> pinned_;
  std::vector<std::byte*> buffers_;  // Null for a constant.
  std::vector<Transfer> inputs_;
  std::vector<Transfer> outputs_;
  std::shared_ptr<void> scratch_;
  std::array<std::byte*, kStreams> stream_scratch_{};
  std::vector<const void*> arguments_;
  std::unique_ptr<Recording> recording_;
  std::optional<uint64_t> recorded_version_;
};

}  // namespace shapewright::cuda
