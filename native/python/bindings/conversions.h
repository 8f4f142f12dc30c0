#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <span>
#include <string>
#include <string_view>

#include "core/graph/operation.h"
#include "core/graph/tensor.h"

// Between Python's values and the core's. A value of the wrong kind raises TypeError or ValueError.
namespace shapewright::python {

namespace nb = nanobind;

using Array = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

// As MXNet saves it, whichever NumPy made the value.
std::string ToAttributeText(nb::handle value);
// Of a dict, or of None.
Attributes ToAttributes(nb::handle dict);
ShapeSpec ToShape(nb::handle value);
DType ToDType(nb::handle value);
// A view, which keeps the array alive.
Tensor ToTensor(const Array& array);

// Bytes that are not UTF-8, as a file may hold, are replaced.
nb::str ToText(std::string_view text);
nb::dict ToDict(const Attributes& attributes);
nb::tuple ToTuple(std::span<const int64_t> sizes);
// A NumPy array that shares the elements.
nb::object ToNumpy(const Tensor& tensor);

}  // namespace shapewright::python
