#pragma once

#include <emscripten/val.h>

#include <functional>

#include "core/formats/file.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"

// To and from the plain JavaScript values that wasm/src/native.ts describes.
namespace shapewright::wasm {

using emscripten::val;

File FileFrom(const val& file);
Given GivenFrom(const val& given);
Tensor TensorFrom(const val& tensor);
val ArrayOf(const Ints& shape);
// A copy, which outlives any growth of the module's memory.
val BytesOf(const Tensor& tensor);

// `{value}`, or `{failure}` where `action` throws. No exception crosses into JavaScript, since one
// that did would leak its stack frames.
val Attempt(const std::function<val()>& action);

}  // namespace shapewright::wasm
