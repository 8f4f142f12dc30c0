#include "native/cuda/module/compiler.h"

#include <nvrtc.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "native/cuda/module/check.h"

namespace shapewright::cuda {
namespace {

struct Header {
  const char* name;
  const char* text;
};
constexpr const char* kStandard = "#include \"kernels/cuda/standard.h\"\n";
constexpr Header kHeaders[] = {
#include "embedded_headers.inc"
    {"cmath", kStandard},   {"concepts", kStandard},    {"cstdint", kStandard},
    {"cstring", kStandard}, {"type_traits", kStandard},
};

void Check(nvrtcResult status, const char* call) {
  if (status != NVRTC_SUCCESS) ThrowFailedCall(call, nvrtcGetErrorString(status));
}

nvrtcResult Destroy(nvrtcProgram program) { return nvrtcDestroyProgram(&program); }

int NewestKnownUpTo(int architecture) {
  int count = 0;
  CHECKED(nvrtcGetNumSupportedArchs, &count);
  std::vector<int> known(count);
  CHECKED(nvrtcGetSupportedArchs, known.data());  // In ascending order.
  const auto after = std::ranges::upper_bound(known, architecture);
  return after == known.begin() ? architecture : *std::prev(after);
}

std::string Read(nvrtcProgram program, auto get_size, auto get) {
  size_t size = 0;
  CHECKED(get_size, program, &size);
  std::string bytes(size, '\0');
  CHECKED(get, program, bytes.data());
  return bytes;
}

}  // namespace

std::string CompileSource(const std::string& source, int architecture) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const auto& [name, text] : kHeaders) {
    names.push_back(name);
    texts.push_back(text);
  }
  Owned<nvrtcProgram, Destroy> program;
  CHECKED(nvrtcCreateProgram, Out(program), source.c_str(), "generated.cu",
          static_cast<int>(names.size()), texts.data(), names.data());
  const int known = NewestKnownUpTo(architecture);
  const std::string target =
      (known == architecture ? "-arch=sm_" : "-arch=compute_") + std::to_string(known);
  // Without fused multiply-adds, arithmetic rounds as the CPU's does. Memory sets the pace anyway.
  const char* const options[] = {target.c_str(), "-std=c++20", "-default-device", "-fmad=false"};
  const nvrtcResult status = nvrtcCompileProgram(program.get(), std::size(options), options);
  if (status != NVRTC_SUCCESS) {
    const std::string log = Read(program.get(), nvrtcGetProgramLogSize, nvrtcGetProgramLog);
    ThrowFailedCall("nvrtcCompileProgram", (nvrtcGetErrorString(status) + (": " + log)).c_str());
  }
  return known == architecture ? Read(program.get(), nvrtcGetCUBINSize, nvrtcGetCUBIN)
                               : Read(program.get(), nvrtcGetPTXSize, nvrtcGetPTX);
}

}  // namespace shapewright::cuda
