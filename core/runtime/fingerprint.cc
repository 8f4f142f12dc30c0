#include "core/runtime/fingerprint.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>
#include <variant>

namespace shapewright {
namespace {

// Structured bindings name every field, so that a new one cannot be left out unnoticed.
struct FieldAdder {
  template <class... Fields>
  void AddAll(const Fields&... fields) {
    ((*this)(fields), ...);
  }

  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void operator()(const Number& number) {
    print.Add(static_cast<uint64_t>(number));
  }
  void operator()(const double& number) { print.Add(std::bit_cast<uint64_t>(number)); }
  void operator()(const Window& window) {
    AddAll(window.size());
    for (const auto& [size, stride, dilation, before, after] : window) {
      AddAll(size.value(), stride, dilation, before.value(), after.value());
    }
  }
  void operator()(const Epilogue& epilogue) {
    const auto& [bias, residual, slopes, activation, low, high] = epilogue;
    AddAll(bias, residual, slopes, activation, low, high);
  }
  void operator()(const prim::Map& map) {
    const auto& [terms] = map;
    for (const auto& [kind, op, operands, number] : terms) {
      AddAll(kind, op, operands[0], operands[1], operands[2], number.real, number.whole);
    }
  }
  void operator()(const prim::Convolution& convolution) {
    const auto& [window, groups, transposed, epilogue] = convolution;
    AddAll(window, groups, transposed, epilogue);
  }

  template <class Kind, class... Kinds>
  static constexpr bool kIsAmong = (std::is_same_v<Kind, Kinds> || ...);

  template <class Kind>
    requires std::is_class_v<Kind>
  void operator()(const Kind& primitive) {
    using prim::Categorical, prim::CumulativeSum, prim::MatMul, prim::Recurrence;
    if constexpr (std::is_empty_v<Kind> ||
                  kIsAmong<Kind, prim::Variable, prim::Literal, prim::Sizes, prim::Transpose,
                           prim::Slice, prim::Concat>) {
      // These have no fields, or are never steps.
    } else if constexpr (kIsAmong<Kind, Categorical, CumulativeSum, MatMul, Recurrence,
                                  prim::Scatter, prim::Routine>) {
      const auto& [only] = primitive;
      AddAll(only);
    } else {
      const auto& [first, second] = primitive;
      AddAll(first, second);
    }
  }

  Fingerprint& print;
};

}  // namespace

Fingerprint& Fingerprint::Add(uint64_t word) {
  low_ = Scramble(low_ + word + 0x9E3779B97F4A7C15) ^ high_;
  high_ = Scramble(high_ ^ std::rotl(word, 32)) + low_;
  return *this;
}

Fingerprint& Fingerprint::Add(std::span<const std::byte> bytes) {
  Add(bytes.size());
  for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof(word), bytes.size() - at));
    Add(word);
  }
  return *this;
}

Fingerprint& Fingerprint::Add(std::span<const int64_t> words) { return Add(std::as_bytes(words)); }

Fingerprint& Fingerprint::Add(const Operand& view) {
  return Add(static_cast<uint64_t>(view.dtype))
      .Add(view.offset)
      .Add(std::span(view.shape))
      .Add(std::span(view.strides));
}

Fingerprint& Fingerprint::Add(const Primitive& computation) {
  std::visit(FieldAdder{Add(computation.index())}, computation);
  return *this;
}

}  // namespace shapewright
