#include "wasm/bindings/values.h"

#include <cstdint>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "core/model/model.h"
#include "core/report/report.h"

namespace shapewright::wasm {
namespace {

val ViewOf(const void* bytes, size_t size) {
  return val(emscripten::typed_memory_view(size, static_cast<const uint8_t*>(bytes)));
}

std::vector<val> ItemsOf(const val& array) { return emscripten::vecFromJSArray<val>(array); }

int64_t IntegerFrom(const val& number) { return static_cast<int64_t>(number.as<double>()); }

ShapeSpec ShapeFrom(const val& shape) {
  if (shape.isString()) return ParseShapeSpec(shape.as<std::string>());
  ShapeSpec dims;
  for (const val& dim : ItemsOf(shape)) {
    dims.push_back(dim.isString() ? DimSpec(dim.as<std::string>()) : DimSpec(IntegerFrom(dim)));
  }
  return dims;
}

DType DTypeFrom(const val& name) { return DTypeNamed(name.as<std::string>()).value(); }

template <class T>
std::vector<std::pair<std::string, T>> EntriesFrom(const val& entries, T (*convert)(const val&)) {
  std::vector<std::pair<std::string, T>> pairs;
  for (const val& entry : ItemsOf(entries)) {
    pairs.emplace_back(entry[0].as<std::string>(), convert(entry[1]));
  }
  return pairs;
}

val Failure(const Error& error) {
  val failure = val::object();
  failure.set("message", std::string(error.what()));
  failure.set("diagnostic", DiagnosticJson(error.diagnostic()));
  failure.set("isConflict", dynamic_cast<const Conflict*>(&error) != nullptr);
  if (const auto* stopped = dynamic_cast<const ScriptError*>(&error)) {
    failure.set("printed", stopped->printed());
  }
  return failure;
}

}  // namespace

File FileFrom(const val& file) {
  std::string contents(file["bytes"]["length"].as<size_t>(), '\0');
  ViewOf(contents.data(), contents.size()).call<void>("set", file["bytes"]);
  return File::Holding(file["name"].as<std::string>(), std::move(contents));
}

Given GivenFrom(const val& given) {
  return {.shapes = EntriesFrom(given["shapes"], ShapeFrom),
          .dtypes = EntriesFrom(given["dtypes"], DTypeFrom),
          .sizes = EntriesFrom(given["sizes"], IntegerFrom)};
}

Tensor TensorFrom(const val& tensor) {
  Ints shape;
  for (const val& dim : ItemsOf(tensor["shape"])) shape.push_back(IntegerFrom(dim));
  Tensor copy = Tensor::Uninitialized(DTypeFrom(tensor["dtype"]), std::move(shape));
  const std::span<std::byte> bytes = copy.mutable_bytes();
  ViewOf(bytes.data(), bytes.size()).call<void>("set", tensor["bytes"]);
  return copy;
}

val ArrayOf(const Ints& shape) {
  val array = val::array();
  for (const int64_t dim : shape) array.call<void>("push", static_cast<double>(dim));
  return array;
}

val BytesOf(const Tensor& tensor) {
  return ViewOf(tensor.bytes().data(), tensor.bytes().size()).call<val>("slice");
}

val Attempt(const std::function<val()>& action) {
  val outcome = val::object();
  try {
    outcome.set("value", action());
  } catch (const Error& error) {
    outcome.set("failure", Failure(error));
  } catch (const std::bad_alloc&) {
    outcome.set("failure", Failure({"out-of-memory", "WebAssembly has no more memory to give"}));
  } catch (const std::exception& error) {
    outcome.set("failure", Failure({"internal-error", error.what()}));
  }
  return outcome;
}

}  // namespace shapewright::wasm
