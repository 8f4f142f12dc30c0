#include "native/cuda/module/descriptor.h"

namespace shapewright::cuda {

Descriptor::Descriptor(cudnnBackendDescriptorType_t type) : state_(std::make_shared<State>()) {
  CHECKED(cudnnBackendCreateDescriptor, type, Out(state_->handle));
}

Descriptor& Descriptor::Set(cudnnBackendAttributeName_t name, std::span<const Descriptor> parts) {
  std::vector<cudnnBackendDescriptor_t> handles;
  for (const Descriptor& part : parts) {
    handles.push_back(part.get());
    state_->parts.push_back(part.state_);
  }
  return SetAll<cudnnBackendDescriptor_t>(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, handles);
}

Descriptor& Descriptor::Finalize() {
  CHECKED(cudnnBackendFinalize, get());
  return *this;
}

// Engines also answer with a bad parameter, or an internal error, for what is beyond them.
bool Descriptor::TryToFinalize() { return cudnnBackendFinalize(get()) == CUDNN_STATUS_SUCCESS; }

std::vector<Descriptor> Descriptor::GetParts(cudnnBackendAttributeName_t name,
                                             cudnnBackendDescriptorType_t type,
                                             int64_t most) const {
  std::vector<Descriptor> parts;
  std::vector<cudnnBackendDescriptor_t> handles;
  while (std::ssize(parts) < most) {
    handles.push_back(parts.emplace_back(type).get());
    parts.back().state_->parts.push_back(state_);
  }
  int64_t count = 0;
  CHECKED(cudnnBackendGetAttribute, get(), name, CUDNN_TYPE_BACKEND_DESCRIPTOR, most, &count,
          handles.data());
  parts.erase(parts.begin() + std::min(count, most), parts.end());
  return parts;
}

}  // namespace shapewright::cuda
