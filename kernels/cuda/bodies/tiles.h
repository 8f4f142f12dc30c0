#pragma once

#include <cstdint>

#include "kernels/cuda/bodies/finisher.h"
#include "kernels/cuda/bodies/numbers.h"
#include "kernels/cuda/bodies/windows.h"

// A float32 convolution as one matrix product, whose rows are the windows. The libraries' kernels
// for true float32 fuse little and have few small tiles, which is what a batch of 1 needs.
namespace shapewright::cuda {

// A block computes one tile of results, and each thread kRowsEach by kColumnsEach of them. With
// several slices, that many threads share each result, and each sums kStep of every kDepth terms.
template <int kRowThreadsOf, int kColumnThreadsOf, int kRowsEachOf, int kColumnsEachOf,
          int kSlicesOf = 1, int kStepOf = 16>
struct TileShape {
  static constexpr int kRowThreads = kRowThreadsOf;
  static constexpr int kColumnThreads = kColumnThreadsOf;
  static constexpr int kRowsEach = kRowsEachOf;
  static constexpr int kPacksEach = kColumnsEachOf / 4;
  static constexpr int kSlices = kSlicesOf;
  static constexpr int kStep = kStepOf;
  static constexpr int kRows = kRowThreads * kRowsEach;
  static constexpr int kColumns = kColumnThreads * kColumnsEachOf;
  static constexpr int kDepth = kSlices * kStep;
  static constexpr int kThreads = kRowThreads * kColumnThreads * kSlices;
  static constexpr int kStages = kSlices > 2 ? 4 : 3;  // Short stages hide less of a load's wait.
};

template <class... Shapes>
struct TileShapeList {};
using TileShapes =
    TileShapeList<TileShape<16, 16, 8, 8>, TileShape<16, 8, 8, 12>, TileShape<16, 8, 8, 8>,
                  TileShape<16, 8, 8, 4>, TileShape<8, 16, 8, 4>, TileShape<16, 8, 4, 4>,
                  TileShape<8, 16, 8, 4, 2>, TileShape<16, 8, 4, 4, 2>, TileShape<8, 8, 4, 4, 4>,
                  TileShape<4, 8, 4, 4, 8, 8>, TileShape<4, 4, 4, 4, 16, 8>>;

// Copies kWidth floats to shared memory, or zeros in their place. From sm_80 on it only starts to.
template <int kWidth>
SHAPEWRIGHT_HOST_DEVICE void Fetch(float* to, const float* base, int offset, bool exists) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto target = static_cast<uint32_t>(__cvta_generic_to_shared(to));
  const float* const from = base + (exists ? offset : 0);
  const int bytes = exists ? 4 * kWidth : 0;
  if constexpr (kWidth == 4) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(from),
                 "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(target), "l"(from),
                 "r"(bytes));
  }
#else
  PackAt<kWidth>(to) = exists ? PackAt<kWidth>(base + offset) : Pack<float, kWidth>{};
#endif
}

SHAPEWRIGHT_HOST_DEVICE inline void EndFetches() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

// Waits for all but the last kLeft of this thread's groups of fetches.
template <int kLeft>
SHAPEWRIGHT_HOST_DEVICE void AwaitFetches() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(kLeft) : "memory");
#endif
}

// A product comes in parts: the matrices of a batch, or stretches of one product's depth. Part p
// has the rows from p * rows on in the finisher.
struct TiledProduct {
  const float* data;
  const float* weight;  // (depth, columns), where the depth is (taps, channels).
  Plane plane;
  Finisher<float> finisher;
  Divisor channels;
  Divisor row_tiles;
  Divisor column_tiles;
  int rows;
  int columns;  // A multiple of 4.
  int depth;
  int weight_spacing;
  int depth_per_part;
  int depth_between_parts;
  int data_between_parts;
  int weight_between_parts;
};

// kWidth channels are fetched at a time.
template <class Shape, int kWidth>
struct MultiplyTiles : TiledProduct {
  static constexpr int kThreads = Shape::kThreads;
  // Blocks that a multiprocessor must have the registers for.
  static constexpr int kResidents =
      Shape::kPacksEach > 1 && kThreads == 128 ? 5 - Shape::kPacksEach : 512 / kThreads;
  static constexpr int kPacks = Shape::kColumns / 4;
  using Floats = Pack<float, 4>;

