#include "kernels/scalar/boxes.h"

#include <algorithm>

#include "kernels/reference/loops.h"
#include "kernels/reference/walk.h"

namespace shapewright::reference {

void Run(const prim::Suppress& suppress, const Call& call) {
  const int64_t count = call.step.output.shape[1];
  WithFloatType(call.step.output.dtype, [&]<class T>(T) {
    const T* const boxes = call.Input<T>(0);
    T* const kept = call.Output<T>();
    for (int64_t i = 0; i < call.step.output.size(); ++i) {
      const T* const box = boxes + i * scalar::kBoxNumbers;
      bool keeps = box[5] != 0;
      for (int64_t j = i - i % count; keeps && j < i; ++j) {
        keeps = kept[j] == 0 || !scalar::Suppresses(boxes + j * scalar::kBoxNumbers, box,
                                                    static_cast<T>(suppress.threshold),
                                                    static_cast<T>(suppress.margin));
      }
      kept[i] = keeps ? 1 : 0;
    }
  });
}

void Run(const prim::PoolRegions& pool, const Call& call) {
  const Ints& shape = call.step.inputs[0].shape;
  const scalar::RegionImages images = {pool.op, pool.samples, shape[0], shape[1], shape[2]};
  const int64_t channels = shape[3];
  WithFloatType(call.step.output.dtype, [&]<class T>(T) {
    for (int64_t region = 0; region < call.step.output.shape[0]; ++region) {
      T* const totals = call.Output<T>() + region * channels;
      std::fill_n(totals, channels, T{0});
      bool is_first = true;
      images.ForEachTap(call.Input<T>(1) + region * scalar::kRegionNumbers,
                        [&](int64_t pixel, T weight) {
                          const T* const values = call.Input<T>(0) + pixel * channels;
                          for (int64_t i = 0; i < channels; ++i)
                            totals[i] = images.Take(totals[i], values[i], weight, is_first);
                          is_first = false;
                        });
    }
  });
}

}  // namespace shapewright::reference
