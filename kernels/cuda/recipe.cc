#include "kernels/cuda/recipe.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/plan/views.h"

namespace shapewright::cuda {
namespace {

View ViewOf(const Operand& operand, Place place) {
  place.alignment =
      (place + operand.offset * static_cast<int64_t>(SizeOf(operand.dtype))).alignment;
  return {place, operand.dtype, operand.shape, operand.strides};
}

}  // namespace

Place Place::operator+(int64_t bytes) const {
  return {kind, index, offset + bytes, static_cast<int>(std::gcd<int64_t>(alignment, bytes))};
}

View View::Dense(Place place, DType dtype, const Ints& shape) {
  return {place, dtype, shape, DenseStrides(shape, RowMajorOrder(shape.size()))};
}

int64_t View::size() const { return Operand{.shape = shape}.size(); }

bool View::HasPacksOf(int width) const {
  const int bytes = std::min(width * static_cast<int>(SizeOf(dtype)), kVectorBytes);
  if (shape.back() % width != 0 || place.alignment % bytes != 0) return false;
  if (shape.back() > 1 && strides.back() != 1) return false;
  for (size_t axis = 0; axis + 1 < shape.size(); ++axis) {
    if (shape[axis] > 1 && strides[axis] % width != 0) return false;
  }
  return true;
}

Addresses::Address Addresses::operator()(const Place& place) const {
  const auto from = [&](const void* start) -> Address {
    return {const_cast<std::byte*>(static_cast<const std::byte*>(start)) + place.offset};
  };
  switch (place.kind) {
    case Place::Kind::kInput:
      return from(arguments.inputs[place.index]);
    case Place::Kind::kOutput:
      return from(arguments.output);
    case Place::Kind::kScratch:
      return from(arguments.scratch);
    case Place::Kind::kWorkspace:
      return from(workspace);
    case Place::Kind::kPacked:
      return from(packed[place.index]->bytes().data());
    default:
      return {nullptr};
  }
}

class Recipe::Launches final : public Kernel {
 public:
  explicit Launches(Recipe&& recipe)
      : device_(*recipe.target.device),
        commands_(std::move(recipe.commands_)),
        workspace_offset_(recipe.scratch_bytes_),
        scratch_bytes_(recipe.scratch_bytes_ + recipe.workspace_bytes_) {}

  void Run(const Arguments& arguments) const override {
    const Addresses at = {arguments, arguments.scratch + workspace_offset_, packed};
    for (const Command& command : commands_) command(device_, at);
  }
  size_t scratch_bytes() const override { return static_cast<size_t>(scratch_bytes_); }

  std::vector<std::shared_ptr<const Tensor>> packed;

 private:
  Device& device_;
  std::vector<Command> commands_;
  int64_t workspace_offset_;
  int64_t scratch_bytes_;
};

View Recipe::Input(int position) const {
  return ViewOf(step.inputs[position], {Place::Kind::kInput, position});
}

View Recipe::Output() const { return ViewOf(step.output, {Place::Kind::kOutput}); }

Place Recipe::Scratch(int64_t bytes) {
  const int64_t offset = std::exchange(scratch_bytes_, scratch_bytes_ + RoundUp(bytes, kAlignment));
  return {.kind = Place::Kind::kScratch, .offset = offset};
}

Place Recipe::Workspace(int64_t bytes) {
  workspace_bytes_ = std::max(workspace_bytes_, RoundUp(bytes, kAlignment));
  return {Place::Kind::kWorkspace};
}

Place Recipe::Derived(int position, Ints format, int64_t bytes, Derive derive) {
  if (!step.inputs[position].is_constant) {
    const Place place = Scratch(bytes);
    derive(*this, Input(position).place, place);
    return place;
  }
  packings_.push_back({position, std::move(format), bytes, std::move(derive)});
  return {Place::Kind::kPacked, static_cast<int>(packings_.size() - 1)};
}

bool Recipe::Call(const Problem& problem, int rank, std::vector<Place> operands) {
  std::shared_ptr<const Algorithm> algorithm = target.device->Find(problem, rank);
  if (!algorithm) return false;
  Workspace(static_cast<int64_t>(algorithm->workspace_bytes));
  Add([algorithm, operands = std::move(operands)](Device&, const Addresses& at) {
    constexpr size_t kMostOperands = 5;
    std::array<void*, kMostOperands> addresses{};
    std::ranges::transform(operands, addresses.begin(), at);
    algorithm->Run(addresses, at.workspace);
  });
  return true;
}

Tensor Recipe::Pack(const Packing& packing, const void* elements) const {
  Recipe once(step, target);
  packing.derive(
      once, {.kind = Place::Kind::kInput, .alignment = Input(packing.position).place.alignment},
      {Place::Kind::kOutput});
  const Launches launches(std::move(once));
  Tensor packed = AllocateOn(*target.device, packing.bytes);
  Tensor scratch = AllocateOn(*target.device, static_cast<int64_t>(launches.scratch_bytes()));
  launches.Run({{&elements, 1}, packed.mutable_bytes().data(), scratch.mutable_bytes().data()});
  return packed;
}

std::unique_ptr<Kernel> Recipe::Finish(Packer& packer) && {
  std::vector<std::shared_ptr<const Tensor>> packed;
  packed.reserve(packings_.size());
  for (const Packing& packing : packings_) {
    packed.push_back(packer.Packed(packing.position, packing.format,
                                   [&](const void* elements) { return Pack(packing, elements); }));
  }
  auto launches = std::make_unique<Launches>(std::move(*this));
  launches->packed = std::move(packed);
  return launches;
}

Tensor AllocateOn(Device& device, int64_t bytes) {
  std::shared_ptr<void> memory = device.Allocate(static_cast<size_t>(bytes));
  void* const address = memory.get();
  return Tensor::View(DType::kUint8, {bytes}, address, std::move(memory));
}

}  // namespace shapewright::cuda