  struct alignas(16) Stage {
    float data[Shape::kRows][Shape::kDepth + 4];  // The gap puts neighbouring rows in other banks.
    Floats weight[Shape::kDepth][kPacks];
  };
  struct Shared {
    Plane::Corner corners[Shape::kRows];
    union {
      Stage stages[Shape::kStages];
      Floats sums[Shape::kSlices > 1 ? Shape::kSlices* Shape::kRows : 1][kPacks];
    };
  };
  struct Own {
    Floats sums[Shape::kRowsEach][Shape::kPacksEach];
  };

  struct Tile {
    int part;
    int row;
    int column;
    int begin;  // Of its depth.
    int end;
  };
  // A thread's rows and packs are interleaved with the others', so a warp's are neighbours.
  struct Seat {
    SHAPEWRIGHT_HOST_DEVICE explicit Seat(uint32_t thread)
        : pack(static_cast<int>(thread % Shape::kColumnThreads)),
          row(static_cast<int>(thread / Shape::kColumnThreads % Shape::kRowThreads)),
          slice(Shape::kSlices > 1 ? static_cast<int>(thread / (kThreads / Shape::kSlices)) : 0) {}

    template <class Visit>
    SHAPEWRIGHT_HOST_DEVICE void ForEachSum(Own& own, Visit visit) const {
      SHAPEWRIGHT_UNROLL
      for (int i = 0; i < Shape::kRowsEach; ++i) {
        SHAPEWRIGHT_UNROLL
        for (int j = 0; j < Shape::kPacksEach; ++j) {
          visit(row + i * Shape::kRowThreads, pack + j * Shape::kColumnThreads, own.sums[i][j]);
        }
      }
    }

    int pack;
    int row;
    int slice;
  };

  SHAPEWRIGHT_HOST_DEVICE Tile TileOf(int item) const {
    const int column = column_tiles.Peel(item) * Shape::kColumns;
    const int row = row_tiles.Peel(item) * Shape::kRows;
    const int begin = item * depth_between_parts;
    return {item, row, column, begin, scalar::Minimum(begin + depth_per_part, depth)};
  }

  SHAPEWRIGHT_HOST_DEVICE bool Holds(const Tile& tile, int row, int pack) const {
    return tile.row + row < rows && tile.column + 4 * pack < columns;
  }

  SHAPEWRIGHT_HOST_DEVICE void FindCorners(const Tile& tile, int thread, Shared& shared) const {
    static_assert(Shape::kRows <= kThreads);
    if (thread >= Shape::kRows) return;
    // Rows past the end repeat the last, and are not stored.
    int image = scalar::Minimum(tile.row + thread, rows - 1);
    const int x = plane.output_width.Peel(image);
    const int y = plane.output_height.Peel(image);
    shared.corners[thread] = plane.CornerOf(image, y, x);
  }

  SHAPEWRIGHT_HOST_DEVICE void FetchStage(const Tile& tile, int first, uint32_t thread,
                                          Shared& shared, Stage& stage) const {
    constexpr int kRuns = Shape::kDepth / kWidth;
    constexpr int kRowsAtOnce = kThreads / kRuns;
    static_assert(kThreads % kRuns == 0 && Shape::kRows % kRowsAtOnce == 0);
    const auto place = static_cast<int>(thread % kRuns * kWidth);
    int tap = first + place;
    const bool exists = tap < tile.end;
    const int channel = channels.Peel(tap);
    const int across = plane.window_width.Peel(tap) * plane.dilation_across;
    const int down = tap * plane.dilation_down;
    const int offset = exists ? tile.part * data_between_parts + plane.OffsetOf(down, across) : 0;
    SHAPEWRIGHT_UNROLL
    for (int i = 0; i < Shape::kRows / kRowsAtOnce; ++i) {
      const int row = static_cast<int>(thread / kRuns) + i * kRowsAtOnce;
      const Plane::Corner corner = shared.corners[row];
      Fetch<kWidth>(&stage.data[row][place], data, corner.offset + offset + channel,
                    exists && plane.Holds(corner.y + down, corner.x + across));
    }
    static_assert(Shape::kDepth * kPacks % kThreads == 0);
    SHAPEWRIGHT_UNROLL
    for (int i = 0; i < Shape::kDepth * kPacks / kThreads; ++i) {
      const auto k = static_cast<int>((thread + i * kThreads) / kPacks);
      const auto pack = static_cast<int>((thread + i * kThreads) % kPacks);
      const int column = tile.column + 4 * pack;
      Fetch<4>(stage.weight[k][pack].at, weight,
               tile.part * weight_between_parts + (first + k) * weight_spacing + column,
               first + k < tile.end && column < columns);
    }
  }

