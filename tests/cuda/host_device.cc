#include "tests/cuda/host_device.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <vector>

#include "core/runtime/constants.h"
#include "core/runtime/fingerprint.h"
#include "kernels/cuda/bodies/all.h"
#include "native/cuda/module.h"

namespace shapewright::cuda {
namespace {

// One thread plays each lane, and their shares are combined in pairs, as on a GPU.
struct PlayedGroup : LoneGroup {
  template <class T>
  T Reduce(int64_t count, T identity, auto load, auto combine) const {
    std::array<T, kBlock> shares;
    for (int lane = 0; lane < lanes; ++lane) {
      shares[lane] = FoldLane(lane, lanes, count, identity, load, combine);
    }
    for (int half = lanes / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane)
        shares[lane] = combine(shares[lane + half], shares[lane]);
    }
    return shares[0];
  }

  int lanes;
};

template <class Body>
struct SerialBlock {
  void Each(auto visit) {
    // In both directions by turns, so that a phase which leans on an order of threads fails.
    is_reversed = !is_reversed;
    for (int i = 0; i < Body::kThreads; ++i) {
      const int thread = is_reversed ? Body::kThreads - 1 - i : i;
      visit(thread, owns[thread]);
    }
  }

  typename Body::Shared shared;
  typename Body::Own owns[Body::kThreads];
  bool is_reversed;
};

template <class Body>
void RunBody(const BodyLaunch& launch) {
  Body body;
  std::memcpy(static_cast<void*>(&body), launch.body, sizeof(body));
  for (int64_t item = launch.items; item-- > 0;) {
    if constexpr (TakesBlock<Body>) {
      SerialBlock<Body> block;
      std::memset(static_cast<void*>(&block.shared), 0xFF, sizeof(block.shared));
      block.is_reversed = item % 2 == 0;
      body(item, block);
    } else if constexpr (TakesGroup<Body>) {
      const PlayedGroup group = {{}, launch.lanes};
      body(item, group);
    } else {
      body(item);
    }
  }
}

template <class... Bodies>
void RunOneOf(BodyList<Bodies...>, const BodyLaunch& launch) {
  static constexpr std::array kRuns = {RunBody<Bodies>...};
  kRuns[launch.position](launch);
}

void Execute(const std::string& command) {
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
}

// Runs `make` unless the file is there from an earlier run. Tests may run side by side.
void MakeOnce(const std::filesystem::path& path, auto make) {
  if (std::filesystem::exists(path)) return;
  const std::string temporary = fmt::format("{}.{}", path.string(), getpid());
  make(temporary);
  std::filesystem::rename(temporary, path);
}

void* CompileForBoth(const std::string& source) {
  const std::filesystem::path folder = "build/generated/" SHAPEWRIGHT_CUDA_VERSION;
  const std::string compile =
      fmt::format("{} -std=c++20 -I. -fPIC -ffp-contract=off", std::getenv(kHostCompilerVariable));
  std::filesystem::create_directories(folder);
  const std::filesystem::path header = folder / "strided.pch";
  MakeOnce(header, [&](const std::string& path) {
    Execute(fmt::format(
        "{} -Xclang -fno-pch-timestamp -c -xc++-header -w kernels/cuda/bodies/strided.h -o {}",
        compile, path));
  });
  const uint64_t hash = Fingerprint().Add(std::as_bytes(std::span(source))).word();
  const std::filesystem::path library = folder / fmt::format("{:x}.so", hash);
  MakeOnce(library, [&](const std::string& path) {
    constexpr int kArchitectures[] = {75, 80, 90, 120};
    if (LoadModule().compile(source, kArchitectures[hash % std::size(kArchitectures)]).empty()) {
      throw std::runtime_error("NVRTC gave no code");
    }
    std::ofstream(path + ".cc") << source;
    Execute(fmt::format("{} -include-pch {} -shared -nostdlib -fuse-ld=lld {}.cc -o {}", compile,
                        header.string(), path, path));
    std::filesystem::remove(path + ".cc");
  });
  void* const loaded = dlopen(library.c_str(), RTLD_NOW);
  if (loaded == nullptr) throw std::runtime_error(dlerror());
  return dlsym(loaded, "Generated");
}

// What SortProblem asks for, with the workspace as room.
class PairSort final : public Algorithm {
 public:
  explicit PairSort(SortProblem problem) : problem_(problem) {
    workspace_bytes = problem.count * sizeof(Ranked);
  }

