// Times symbolic inference on graphs of 100,000 and 1,000,000 nodes, and weighs them.

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

#include "tests/support/large_graphs.h"

namespace shapewright {
namespace {

struct Figures {
  double build_ms = 0;
  double infer_ms = 1e300;
  double bytes_per_node = 0;
};

double MillisecondsOf(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

Figures Measure(const LargeGraph& kind, size_t nodes) {
  Figures figures;
  Graph graph;
  figures.build_ms = MillisecondsOf([&] { graph = kind.build(nodes).ToGraph(); });
  for (int run = 0; run < 5; ++run) {
    figures.infer_ms =
        std::min(figures.infer_ms, MillisecondsOf([&] {
                   if (!Infer(graph).complete)
                     throw Error("incomplete", "inference did not settle every shape");
                 }));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  constexpr double kUnit = 1;
#else
  constexpr double kUnit = 1024;
#endif
  figures.bytes_per_node =
      static_cast<double>(usage.ru_maxrss) * kUnit / static_cast<double>(graph.nodes().size());
  return figures;
}

// In a process of its own, so that the peak memory is this graph's.
Figures MeasureApart(const LargeGraph& kind, size_t nodes) {
  std::array<int, 2> ends{};
  Figures figures;
  if (pipe(ends.data()) != 0) throw Error("no-pipe", "cannot make a pipe");
  if (fork() == 0) {
    figures = Measure(kind, nodes);
    _exit(write(ends[1], &figures, sizeof(figures)) > 0 ? 0 : 1);
  }
  close(ends[1]);
  if (read(ends[0], &figures, sizeof(figures)) <= 0)
    throw Error("no-figures", "the measurement failed");
  close(ends[0]);
  wait(nullptr);
  return figures;
}

}  // namespace
}  // namespace shapewright

int main() try {
  fmt::print(
      "| Graph | Infer 100,000 | Infer 1,000,000 | Ratio | Ratio with building | Peak bytes a node "
      "|\n|---|--:|--:|--:|--:|--:|\n");
  for (const auto& kind : shapewright::kLargeGraphs) {
    std::fflush(stdout);
    const auto small = shapewright::MeasureApart(kind, 100'000);
    const auto large = shapewright::MeasureApart(kind, 1'000'000);
    fmt::print("| {} | {:.1f} ms | {:.0f} ms | {:.1f} | {:.1f} | {:.0f} |\n", kind.name,
               small.infer_ms, large.infer_ms, large.infer_ms / small.infer_ms,
               (large.build_ms + large.infer_ms) / (small.build_ms + small.infer_ms),
               large.bytes_per_node);
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
