#include "native/cuda/module/gpu.h"

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "kernels/cuda/bodies/grid.h"
#include "native/cuda/module/generated.h"
#include "native/cuda/module/kernels.h"
#include "native/cuda/module/libraries.h"

namespace shapewright::cuda {
namespace {

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;

Stream MakeStream() {
  Stream stream;
  CHECKED(cudaStreamCreateWithFlags, Out(stream), cudaStreamNonBlocking);
  return stream;
}

Event Mark(cudaStream_t stream, unsigned flags = cudaEventDisableTiming) {
  Event event;
  CHECKED(cudaEventCreateWithFlags, Out(event), flags);
  CHECKED(cudaEventRecord, event.get(), stream);
  return event;
}

class Replayable final : public Recording {
 public:
  Replayable(const Libraries& libraries, const Graph& graph) : libraries_(libraries) {
    CHECKED(cudaGraphInstantiateWithFlags, Out(executable_), graph.get(), 0);
    CHECKED(cudaGraphUpload, executable_.get(), libraries.stream);
  }

  void Replay() override {
    const UsingDevice using_device(libraries_.device);
    CHECKED(cudaGraphLaunch, executable_.get(), libraries_.stream);
  }

 private:
  const Libraries& libraries_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

// Sends the libraries' work to streams that capture it. The caller's stream never does, so it may
// be the default one, and other threads may go on using it.
class Capture {
 public:
  explicit Capture(Libraries& libraries) : libraries_(libraries), before_(libraries.stream) {
    for (Stream& stream : streams_) stream = MakeStream();
    // Relaxed, since the libraries allocate at first use.
    CHECKED(cudaStreamBeginCapture, streams_[0].get(), cudaStreamCaptureModeRelaxed);
    is_open_ = true;
  }
  Capture(const Capture&) = delete;

  ~Capture() {
    libraries_.stream = before_;
    Graph dropped;
    if (is_open_) static_cast<void>(cudaStreamEndCapture(streams_[0].get(), Out(dropped)));
    static_cast<void>(cudaGetLastError());
  }

  Graph Run(std::span<const Turn> turns, const std::function<void(size_t)>& queue) {
    for (int s = 1; s < kStreams; ++s) Await(s, Mark(streams_[0].get()));
    std::map<int64_t, Event> awaited;
    for (const Turn& turn : turns) {
      for (const int64_t task : turn.after) awaited.try_emplace(task);
    }
    for (size_t task = 0; task < turns.size(); ++task) {
      const Turn& turn = turns[task];
      for (const int64_t before : turn.after) {
        if (before >= 0) Await(turn.stream, awaited[before]);
      }
      libraries_.stream = streams_[turn.stream].get();
      queue(task);
      const auto mark = awaited.find(static_cast<int64_t>(task));
      if (mark != awaited.end()) mark->second = Mark(libraries_.stream);
    }
    for (int s = 1; s < kStreams; ++s) Await(0, Mark(streams_[s].get()));
    Graph graph;
    is_open_ = false;
    CHECKED(cudaStreamEndCapture, streams_[0].get(), Out(graph));
    return graph;
  }

 private:
  void Await(int stream, const Event& event) {
    CHECKED(cudaStreamWaitEvent, streams_[stream].get(), event.get(), 0);
  }

  Libraries& libraries_;
  cudaStream_t before_;
  std::array<Stream, kStreams> streams_;
  bool is_open_ = false;
};

class Gpu final : public Device, public std::enable_shared_from_this<Gpu> {
 public:
  Gpu(int index, std::optional<void*> given) {
    const UsingDevice using_device(index);
    cudaDeviceProp properties{};
    CHECKED(cudaGetDeviceProperties, &properties, index);
    name = properties.name;
    processors = properties.multiProcessorCount;
    memory_bytes = properties.totalGlobalMem;
    shared_bytes = properties.sharedMemPerBlockOptin;
    architecture_ = 10 * properties.major + properties.minor;
    if (architecture_ < 75) Throw("no-device", name + " is too old: sm_75 or later is needed");
    int driver = 0;
    CHECKED(cudaDriverGetVersion, &driver);
    is_recent_ = std::min(driver, CUDART_VERSION) >= 12030;
    if (!given) own_stream_ = MakeStream();
    stream = given.value_or(own_stream_.get());
    libraries_.device = index;
    libraries_.stream = static_cast<cudaStream_t>(stream);
    libraries_.most_workspace_bytes = memory_bytes / 64;
  }

  std::shared_ptr<void> Allocate(size_t bytes) override {
    return AllocateWith([](void** at, size_t size) { return cudaMalloc(at, size); }, cudaFree,
                        bytes, "memory on " + name);
  }

  std::shared_ptr<void> AllocatePinned(size_t bytes) override {
    return AllocateWith([](void** at, size_t size) { return cudaMallocHost(at, size); },
                        cudaFreeHost, bytes, "pinned host memory");
  }

  void Copy(void* to, const void* from, size_t bytes) override {
    const UsingDevice using_device(libraries_.device);
    if (bytes > 0) CHECKED(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, libraries_.stream);
  }

  void Wait() override {
    const UsingDevice using_device(libraries_.device);
    CHECKED(cudaStreamSynchronize, libraries_.stream);
  }

