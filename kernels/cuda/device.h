#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "kernels/cuda/problems.h"

// All that the CUDA back end asks of a GPU. The module that is loaded on demand implements it.
namespace shapewright::cuda {

inline constexpr int kAlignment = 256;  // Of each allocation. cuBLASLt wants it of a workspace.
inline constexpr int kStreams = 4;

// A library's way to solve one Problem.
class Algorithm {
 public:
  virtual ~Algorithm() = default;
  virtual void Run(std::span<void* const> operands, void* workspace) const = 0;

  size_t workspace_bytes = 0;
};

// Work that can be queued again and again, as one launch.
class Recording {
 public:
  virtual ~Recording() = default;
  virtual void Replay() = 0;
};

// When one task of a recording may run: after those before it on its stream, and after one task of
// each other stream, where that is not negative.
struct Turn {
  int stream = 0;
  std::array<int64_t, kStreams> after = {-1, -1, -1, -1};
};

struct BodyLaunch {
  int position;  // In AllBodies.
  const void* body;
  int64_t items;
  int lanes;
};

// Work is queued in order, and only Wait and Time wait for it. Failures are thrown as Error.
class Device {
 public:
  virtual ~Device() = default;

  // The memory keeps the device alive, and is freed once the queued work is done.
  virtual std::shared_ptr<void> Allocate(size_t bytes) = 0;
  virtual std::shared_ptr<void> AllocatePinned(size_t bytes) = 0;
  // Between any kinds of memory. A source that is on the host and not pinned is read at once.
  virtual void Copy(void* to, const void* from, size_t bytes) = 0;
  virtual void Wait() = 0;

  virtual void Launch(const BodyLaunch& launch) = 0;
  // Gives a kernel that lasts as long as the process. A source is compiled only once.
  virtual const void* Compile(const std::string& source) = 0;
  virtual void Launch(const void* compiled, std::span<const int64_t> words) = 0;
  // The algorithm that the library's heuristics put at this rank, from 0, or null past the last.
  virtual std::shared_ptr<const Algorithm> Find(const Problem& problem, int rank) = 0;

  // Calls queue(i) for each turn, and keeps what that queues in place of running it.
  virtual std::unique_ptr<Recording> Record(std::span<const Turn> turns,
                                            const std::function<void(size_t)>& queue) = 0;
  // The microseconds that the work from `queue` takes on the device.
  virtual double Time(const std::function<void()>& queue) = 0;

  std::string name;
  int processors = 0;
  size_t memory_bytes = 0;
  size_t shared_bytes = 0;  // The most for one block.
  void* stream = nullptr;
};

}  // namespace shapewright::cuda
