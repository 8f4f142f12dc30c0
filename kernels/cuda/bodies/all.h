#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/cuda/bodies/boxes.h"
#include "kernels/cuda/bodies/convolutions.h"
#include "kernels/cuda/bodies/draws.h"
#include "kernels/cuda/bodies/finisher.h"
#include "kernels/cuda/bodies/lines.h"
#include "kernels/cuda/bodies/pools.h"
#include "kernels/cuda/bodies/products.h"
#include "kernels/cuda/bodies/sequential.h"
#include "kernels/cuda/bodies/tiles.h"
#include "kernels/cuda/bodies/winograd.h"

// The list of bodies that are compiled ahead of time. A launch names one by its position.
namespace shapewright::cuda {

template <class... Bodies>
struct BodyList {
  template <class Body>
  static constexpr int PositionOf() {
    static_assert((std::is_same_v<Body, Bodies> || ...), "the body is not in the list");
    int position = 0;
    static_cast<void>(((std::is_same_v<Body, Bodies> ? false : (++position, true)) && ...));
    return position;
  }
};

template <class... First, class... Second>
BodyList<First..., Second...> operator+(BodyList<First...>, BodyList<Second...>);

template <class T>
using OfWidenedType =
    BodyList<ReduceLines<T>, FindExtremes<T>, ScanLines<T>, ResizeLines<T>, MakeSortKeys<T>,
             Convolve<T>, PoolWindows<T, 1, 0>, Multiply<T, T>, ScatterLines<T>>;

template <class T>
using OfFloatType =
    BodyList<SoftmaxLines<T>, NormalizeLines<T>, DrawBlocks<T>, DrawForParameters<T>, Advance<T>,
             FinishSums<T, 1>, SuppressBoxes<T>, PoolEachRegion<T>>;

template <class Stored>
using OfShortType = BodyList<Convolve<Stored>, PoolWindows<Stored, 1, 0>, Multiply<Stored, Stored>,
                             Multiply<Stored, float>, Advance<Stored>, FinishSums<Stored, 1>>;

template <class Stored, int kWidth = kWidthOf<Stored>>
using OfTunedType =
    BodyList<ConvolveDepthwise<Stored, 1>, ConvolveDepthwise<Stored, 4>,
             ConvolveDepthwise3x3<Stored, 1, 1>, ConvolveDepthwise3x3<Stored, 1, 4>,
             ConvolveDepthwise3x3<Stored, 1, 7>, ConvolveDepthwise3x3<Stored, 2, 1>,
             ConvolveDepthwise3x3<Stored, 2, 4>, PoolWindows<Stored, kWidth, 0>,
             PoolWindows<Stored, kWidth, 3>, PoolImages<Stored>, FinishSums<Stored, kWidth>>;

template <class Element>
using OfElementSize = BodyList<CopyPatches<Element, 1>, CopyPatches<Element, kWidthOf<Element>>>;

template <int kTile>
using OfTileSize = BodyList<WinogradWeights<kTile>, WinogradData<kTile>, WinogradResults<kTile>>;

template <class... Shapes>
BodyList<MultiplyTiles<Shapes, 1>..., MultiplyTiles<Shapes, 4>...> OfEach(TileShapeList<Shapes...>);

using AllBodies =
    decltype(OfWidenedType<float>() + OfWidenedType<double>() + OfWidenedType<int64_t>() +
             OfWidenedType<uint64_t>() + OfFloatType<float>() + OfFloatType<double>() +
             OfShortType<Half>() + OfShortType<Bfloat>() + OfTunedType<float>() +
             OfTunedType<Half>() + OfTunedType<Bfloat>() + OfElementSize<uint16_t>() +
             OfElementSize<uint32_t>() + OfElementSize<uint64_t>() + OfTileSize<2>() +
             OfTileSize<4>() + OfEach(TileShapes()) +
             BodyList<ScanLines<float, double>, MakeLineKeys, WritePositions, Count, SetSeed,
                      DrawBits, DrawClasses, RunRoutine>());

}  // namespace shapewright::cuda
