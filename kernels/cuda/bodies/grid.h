#pragma once

#include <cstdint>

#include "kernels/scalar/host_device.h"

// How a kernel's items are spread over threads.
//
// A body is a struct of a kernel's arguments whose call operator does one item. Most take a thread
// for each: `body(item)`. One with a `kMostLanes` takes a group of 1, kWarp or kBlock threads:
// `body(item, group)`. Every lane of the group runs it, and shares out loops through:
//
//   group.ForEach(count, visit)                    Calls visit(i) once for each i.
//   group.Reduce(count, identity, load, combine)   Gives every lane the combination of all load(i),
//                                                  which is taken in any order.
//   group.Scan(count, load, store)                 Calls store(i, load(0) + ... + load(i)).
//
// One with a `kThreads` takes a block of that many: `body(item, block)`. They have a `Shared` in
// common, `block.shared`, and each has an `Own`. They work in phases:
//
//   block.Each(visit)                              Calls visit(thread, own) for each thread, and
//                                                  waits for all.
namespace shapewright::cuda {

inline constexpr int kWarp = 32;
inline constexpr int kBlock = 256;

template <class Body>
concept TakesGroup = requires { Body::kMostLanes; };
template <class Body>
concept TakesBlock = requires { Body::kThreads; };

// From sm_90 on, a kernel is started while the one before it ends, and so has to wait for it.
SHAPEWRIGHT_HOST_DEVICE inline void AwaitEarlierKernels() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

SHAPEWRIGHT_HOST_DEVICE inline int64_t BlockCount(int64_t items, int lanes) {
  const int per_block = kBlock / lanes;
  return (items + per_block - 1) / per_block;
}

// Those of the last block may be past the end.
SHAPEWRIGHT_HOST_DEVICE inline int64_t ItemOf(uint32_t block, uint32_t thread, int lanes) {
  return int64_t{block} * (kBlock / lanes) + thread / lanes;
}

// One lane's share of a Reduce.
template <class T, class Load, class Combine>
SHAPEWRIGHT_HOST_DEVICE T FoldLane(int lane, int lanes, int64_t count, T total, Load load,
                                   Combine combine) {
#ifdef __CUDA_ARCH__
#pragma unroll 4  // So that several loads are under way at once.
#endif
  for (int64_t i = lane; i < count; i += lanes) total = combine(total, load(i));
  return total;
}

// A group of one thread.
struct LoneGroup {
  template <class Visit>
  SHAPEWRIGHT_HOST_DEVICE void ForEach(int64_t count, Visit visit) const {
    for (int64_t i = 0; i < count; ++i) visit(i);
  }

  template <class T, class Load, class Combine>
  SHAPEWRIGHT_HOST_DEVICE T Reduce(int64_t count, T identity, Load load, Combine combine) const {
    return FoldLane(0, 1, count, identity, load, combine);
  }

  template <class Load, class Store>
  SHAPEWRIGHT_HOST_DEVICE void Scan(int64_t count, Load load, Store store) const {
    decltype(load(0)) total = 0;
    for (int64_t i = 0; i < count; ++i) store(i, total += load(i));
  }
};

}  // namespace shapewright::cuda
