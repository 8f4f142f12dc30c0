#include "kernels/cpu/thread_pool.h"

#include <algorithm>

#ifndef __EMSCRIPTEN__
#include <hwy/cache_control.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>
#endif
#ifdef __linux__
#include <sched.h>
#endif

namespace shapewright::cpu {

#ifdef __EMSCRIPTEN__

int UsableProcessors() { return 1; }

class ThreadPool::Workers {
 public:
  explicit Workers(int /*threads*/) {}
  static size_t count() { return 0; }
  static bool TryRun(const Loop& /*loop*/) { return false; }
};

#else

namespace {

// In processors, rounded up, or 0 where there is none.
int64_t ContainerQuota() {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;  // Version 1 of cgroups.
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? (quota + period - 1) / period : 0;
}

// Whether `ready()` came true within about the length of a large layer.
template <class Ready>
bool SpinUntil(const Ready& ready) {
  if (ready()) return true;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  do {
    for (int spin = 0; spin < 64; ++spin) {
      hwy::Pause();
      if (ready()) return true;
    }
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

}  // namespace

int UsableProcessors() {
  int64_t count = std::max(1U, std::thread::hardware_concurrency());
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
  const int64_t quota = ContainerQuota();
  return static_cast<int>(quota > 0 ? std::min(count, quota) : count);
}

// The caller waits only for workers that have joined its loop, never for one that is asleep or has
// lost its processor before it came. So a busy machine costs little more than a single thread.
class ThreadPool::Workers {
 public:
  explicit Workers(int threads) : shares_(std::min<size_t>(threads, kJoined)) {
    threads_.reserve(shares_.size());
    try {
      for (size_t thread = 1; thread < shares_.size(); ++thread) {
        threads_.emplace_back([this, thread] { Serve(thread); });
      }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // The system gives no more threads, and those that started will do.
    }
  }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() {
    state_ = kStopped;
    state_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  size_t count() const { return threads_.size(); }

  bool TryRun(const Loop& loop) {
    const std::unique_lock lock(caller_, std::try_to_lock);
    if (!lock) return false;
    loop_ = loop;
    for (uint64_t thread = 0; thread < loop.threads; ++thread) {
      shares_[thread].next.store(loop.count * thread / loop.threads, std::memory_order_relaxed);
      shares_[thread].end = loop.count * (thread + 1) / loop.threads;
    }
    state_ += kNextLoop + kOpen;
    state_.notify_all();
    Work(0);
    state_ -= kOpen;
    while (!SpinUntil([&] { return (state_ & kJoined) == 0; })) std::this_thread::yield();
    return true;
  }

 private:
  // The fields of `state_`, which is one word so that a worker joins only a loop that is open.
  static constexpr uint32_t kJoined = (1U << 10) - 1;  // Counts the workers inside the loop.
  static constexpr uint32_t kOpen = 1U << 10;
  static constexpr uint32_t kStopped = 1U << 11;
  static constexpr uint32_t kNextLoop = 1U << 12;  // The bits from here on count loops.

  struct alignas(128) Share {  // Processors fetch cache lines in pairs.
    std::atomic<size_t> next;
    size_t end = 0;
  };

  void Serve(size_t thread) {
    uint32_t served = 0;
    uint32_t state = 0;
    const auto is_called = [&] {
      state = state_;
      return (state & kStopped) != 0 || ((state & kOpen) != 0 && state / kNextLoop != served);
    };
    while (true) {
      while (!SpinUntil(is_called)) state_.wait(state);
      if ((state & kStopped) != 0) return;
      if (!state_.compare_exchange_weak(state, state + 1)) continue;
      served = state / kNextLoop;
      if (thread < loop_.threads) Work(thread);
      --state_;
    }
  }

  void Work(size_t thread) {
    const Loop loop = loop_;
    for (size_t turn = 0; turn < loop.threads; ++turn) {
      Share& share = shares_[(thread + turn) % loop.threads];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const size_t index = share.next.fetch_add(1, std::memory_order_relaxed);
        if (index < share.end) loop.call(loop.closure, index, thread);
      }
    }
  }

  std::vector<Share> shares_;
  std::vector<std::thread> threads_;
  alignas(128) std::atomic<uint32_t> state_ = 0;
  Loop loop_{};
  alignas(128) std::mutex caller_;
};

#endif

ThreadPool::ThreadPool(int threads)
    : workers_(std::make_unique<Workers>(threads)), threads_(workers_->count() + 1) {}

ThreadPool::~ThreadPool() = default;

size_t ThreadPool::ThreadsFor(double cycles) const {
  // Calling a worker, and moving the operands to its cache, take about this long.
  constexpr double kCyclesPerThread = 10'000;
  return static_cast<size_t>(
      std::clamp(cycles / kCyclesPerThread, 1.0, static_cast<double>(threads_)));
}

void ThreadPool::Run(const Loop& loop) {
  if (loop.threads > 1 && loop.count > 1 && workers_->TryRun(loop)) return;
  for (size_t index = 0; index < loop.count; ++index) loop.call(loop.closure, index, 0);
}

}  // namespace shapewright::cpu
