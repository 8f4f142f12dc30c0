#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/ops/schema.h"

namespace shapewright::mxnet {

// Any number of inputs, named as `first` is but for its last digit: "array_0", "array_1"...
inline int64_t DeclareInputList(Declaration& s, std::string_view count_attribute,
                                std::string_view first) {
  const int64_t count = s.InputCount(count_attribute);
  s.Input(first);
  const std::string stem(first.substr(0, first.size() - 1));
  for (int64_t i = 1; i < count; ++i) s.Input(stem + std::to_string(i));
  return count;
}

}  // namespace shapewright::mxnet
