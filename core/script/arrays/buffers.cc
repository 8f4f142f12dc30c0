#include "core/script/arrays/buffers.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/script/interpreter/interpreter.h"
#include "core/script/interpreter/protocols.h"
#include "core/script/mxnet/conversions.h"

namespace shapewright::script {
namespace {

using In = Interpreter;

double FromHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double magnitude =
      exponent == 31 ? (fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN())
                     : std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

uint16_t ToHalf(double real) {
  const double magnitude = std::fabs(real);
  int bits = std::isnan(real) ? 0x7E00 : 0x7C00;
  if (magnitude < 65520) {
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    // A fraction that rounds up to 2048 carries into the exponent.
    bits = (exponent + 14) * 1024 +
           static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
  }
  return static_cast<uint16_t>(std::signbit(real) ? bits | 0x8000 : bits);
}

// Elements travel as the low bytes of a word: every target is little-endian.
Value Decode(DType dtype, uint64_t bits) {
  if (dtype == DType::kFloat64) return Value::Float(std::bit_cast<double>(bits));
  if (dtype == DType::kFloat32)
    return Value::Float(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  if (dtype == DType::kFloat16) return Value::Float(FromHalf(static_cast<uint16_t>(bits)));
  if (dtype == DType::kBool) return Value::Bool(bits != 0);
  const size_t spare = NameOf(dtype).starts_with('u') ? 0 : 64 - 8 * SizeOf(dtype);
  return Value::Int(static_cast<int64_t>(bits << spare) >> spare);
}

uint64_t Encode(DType dtype, const Value& number) {
  const double real = ToFloat(number);
  if (dtype == DType::kFloat64) return std::bit_cast<uint64_t>(real);
  if (dtype == DType::kFloat32) return std::bit_cast<uint32_t>(static_cast<float>(real));
  if (dtype == DType::kFloat16) return ToHalf(real);
  if (dtype == DType::kBool) return real != 0 ? 1 : 0;
  return OperateOnNumbers(Op::kTruncate, NumberOf(number), {}).integer();
}

size_t OffsetOf(const Tensor& tensor, const Value& position) {
  return PositionOf(position, static_cast<int64_t>(tensor.size()), "array") *
         SizeOf(tensor.dtype());
}

// The elements at these flat positions.
Value Read(In& in, Arguments& a) {
  const Tensor& tensor = ToTensor(a[0]);
  Values items = Collect(in, a[1]);
  for (Value& item : items) {
    uint64_t bits = 0;
    std::memcpy(&bits, &tensor.bytes()[OffsetOf(tensor, item)], SizeOf(tensor.dtype()));
    item = Decode(tensor.dtype(), bits);
  }
  return in.heap.NewList(std::move(items));
}

Value Write(In& in, Arguments& a) {
  Tensor& tensor = ToTensor(a[0]);
  const Values positions = Collect(in, a[1]);
  const Values numbers = Collect(in, a[2]);
  const std::span<std::byte> bytes = tensor.mutable_bytes();
  for (size_t i = 0; i < std::min(positions.size(), numbers.size()); ++i) {
    const uint64_t bits = Encode(tensor.dtype(), numbers[i]);
    std::memcpy(&bytes[OffsetOf(tensor, positions[i])], &bits, SizeOf(tensor.dtype()));
  }
  return Value::None();
}

// With one number, or with the elements of a buffer of the same size and dtype.
Value FillAll(In& in, Arguments& a) {
  Tensor& tensor = ToTensor(a[0]);
  const std::span<std::byte> bytes = tensor.mutable_bytes();
  in.heap.SpendOnBytes(bytes.size());
  if (const auto* const source = As<Buffer>(a[1])) {
    if (source->tensor.bytes().size() != bytes.size())
      RaiseValueError("the buffers differ in size");
    if (!bytes.empty()) std::memmove(bytes.data(), source->tensor.bytes().data(), bytes.size());
    return Value::None();
  }
  const uint64_t bits = Encode(tensor.dtype(), a[1]);
  const size_t size = SizeOf(tensor.dtype());
  for (size_t at = 0; at < bytes.size(); at += size) std::memcpy(&bytes[at], &bits, size);
  return Value::None();
}

constexpr Native kMethods[] = {
    {"read", "self positions", Read},
    {"write", "self positions numbers", Write},
    {"fill", "self source", FillAll},
};

constexpr Native kFunctions[] = {
    {"_buffer", "size dtype",
     [](In& in, Arguments& a) { return NewBuffer(in.heap, ToDType(in, a[1]), {ToInt(a[0])}); }},
    // The number as that dtype holds it.
    {"_rounded", "number dtype",
     [](In& in, Arguments& a) {
       const DType dtype = ToDType(in, a[1]);
       const uint64_t mask = ~uint64_t{0} >> (64 - 8 * SizeOf(dtype));
       return Decode(dtype, Encode(dtype, a[0]) & mask);
     }},
};

}  // namespace

Natives Buffer::Methods() const { return kMethods; }

Value NewBuffer(Heap& heap, DType dtype, const Ints& shape) {
  if (dtype == DType::kBfloat16) StopUnsupported("arrays of bfloat16");
  const size_t bytes = ByteSize(dtype, shape);
  heap.CheckRoom(bytes);
  heap.SpendOnBytes(bytes / 4);
  Value buffer = NewExtension<Buffer>(heap, Tensor(dtype, shape));
  heap.Hold(buffer.as<Object>(), bytes);
  return buffer;
}

Tensor& ToTensor(const Value& buffer) {
  auto* const known = As<Buffer>(buffer);
  if (known == nullptr) RaiseTypeError("expected an array, not {}", {TypeName(buffer)});
  return known->tensor;
}

Natives BufferFunctions() { return kFunctions; }

}  // namespace shapewright::script