  void Run(std::span<void* const> operands, void* workspace) const override {
    const auto words = [&](size_t i) { return static_cast<uint64_t*>(operands[i]); };
    const std::span ranked(static_cast<Ranked*>(workspace), problem_.count);
    for (size_t i = 0; i < ranked.size(); ++i) ranked[i] = {words(0)[i] << (64 - problem_.bits), i};
    std::ranges::sort(ranked);
    for (size_t i = 0; i < ranked.size(); ++i) {
      words(2)[i] = words(0)[ranked[i].second];
      words(3)[i] = words(1)[ranked[i].second];
    }
  }

 private:
  using Ranked = std::pair<uint64_t, size_t>;
  SortProblem problem_;
};

// Always the latest task that may run.
class Reordering final : public Recording {
 public:
  Reordering(std::span<const Turn> turns, std::function<void(size_t)> queue)
      : queue_(std::move(queue)) {
    std::vector<bool> done(turns.size());
    while (order_.size() < turns.size()) {
      std::array<bool, kStreams> is_blocked{};
      size_t latest = 0;
      for (size_t task = 0; task < turns.size(); ++task) {
        if (done[task] || std::exchange(is_blocked[turns[task].stream], true)) continue;
        const auto is_met = [&](int64_t before) { return before < 0 || done[before]; };
        if (std::ranges::all_of(turns[task].after, is_met)) latest = task;
      }
      done[latest] = true;
      order_.push_back(latest);
    }
  }

  void Replay() override { std::ranges::for_each(order_, std::ref(queue_)); }

 private:
  std::function<void(size_t)> queue_;
  std::vector<size_t> order_;
};

class HostDevice final : public Device {
 public:
  HostDevice() {
    name = "the host";
    processors = 8;
    memory_bytes = size_t{8} << 30;
    shared_bytes = size_t{227} << 10;
  }

  // No larger than was asked for, so that a sanitizer sees any stray access, and full of NaNs.
  std::shared_ptr<void> Allocate(size_t bytes) override {
    void* block = nullptr;
    if (posix_memalign(&block, kAlignment, bytes) != 0) throw std::bad_alloc();
    return {std::memset(block, 0xFF, bytes), std::free};
  }
  std::shared_ptr<void> AllocatePinned(size_t bytes) override { return Allocate(bytes); }
  void Copy(void* to, const void* from, size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void Wait() override {}

  void Launch(const BodyLaunch& launch) override { RunOneOf(AllBodies(), launch); }

  const void* Compile(const std::string& source) override {
    static std::map<std::string, void*> kernels;
    void*& kernel = kernels[source];
    if (kernel == nullptr) kernel = CompileForBoth(source);
    return kernel;
  }

  void Launch(const void* compiled, std::span<const int64_t> words) override {
    reinterpret_cast<void (*)(const int64_t*)>(const_cast<void*>(compiled))(words.data());
  }

  std::shared_ptr<const Algorithm> Find(const Problem& problem, int rank) override {
    const auto* const sort = std::get_if<SortProblem>(&problem);
    return sort != nullptr && rank == 0 ? std::make_shared<PairSort>(*sort) : nullptr;
  }

  std::unique_ptr<Recording> Record(std::span<const Turn> turns,
                                    const std::function<void(size_t)>& queue) override {
    return std::make_unique<Reordering>(turns, queue);
  }

  double Time(const std::function<void()>& queue) override {
    const auto start = std::chrono::steady_clock::now();
    queue();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
        .count();
  }
};

}  // namespace

std::shared_ptr<Device> MakeHostDevice() { return std::make_shared<HostDevice>(); }

}  // namespace shapewright::cuda
