#include "core/primitives/elements.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/primitives/scalar_op.h"

namespace shapewright {
namespace {

constexpr int kDoubleFractionBits = 52;
constexpr int kDoubleBias = 1023;

// These two do the work of ilogb and ldexp, whose calls would be most of a conversion.
int ExponentOf(double size) {
  return static_cast<int>(std::bit_cast<uint64_t>(size) >> kDoubleFractionBits) - kDoubleBias;
}
double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + kDoubleBias)
                               << kDoubleFractionBits);
}

// A 16-bit float in IEEE 754's layout.
template <int kFractionBits>
struct ShortFloat {
  static constexpr int kOne = 1 << kFractionBits;
  static constexpr int kInfinity = 0x7FFF - (kOne - 1);
  static constexpr int kLeastExponent = 2 - (1 << (14 - kFractionBits));  // Of a normal number.

  static ShortFloat From(double value) {
    if (std::isnan(value)) return {kInfinity | (kOne / 2)};
    const double size = std::min(std::abs(value), 0x1p128);
    const int exponent = std::max(ExponentOf(size), kLeastExponent);
    // Adding a number whose last bit is the result's makes the hardware do the rounding.
    const double anchor = PowerOfTwo(exponent - kFractionBits + kDoubleFractionBits);
    const auto fraction =
        static_cast<int>(std::bit_cast<uint64_t>(size + anchor) - std::bit_cast<uint64_t>(anchor));
    // The fraction's leading one carries into the exponent, as the layout intends.
    const int magnitude = std::min((exponent - kLeastExponent) * kOne + fraction, kInfinity);
    return {static_cast<uint16_t>(magnitude | (std::signbit(value) ? 0x8000 : 0))};
  }

  explicit operator double() const {
    const int magnitude = bits & 0x7FFF;
    if (magnitude > kInfinity) return std::numeric_limits<double>::quiet_NaN();
    const int above_least = std::max(magnitude / kOne - 1, 0);
    const double size = magnitude == kInfinity
                            ? std::numeric_limits<double>::infinity()
                            : (magnitude - above_least * kOne) *
                                  PowerOfTwo(above_least + kLeastExponent - kFractionBits);
    return bits == magnitude ? size : -size;
  }

  uint16_t bits;
};

// A file may hold any byte where a bool should be.
struct Flag {
  static Flag From(double value) { return {value != 0}; }
  explicit operator double() const { return byte != 0 ? 1 : 0; }

  uint8_t byte;
};

template <class Visit>
void VisitDType(DType dtype, Visit visit) {
  switch (dtype) {
    case DType::kFloat32:
      return visit(float{});
    case DType::kFloat64:
      return visit(double{});
    case DType::kFloat16:
      return visit(ShortFloat<10>{});
    case DType::kBfloat16:
      return visit(ShortFloat<7>{});
    case DType::kBool:
      return visit(Flag{});
    case DType::kInt8:
      return visit(int8_t{});
    case DType::kInt16:
      return visit(int16_t{});
    case DType::kInt32:
      return visit(int32_t{});
    case DType::kInt64:
      return visit(int64_t{});
    case DType::kUint8:
      return visit(uint8_t{});
    case DType::kUint16:
      return visit(uint16_t{});
    case DType::kUint32:
      return visit(uint32_t{});
    case DType::kUint64:
      return visit(uint64_t{});
  }
}

template <class To, class Wide>
To Narrow(Wide value) {
  if constexpr (std::is_class_v<To>) {
    return To::From(static_cast<double>(value));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<Wide>) {
    if (std::abs(value) < 0x1p63) return static_cast<To>(static_cast<int64_t>(value));
    const bool needs_top_bit = std::is_same_v<To, uint64_t> && value > 0 && value < 0x1p64;
    return needs_top_bit ? static_cast<To>(value) : static_cast<To>(Scalar(value).whole);
  } else {
    return static_cast<To>(value);
  }
}

template <class Wide>
void Store(const Wide* block, Elements<void> to, ptrdiff_t begin, ptrdiff_t count) {
  VisitDType(to.dtype, [&]<class To>(To) {
    To* const first = static_cast<To*>(to.first) + begin * to.stride;
    for (ptrdiff_t i = 0; i < count; ++i) first[i * to.stride] = Narrow<To>(block[i]);
  });
}

// Through a block of a type that holds every value, so that not each pair of dtypes needs a loop.
template <class From>
void Convert(Elements<const void> from, Elements<void> to, ptrdiff_t count) {
  using Whole = std::conditional_t<std::is_same_v<From, uint64_t>, uint64_t, int64_t>;
  using Wide = std::conditional_t<std::is_integral_v<From>, Whole, double>;
  constexpr ptrdiff_t kBlock = 256;
  std::array<Wide, kBlock> block;
  for (ptrdiff_t begin = 0; begin < count; begin += kBlock) {
    const ptrdiff_t size = std::min(kBlock, count - begin);
    const From* const first = static_cast<const From*>(from.first) + begin * from.stride;
    for (ptrdiff_t i = 0; i < size; ++i) block[i] = static_cast<Wide>(first[i * from.stride]);
    Store(block.data(), to, begin, size);
  }
}

template <ptrdiff_t kBytes>
void Move(Elements<const void> from, Elements<void> to, ptrdiff_t count) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    std::memcpy(static_cast<std::byte*>(to.first) + i * to.stride * kBytes,
                static_cast<const std::byte*>(from.first) + i * from.stride * kBytes, kBytes);
  }
}

}  // namespace

void ConvertElements(Elements<const void> from, Elements<void> to, ptrdiff_t count) {
  if (count == 0) return;
  if (from.dtype != to.dtype) {
    VisitDType(from.dtype, [&]<class From>(From) { Convert<From>(from, to, count); });
  } else if (from.stride == 1 && to.stride == 1) {
    std::memcpy(to.first, from.first, count * SizeOf(to.dtype));
  } else {
    VisitDType(to.dtype, [&]<class Element>(Element) { Move<sizeof(Element)>(from, to, count); });
  }
}

Tensor Converted(const Tensor& tensor, DType dtype) {
  if (tensor.dtype() == dtype) return tensor;
  Tensor converted = Tensor::Uninitialized(dtype, tensor.shape());
  ConvertElements({tensor.dtype(), tensor.bytes().data()},
                  {dtype, converted.mutable_bytes().data()}, static_cast<ptrdiff_t>(tensor.size()));
  return converted;
}

}  // namespace shapewright
