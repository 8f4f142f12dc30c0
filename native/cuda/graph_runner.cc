#include "native/cuda/graph_runner.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "kernels/cuda/schedule.h"

namespace shapewright::cuda {
namespace {

size_t Aligned(size_t bytes) { return (bytes + kAlignment - 1) / kAlignment * kAlignment; }

std::byte* BytesOf(const std::shared_ptr<void>& memory) {
  return static_cast<std::byte*>(memory.get());
}

}  // namespace

GraphRunner::GraphRunner(DeviceBackend& backend, Binding& binding)
    : backend_(backend),
      binding_(binding),
      turns_(Schedule(binding.plan())),
      draws_(binding.plan().Draws()),
      buffers_(binding.plan().buffers.size()) {
  PlaceBuffers();
  for (const Step& step : binding.plan().steps) {
    arguments_.resize(std::max(arguments_.size(), step.inputs.size()));
  }
  Record();
}

// The inputs and outputs lie alike in the pinned memory and at the start of the device's.
void GraphRunner::PlaceBuffers() {
  const Plan& plan = binding_.plan();
  const std::vector<TensorInfo>& inputs = binding_.variables().inputs;
  size_t ends = 0;
  for (const TensorInfo& input : inputs) ends += Aligned(ByteSize(input.dtype, input.shape));
  for (const Operand& output : plan.outputs) ends += Aligned(ByteSize(output.dtype, output.shape));
  memory_ = device().Allocate(ends + static_cast<size_t>(plan.arena_bytes));
  pinned_ = device().AllocatePinned(ends);
  size_t offset = 0;
  const auto next = [&](DType dtype, const Ints& shape) {
    const Transfer transfer = {BytesOf(memory_) + offset, BytesOf(pinned_) + offset,
                               ByteSize(dtype, shape)};
    offset += Aligned(transfer.bytes);
    return transfer;
  };
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs_.push_back(next(inputs[i].dtype, inputs[i].shape));
    for (const BufferId id : binding_.buffers_of_input(i)) buffers_[id] = inputs_[i].on_device;
  }
  for (const Operand& output : plan.outputs) {
    const Transfer& transfer = outputs_.emplace_back(next(output.dtype, output.shape));
    buffers_[output.buffer] = transfer.on_device;
    outputs.push_back(Tensor::View(output.dtype, output.shape, transfer.pinned, pinned_));
  }
  for (BufferId id = 0; id < plan.buffers.size(); ++id) {
    if (plan.buffers[id].kind != Buffer::Kind::kArena) continue;
    buffers_[id] = BytesOf(memory_) + ends + plan.buffers[id].arena_offset;
  }
}

void GraphRunner::Record() {
  if (recorded_version_ == binding_.version()) return;
  recorded_version_.reset();
  recording_ = nullptr;
  scratch_ = nullptr;
  std::array<size_t, kStreams> needed{};
  for (size_t i = 0; i < turns_.size(); ++i) {
    size_t& most = needed[turns_[i].stream];
    most = std::max(most, Aligned(binding_.steps()[i].kernel->scratch_bytes()));
  }
  scratch_ = device().Allocate(std::accumulate(needed.begin(), needed.end(), size_t{0}));
  std::byte* next = BytesOf(scratch_);
  for (int s = 0; s < kStreams; ++s) stream_scratch_[s] = std::exchange(next, next + needed[s]);
  if (backend_.captures())
    recording_ = device().Record(turns_, [this](size_t step) { Queue(step); });
  recorded_version_ = binding_.version();
}

void GraphRunner::Queue(size_t step) {
  binding_.RunStep(step, {buffers_, buffers_, arguments_, stream_scratch_[turns_[step].stream]},
                   {});
}

void GraphRunner::QueueFrom(size_t first_step) {
  if (first_step == 0 && recording_) return recording_->Replay();
  for (size_t step = first_step; step < turns_.size(); ++step) Queue(step);
}

void GraphRunner::QueueSeed() {
  if (draws_) backend_.QueueSeed(random);
}

void GraphRunner::BeginForward() {
  if (backend_.tunes_after() > 0 && binding_.usage.forwards++ == backend_.tunes_after()) Tune();
  binding_.Refresh();
  Record();
}

void GraphRunner::Start(std::span<const Tensor> inputs) {
  // The device fetches one piece while the host stages the next.
  constexpr size_t kPiece = size_t{1} << 20;
  if (std::exchange(is_staging_, true)) device().Wait();
  BeginForward();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Transfer& input = inputs_[i];
    for (size_t at = 0; at < input.bytes; at += kPiece) {
      const size_t bytes = std::min(kPiece, input.bytes - at);
      std::memcpy(input.pinned + at, inputs[i].bytes().data() + at, bytes);
      device().Copy(input.on_device + at, input.pinned + at, bytes);
    }
  }
}

void GraphRunner::RunStep(size_t step) {
  Record();
  QueueSeed();
  Queue(step);
  device().Wait();
}

void GraphRunner::Finish(size_t first_step) {
  Record();
  QueueSeed();
  QueueFrom(first_step);
  for (const Transfer& output : outputs_)
    device().Copy(output.pinned, output.on_device, output.bytes);
  device().Wait();
  is_staging_ = false;
}

void GraphRunner::Launch() {
  BeginForward();
  QueueSeed();
  QueueFrom(0);
  ++random.round;
}

void GraphRunner::Tune() {
  if (std::exchange(binding_.usage.is_tuned, true)) return;
  for (const Step& step : binding_.plan().steps) backend_.tuner().Time(step);
  binding_.Prepare();
  Record();
}

std::vector<WayTime> GraphRunner::TimesOf(size_t step) const {
  const std::span<const WayTime> times = backend_.tuner().TimesOf(binding_.plan().steps.at(step));
  return {times.begin(), times.end()};
}

}  // namespace shapewright::cuda
