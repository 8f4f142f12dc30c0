#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace shapewright {

inline constexpr int kMaxRank = 32;

// A dim as a user states it, before any inference: a number, an expression over named sizes such
// as "N" or "H // 2", or open.
class DimSpec {
 public:
  DimSpec() = default;  // Open.
  // NOLINTBEGIN(google-explicit-constructor): a shape reads best as {"N", 3, 224, 224}.
  DimSpec(int64_t size) : size_(size < 0 ? -1 : size) {}  // Negative is open; 0 is an empty axis.
  DimSpec(int size) : DimSpec(int64_t{size}) {}
  DimSpec(std::string expression) : expression_(std::move(expression)) {}
  DimSpec(const char* expression) : expression_(expression) {}
  // NOLINTEND(google-explicit-constructor)

  bool is_open() const { return size_ < 0 && expression_.empty(); }
  bool is_constant() const { return size_ >= 0; }
  int64_t size() const { return size_; }
  const std::string& expression() const { return expression_; }
  friend bool operator==(const DimSpec&, const DimSpec&) = default;

 private:
  int64_t size_ = -1;
  std::string expression_;
};

using ShapeSpec = std::vector<DimSpec>;

// Reads "N,3,H,W", "(1, 3, 224, 224)", "[1,3]", "1x3x224x224" or "('N', 3)". `None`, `?` and -1 are
// open. Throws Error.
ShapeSpec ParseShapeSpec(std::string_view text);
ShapeSpec ToShapeSpec(std::span<const int64_t> sizes);
// "(N, 3, None)", which ParseShapeSpec reads back.
std::string ToString(const ShapeSpec& shape);

}  // namespace shapewright
