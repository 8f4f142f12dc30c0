#pragma once

#include <string_view>

#include "core/ops/schema.h"

// Attribute values to and from the text that Python's `str` gives.
namespace shapewright {

// Reads `text` into the field. Named sizes become symbols of `pool`. Throws std::invalid_argument,
// saying what was expected.
void ParseField(std::string_view text, Field field, DimPool& pool);

// The least and greatest of the numbers that the field holds, leaving out named sizes.
struct Extent {
  double least;
  double greatest;
};
Extent ExtentOf(Field field);

// Fills in the name of the field's type, and its present value as the default.
void DescribeField(Field field, AttributeInfo& info);

}  // namespace shapewright
