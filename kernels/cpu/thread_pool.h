#pragma once

#include <cstddef>
#include <memory>

namespace shapewright::cpu {

// The processors that this process may use: its affinity, within its container's quota.
int UsableProcessors();

// Shares loops between the calling thread and workers. A layer takes microseconds, so workers spin
// for a moment between loops before they sleep. WASM has no workers.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);  // Counting the caller.
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // How many threads are worth using for work that takes one about that many processor cycles.
  size_t ThreadsFor(double cycles) const;

  // Calls `task(index, thread)` for each index below `count`, without allocating. `threads` comes
  // from ThreadsFor; `thread` is below it, and no two calls with the same one overlap. Each thread
  // starts on its own contiguous share and then helps the others. While the workers serve another
  // caller, this one runs alone.
  template <class Task>
  void ForEach(size_t count, size_t threads, const Task& task) {
    Run({count, threads, &task, [](const void* closure, size_t index, size_t thread) {
           (*static_cast<const Task*>(closure))(index, thread);
         }});
  }

 private:
  struct Loop {
    size_t count;
    size_t threads;
    const void* closure;
    void (*call)(const void* closure, size_t index, size_t thread);
  };
  class Workers;

  void Run(const Loop& loop);

  std::unique_ptr<Workers> workers_;
  size_t threads_;
};

}  // namespace shapewright::cpu