  SHAPEWRIGHT_HOST_DEVICE static void Accumulate(const Seat& seat, const Stage& stage, Own& own) {
    SHAPEWRIGHT_UNROLL
    for (int step = 0; step < Shape::kStep; step += 4) {
      const int first = seat.slice * Shape::kStep + step;
      Floats x[Shape::kRowsEach];
      SHAPEWRIGHT_UNROLL
      for (int i = 0; i < Shape::kRowsEach; ++i) {
        x[i] = PackAt<4>(&stage.data[seat.row + i * Shape::kRowThreads][first]);
      }
      SHAPEWRIGHT_UNROLL
      for (int k = 0; k < 4; ++k) {
        SHAPEWRIGHT_UNROLL
        for (int j = 0; j < Shape::kPacksEach; ++j) {
          const Floats w = stage.weight[first + k][seat.pack + j * Shape::kColumnThreads];
          SHAPEWRIGHT_UNROLL
          for (int i = 0; i < Shape::kRowsEach; ++i) {
            SHAPEWRIGHT_UNROLL
            for (int lane = 0; lane < 4; ++lane) own.sums[i][j].at[lane] += x[i].at[k] * w.at[lane];
          }
        }
      }
    }
  }

  template <class Block>
  SHAPEWRIGHT_HOST_DEVICE void Sum(const Tile& tile, Block& block) const {
    Shared& shared = block.shared;
    const auto fetch = [&](int thread, int first, int slot) {
      if (first < tile.end) FetchStage(tile, first, thread, shared, shared.stages[slot]);
      EndFetches();
    };
    block.Each([&](int thread, Own&) { FindCorners(tile, thread, shared); });
    block.Each([&](int thread, Own& own) {
      for (int slot = 0; slot < Shape::kStages - 1; ++slot) {
        fetch(thread, tile.begin + slot * Shape::kDepth, slot);
      }
      const Seat seat(thread);
      seat.ForEachSum(own, [&](int row, int pack, Floats& sum) {
        sum = Floats{};
        if (seat.slice > 0 || !Holds(tile, row, pack)) return;
        sum = finisher.Start<4>(tile.part * rows + tile.row + row, tile.column + 4 * pack);
      });
      AwaitFetches<Shape::kStages - 2>();
    });
    int slot = 0;
    for (int first = tile.begin; first < tile.end; first += Shape::kDepth) {
      block.Each([&](int thread, Own& own) {
        fetch(thread, first + (Shape::kStages - 1) * Shape::kDepth,
              (slot == 0 ? Shape::kStages : slot) - 1);
        Accumulate(Seat(thread), shared.stages[slot], own);
        AwaitFetches<Shape::kStages - 2>();
      });
      slot = slot == Shape::kStages - 1 ? 0 : slot + 1;
    }
  }

  template <class Block>
  SHAPEWRIGHT_HOST_DEVICE void operator()(int64_t item, Block& block) const {
    const Tile tile = TileOf(static_cast<int>(item));
    Sum(tile, block);
    const auto store = [&](int row, int pack, const Floats& sum) {
      if (!Holds(tile, row, pack)) return;
      finisher.Store(tile.part * rows + tile.row + row, tile.column + 4 * pack, sum);
    };
    if constexpr (Shape::kSlices == 1) {
      block.Each([&](int thread, Own& own) { Seat(thread).ForEachSum(own, store); });
    } else {
      auto& sums = block.shared.sums;
      block.Each([&](int thread, Own& own) {
        const Seat seat(thread);
        seat.ForEachSum(own, [&](int row, int pack, const Floats& sum) {
          sums[seat.slice * Shape::kRows + row][pack] = sum;
        });
      });
      block.Each([&](int thread, Own&) {
        for (int i = thread; i < Shape::kRows * kPacks; i += kThreads) {
          Floats total{};
          SHAPEWRIGHT_UNROLL
          for (int slice = 0; slice < Shape::kSlices; ++slice) {
            AddTo(total, sums[slice * Shape::kRows + i / kPacks][i % kPacks]);
          }
          store(i / kPacks, i % kPacks, total);
        }
      });
    }
  }
};

}  // namespace shapewright::cuda
