#include <array>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "kernels/cuda/bodies/all.h"
#include "native/cuda/module/kernels.h"

namespace shapewright::cuda {
namespace {

template <int kLanes>
struct Group {
  static constexpr int kGroups = kBlock / kLanes;

  __device__ static int lane() { return threadIdx.x % kLanes; }
  __device__ static void Sync() { kLanes == kWarp ? __syncwarp() : __syncthreads(); }

  template <class Visit>
  __device__ void ForEach(int64_t count, Visit visit) const {
#pragma unroll 4
    for (int64_t i = lane(); i < count; i += kLanes) visit(i);
  }

  template <class T, class Load, class Combine>
  __device__ T Reduce(int64_t count, T identity, Load load, Combine combine) const {
    using Reducer =
        std::conditional_t<kLanes == kWarp, cub::WarpReduce<T>, cub::BlockReduce<T, kBlock>>;
    __shared__ typename Reducer::TempStorage storage[kGroups];
    __shared__ T totals[kGroups];
    const int group = threadIdx.x / kLanes;
    const T own = FoldLane(lane(), kLanes, count, identity, load, combine);
    Sync();  // The last call's total has been read.
    const T total = Reducer(storage[group]).Reduce(own, combine);
    if (lane() == 0) totals[group] = total;
    Sync();
    return totals[group];
  }

  template <class Load, class Store>
  __device__ void Scan(int64_t count, Load load, Store store) const {
    using T = decltype(load(0));
    using Scanner =
        std::conditional_t<kLanes == kWarp, cub::WarpScan<T>, cub::BlockScan<T, kBlock>>;
    __shared__ typename Scanner::TempStorage storage[kGroups];
    T before = 0;
    for (int64_t i = lane(); i - lane() < count; i += kLanes) {
      T sum;
      T all;
      Scanner(storage[threadIdx.x / kLanes]).InclusiveSum(i < count ? load(i) : T{0}, sum, all);
      if (i < count) store(i, before + sum);
      before += all;
      Sync();
    }
  }
};

template <class Body>
__global__ void __launch_bounds__(kBlock)
    RunItems(const __grid_constant__ Body body, int64_t items, int lanes) {
  AwaitEarlierKernels();
  const auto run = [&](int count, auto... group) {
    const int64_t item = ItemOf(blockIdx.x, threadIdx.x, count);
    if (item < items) body(item, group...);
  };
  if constexpr (!TakesGroup<Body>) {
    run(1);
  } else if (lanes == 1) {
    run(1, LoneGroup());
  } else if (lanes == kWarp) {
    run(kWarp, Group<kWarp>());
  } else {
    run(kBlock, Group<kBlock>());
  }
}

template <class Body>
struct Block {
  template <class Visit>
  __device__ __forceinline__ void Each(Visit visit) {
    visit(static_cast<int>(threadIdx.x), own);
    __syncthreads();
  }

  typename Body::Shared& shared;
  typename Body::Own own;
};

template <class Body>
__global__ void __launch_bounds__(Body::kThreads, Body::kResidents)
    RunBlocks(const __grid_constant__ Body body, int64_t, int) {
  extern __shared__ uint4 memory[];
  AwaitEarlierKernels();
  Block<Body> block{*reinterpret_cast<typename Body::Shared*>(memory)};
  body(blockIdx.x, block);
}

template <class Body>
BodyKernel KernelOf() {
  if constexpr (TakesBlock<Body>) {
    return {reinterpret_cast<const void*>(RunBlocks<Body>), Body::kThreads,
            sizeof(typename Body::Shared)};
  } else {
    return {reinterpret_cast<const void*>(RunItems<Body>), 0, 0};
  }
}

template <class... Bodies>
auto KernelsOf(BodyList<Bodies...>) {
  return std::array{KernelOf<Bodies>()...};
}

}  // namespace

std::span<const BodyKernel> BodyKernels() {
  static const auto kernels = KernelsOf(AllBodies());
  return kernels;
}

}  // namespace shapewright::cuda
