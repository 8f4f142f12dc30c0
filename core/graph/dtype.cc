#include "core/graph/dtype.h"

#include <array>

namespace shapewright {
namespace {

struct DTypeFacts {
  std::string_view name;
  size_t size;
  bool is_float;
};

constexpr std::array<DTypeFacts, kDTypeCount> kFacts = {{
    {"float32", 4, true},
    {"float64", 8, true},
    {"float16", 2, true},
    {"uint8", 1, false},
    {"int32", 4, false},
    {"int8", 1, false},
    {"int64", 8, false},
    {"bool", 1, false},
    {"int16", 2, false},
    {"uint16", 2, false},
    {"uint32", 4, false},
    {"uint64", 8, false},
    {"bfloat16", 2, true},
}};

}  // namespace

std::string_view NameOf(DType dtype) { return kFacts[static_cast<size_t>(dtype)].name; }
size_t SizeOf(DType dtype) { return kFacts[static_cast<size_t>(dtype)].size; }
bool IsFloat(DType dtype) { return kFacts[static_cast<size_t>(dtype)].is_float; }

std::optional<DType> DTypeNamed(std::string_view name) {
  for (size_t code = 0; code < kFacts.size(); ++code) {
    if (kFacts[code].name == name) return static_cast<DType>(code);
  }
  return std::nullopt;
}

std::optional<DType> DTypeWithCode(int64_t code) {
  if (code < 0 || code >= kDTypeCount) return std::nullopt;
  return static_cast<DType>(code);
}

}  // namespace shapewright
