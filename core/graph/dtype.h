#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace shapewright {

// The values are the codes that MXNet's files use.
enum class DType : uint8_t {
  kFloat32 = 0,
  kFloat64 = 1,
  kFloat16 = 2,
  kUint8 = 3,
  kInt32 = 4,
  kInt8 = 5,
  kInt64 = 6,
  kBool = 7,
  kInt16 = 8,
  kUint16 = 9,
  kUint32 = 10,
  kUint64 = 11,
  kBfloat16 = 12,
};
inline constexpr int kDTypeCount = 13;

// NumPy's name, such as "float32".
std::string_view NameOf(DType dtype);
std::optional<DType> DTypeNamed(std::string_view name);
std::optional<DType> DTypeWithCode(int64_t code);
size_t SizeOf(DType dtype);
bool IsFloat(DType dtype);

}  // namespace shapewright
