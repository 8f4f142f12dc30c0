#pragma once

#include <cudnn.h>

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "native/cuda/module/libraries.h"

namespace shapewright::cuda {

// An object of cuDNN's graph interface. Copies share it, and it keeps alive those that it was
// given.
class Descriptor {
 public:
  explicit Descriptor(cudnnBackendDescriptorType_t type);

  template <class T>
  Descriptor& SetAll(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                     std::span<const T> values) {
    CHECKED(cudnnBackendSetAttribute, get(), name, type, std::ssize(values), values.data());
    return *this;
  }
  template <class T>
  Descriptor& Set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, T value) {
    return SetAll<T>(name, type, {&value, 1});
  }
  Descriptor& Set(cudnnBackendAttributeName_t name, std::span<const Descriptor> parts);
  Descriptor& Set(cudnnBackendAttributeName_t name, const Descriptor& part) {
    return Set(name, {&part, 1});
  }

  Descriptor& Finalize();
  // False where cuDNN cannot do what it describes.
  bool TryToFinalize();

  template <class T>
  std::vector<T> Get(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                     int64_t most) const {
    std::vector<T> values(most);
    int64_t count = 0;
    CHECKED(cudnnBackendGetAttribute, get(), name, type, most, &count, values.data());
    values.resize(std::min(count, most));
    return values;
  }
  // Up to `most` objects of `type`.
  std::vector<Descriptor> GetParts(cudnnBackendAttributeName_t name,
                                   cudnnBackendDescriptorType_t type, int64_t most) const;

  cudnnBackendDescriptor_t get() const { return state_->handle.get(); }

 private:
  struct State {
    std::vector<std::shared_ptr<State>> parts;
    Owned<cudnnBackendDescriptor_t, cudnnBackendDestroyDescriptor> handle;
  };
  std::shared_ptr<State> state_;
};

}  // namespace shapewright::cuda