  void Launch(const BodyLaunch& launch) override {
    const UsingDevice using_device(libraries_.device);
    const BodyKernel& kernel = BodyKernels()[launch.position];
    cudaLaunchConfig_t config =
        ConfigOf(kernel.threads > 0 ? launch.items : BlockCount(launch.items, launch.lanes));
    if (kernel.threads > 0) {
      config.blockDim = kernel.threads;
      config.dynamicSmemBytes = kernel.shared_bytes;
      CHECKED(cudaFuncSetAttribute, kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
              static_cast<int>(kernel.shared_bytes));
    }
    BodyLaunch copy = launch;
    void* arguments[] = {const_cast<void*>(copy.body), &copy.items, &copy.lanes};
    CHECKED(cudaLaunchKernelExC, &config, kernel.function, arguments);
  }

  const void* Compile(const std::string& source) override {
    const UsingDevice using_device(libraries_.device);
    return LoadGenerated(source, architecture_);
  }

  void Launch(const void* compiled, std::span<const int64_t> words) override {
    const UsingDevice using_device(libraries_.device);
    void* arguments[] = {const_cast<int64_t*>(words.data())};
    LaunchGenerated(compiled, ConfigOf(BlockCount(words[0], 1)), arguments);
  }

  std::shared_ptr<const Algorithm> Find(const Problem& problem, int rank) override {
    // Callers whose image size changes on every call would otherwise fill the memory.
    constexpr size_t kMostProblems = 2048;
    const UsingDevice using_device(libraries_.device);
    if (!searches_.contains(problem)) {
      if (searches_.size() == kMostProblems) searches_.clear();
      const auto list = [&](const auto& kind) { return CandidatesFor(kind, libraries_); };
      searches_.emplace(problem, Search{std::visit(list, problem)});
    }
    auto& [candidates, tried, found] = searches_.at(problem);
    while (std::ssize(found) <= rank && tried < candidates.size()) {
      if (auto algorithm = candidates[tried++]()) found.push_back(std::move(algorithm));
    }
    return rank < std::ssize(found) ? found[rank] : nullptr;
  }

  std::unique_ptr<Recording> Record(std::span<const Turn> turns,
                                    const std::function<void(size_t)>& queue) override {
    const UsingDevice using_device(libraries_.device);
    const Graph graph = Capture(libraries_).Run(turns, queue);
    return std::make_unique<Replayable>(libraries_, graph);
  }

  double Time(const std::function<void()>& queue) override {
    const UsingDevice using_device(libraries_.device);
    const Event start = Mark(libraries_.stream, cudaEventDefault);
    queue();
    const Event end = Mark(libraries_.stream, cudaEventDefault);
    CHECKED(cudaEventSynchronize, end.get());
    float milliseconds = 0;
    CHECKED(cudaEventElapsedTime, &milliseconds, start.get(), end.get());
    return 1000.0 * milliseconds;
  }

 private:
  struct Search {
    Candidates candidates;
    size_t tried = 0;
    std::vector<std::shared_ptr<const Algorithm>> found{};
  };

  std::shared_ptr<void> AllocateWith(auto allocate, auto free, size_t bytes,
                                     const std::string& kind) {
    if (bytes == 0) return nullptr;
    const UsingDevice using_device(libraries_.device);
    void* memory = nullptr;
    const cudaError_t status = allocate(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());
      Throw("out-of-memory", "there is not enough " + kind + ": " + std::to_string(bytes) +
                                 " more bytes are needed");
    }
    Check(status, "allocating");
    return {memory, [gpu = shared_from_this(), free](void* block) {
              static_cast<void>(cudaStreamSynchronize(static_cast<cudaStream_t>(gpu->stream)));
              static_cast<void>(free(block));
            }};
  }

  cudaLaunchConfig_t ConfigOf(int64_t blocks) {
    if (blocks > std::numeric_limits<int32_t>::max()) {
      Throw("size-overflow", "a tensor is too large for one launch on the GPU");
    }
    starts_early_.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    starts_early_.val.programmaticStreamSerializationAllowed = 1;
    return {.gridDim = static_cast<unsigned>(blocks),
            .blockDim = kBlock,
            .dynamicSmemBytes = 0,
            .stream = libraries_.stream,
            .attrs = &starts_early_,
            .numAttrs = architecture_ >= 90 && is_recent_ ? 1U : 0U};
  }

  int architecture_ = 0;
  bool is_recent_ = false;              // Graphs capture an early start only from CUDA 12.3 on.
  cudaLaunchAttribute starts_early_{};  // See AwaitEarlierKernels.
  Stream own_stream_;
  Libraries libraries_;
  std::map<Problem, Search> searches_;
};

}  // namespace

int CountGpus() {
  int driver = 0;
  CHECKED(cudaDriverGetVersion, &driver);
  if (driver == 0) Throw("no-device", "there is no NVIDIA driver: libcuda.so.1 is missing");
  if (driver / 1000 < CUDART_VERSION / 1000) {
    Throw("no-device", "the NVIDIA driver is for CUDA " + std::to_string(driver / 1000) +
                           ", but this executor was built for CUDA " +
                           std::to_string(CUDART_VERSION / 1000));
  }
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    Throw("no-device", std::string("no GPU can be used: ") + cudaGetErrorString(status));
  }
  return count;
}

std::shared_ptr<Device> OpenGpu(int index, std::optional<void*> stream) {
  const int count = CountGpus();
  if (index < 0 || index >= count) {
    Throw("no-device", "there is no GPU " + std::to_string(index) + ": the last is GPU " +
                           std::to_string(count - 1));
  }
  return std::make_shared<Gpu>(index, stream);
}

}  // namespace shapewright::cuda
