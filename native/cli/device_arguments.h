#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/runtime/backend.h"
#include "native/cli/command.h"

namespace shapewright::cli {

// The arguments that say where a network runs.
class DeviceArguments {
 public:
  void Declare(Syntax& syntax);

  // Nullopt leaves it to the back end.
  std::optional<uint64_t> threads() const { return threads_; }
  bool is_gpu() const { return device_ == "cuda"; }
  std::shared_ptr<Backend> MakeBackend() const;

 private:
  std::string device_ = "cpu";
  std::string precision_ = "fp32";
  std::optional<uint64_t> threads_;
  std::optional<uint64_t> gpu_;
};

}  // namespace shapewright::cli
