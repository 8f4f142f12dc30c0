#include "kernels/cpu/thread_pool.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

namespace shapewright::cpu {
namespace {

constexpr double kMuchWork = 1e12;

// Also checks that no two tasks hold one thread's number at once.
void ExpectEachIndexOnce(ThreadPool& pool, size_t count, size_t threads) {
  std::vector<int> visits(count);
  std::vector<std::atomic<int>> holders(threads);
  pool.ForEach(count, threads, [&](size_t index, size_t thread) {
    EXPECT_EQ(holders.at(thread)++, 0);
    ++visits.at(index);
    --holders[thread];
  });
  EXPECT_THAT(visits, testing::Each(1));
}

TEST(ThreadPool, VisitsEachIndexOnce) {
  ThreadPool pool(4);
  for (size_t count = 0; count < 300; ++count) {
    ExpectEachIndexOnce(pool, count, 1 + count % pool.ThreadsFor(kMuchWork));
  }
}

TEST(ThreadPool, KeepsLittleWorkOnOneThread) { EXPECT_EQ(ThreadPool(4).ThreadsFor(100), 1U); }

#ifndef __EMSCRIPTEN__

// Each task waits for the other, so this ends only if a worker runs one of them.
TEST(ThreadPool, RunsTasksAtTheSameTime) {
  ThreadPool pool(2);
  ASSERT_EQ(pool.ThreadsFor(kMuchWork), 2U);
  std::atomic<int> started = 0;
  std::thread::id ids[2];
  pool.ForEach(2, 2, [&](size_t index, size_t) {
    ids[index] = std::this_thread::get_id();
    ++started;
    while (started < 2) std::this_thread::yield();
  });
  EXPECT_NE(ids[0], ids[1]);
}

TEST(ThreadPool, ServesSeveralCallers) {
  ThreadPool pool(3);
  const auto call = [&] {
    for (size_t count = 0; count < 200; ++count) ExpectEachIndexOnce(pool, count, 3);
  };
  std::thread other(call);
  call();
  other.join();
}

#endif

}  // namespace
}  // namespace shapewright::cpu
