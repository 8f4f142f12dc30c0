#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/formats/file.h"
#include "core/graph/tensor.h"
#include "core/infer/inference.h"

// The boundary with JavaScript, whose side is wasm/src/instance.ts. A call takes its arguments in
// order, gives any number of byte strings, and returns a number. Unlike Embind's registrations,
// such calls leave the linker free to tell which code each needs; see tools/cut-parts.js.
namespace shapewright::wasm {

// What JavaScript holds by its address, until it calls `release`.
struct Held {
  virtual ~Held() = default;
};

int64_t TakeInteger();
std::optional<int64_t> TakeOptionalInteger();
std::string TakeText();
File TakeFile();
Given TakeGiven();
Tensor TakeTensor();
Held& TakeHeld();

void Give(std::string_view bytes);
double Hold(std::unique_ptr<Held> object);

// The call's result; or where it throws, -1 after giving the failure as JSON. No exception crosses
// into JavaScript, since one that did would leak its stack frames.
double Attempt(double (*call)());

}  // namespace shapewright::wasm

// Defines a call. tools/cut-parts.js puts it in the part that its file is named after.
#define SHAPEWRIGHT_CALL(name)                                 \
  static double Do##name();                                    \
  extern "C" double Call##name() { return Attempt(Do##name); } \
  static double Do##name()
