#include "wasm/bindings/call.h"

#include <cmath>
#include <new>
#include <utility>

#include "core/formats/json_writer.h"
#include "core/model/model.h"
#include "core/report/report.h"

extern "C" {
// The next argument: a number, NaN for none, or the length of some bytes.
[[clang::import_module("host"), clang::import_name("take")]] double HostTake();
// Copies the bytes whose length was just taken.
[[clang::import_module("host"), clang::import_name("copy")]] void HostCopy(void* to);
[[clang::import_module("host"), clang::import_name("give")]] void HostGive(const void* bytes,
                                                                           size_t size);
}

namespace shapewright::wasm {
namespace {

DType TakeDType() { return DTypeNamed(TakeText()).value(); }

// Text as the command line takes it, or else each dim as a number or an expression.
ShapeSpec TakeShape() {
  const std::optional<int64_t> rank = TakeOptionalInteger();
  if (!rank) return ParseShapeSpec(TakeText());
  ShapeSpec dims;
  for (int64_t axis = 0; axis < *rank; ++axis) {
    const std::optional<int64_t> size = TakeOptionalInteger();
    dims.push_back(size ? DimSpec(*size) : DimSpec(TakeText()));
  }
  return dims;
}

template <class T>
void TakeEntries(std::vector<std::pair<std::string, T>>& entries, T (*take)()) {
  for (int64_t left = TakeInteger(); left > 0; --left) {
    std::string name = TakeText();
    entries.emplace_back(std::move(name), take());
  }
}

void GiveFailure(const Error& error) {
  JsonWriter json;
  json.BeginObject().Key("message").String(error.what());
  json.Key("diagnostic").Raw(DiagnosticJson(error.diagnostic()));
  json.Key("isConflict").Bool(dynamic_cast<const Conflict*>(&error) != nullptr);
  if (const auto* stopped = dynamic_cast<const ScriptError*>(&error)) {
    json.Key("printed").String(stopped->printed());
  }
  Give(json.End().Finish());
}

}  // namespace

int64_t TakeInteger() { return static_cast<int64_t>(HostTake()); }

std::optional<int64_t> TakeOptionalInteger() {
  const double number = HostTake();
  return std::isnan(number) ? std::nullopt : std::optional(static_cast<int64_t>(number));
}

std::string TakeText() {
  std::string text(static_cast<size_t>(TakeInteger()), '\0');
  HostCopy(text.data());
  return text;
}

File TakeFile() {
  std::string name = TakeText();
  return File::Holding(std::move(name), TakeText());
}

Given TakeGiven() {
  Given given;
  TakeEntries(given.shapes, TakeShape);
  TakeEntries(given.dtypes, TakeDType);
  TakeEntries(given.sizes, TakeInteger);
  return given;
}

Tensor TakeTensor() {
  const DType dtype = TakeDType();
  Ints shape;
  for (int64_t left = TakeInteger(); left > 0; --left) shape.push_back(TakeInteger());
  Tensor tensor = Tensor::Uninitialized(dtype, std::move(shape));
  if (std::cmp_not_equal(TakeInteger(), tensor.bytes().size())) {
    throw Error("bad-input", "a tensor's data does not fill its shape");
  }
  HostCopy(tensor.mutable_bytes().data());
  return tensor;
}

Held& TakeHeld() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript can only hold it as a number.
  return *reinterpret_cast<Held*>(static_cast<uintptr_t>(TakeInteger()));
}

void Give(std::string_view bytes) { HostGive(bytes.data(), bytes.size()); }

double Hold(std::unique_ptr<Held> object) { return reinterpret_cast<uintptr_t>(object.release()); }

double Attempt(double (*call)()) {
  try {
    return call();
  } catch (const Error& error) {
    GiveFailure(error);
  } catch (const std::bad_alloc&) {
    GiveFailure({"out-of-memory", "WebAssembly has no more memory to give"});
  } catch (const std::exception& error) {
    GiveFailure({"internal-error", error.what()});
  }
  return -1;
}

}  // namespace shapewright::wasm
