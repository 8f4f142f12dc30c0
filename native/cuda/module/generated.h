#pragma once

#include <cuda_runtime_api.h>

#include <string>

// Loads and launches generated kernels. Before CUDA 12.8 only the driver's interface can.
namespace shapewright::cuda {

// Compiles each source once in a process.
const void* LoadGenerated(const std::string& source, int architecture);
void LaunchGenerated(const void* kernel, const cudaLaunchConfig_t& config, void** arguments);

}  // namespace shapewright::cuda
