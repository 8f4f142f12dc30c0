#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "core/formats/file.h"

// Files put together by hand, from their formats' descriptions, and ways to damage them.
namespace shapewright {

// The values as they lie in memory.
template <class T>
std::string Packed(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

// A float32 array as MXNet 0.12 and later save it, filled with 1, 2, 3...
std::string SavedArray(std::initializer_list<int64_t> shape);
std::string ParamsBytes(const std::vector<std::string>& arrays,
                        const std::vector<std::string>& names);
// `header` is the dict's contents, without its braces.
std::string NpyBytes(const std::string& header, const std::string& elements, char version = 1);

// What `write` gives its sink.
std::string Written(const std::function<void(const ByteSink&)>& write);

// The one line of the Error that `read` throws for a file "f" with these bytes, or "no error".
std::string ErrorReading(const std::function<void(const File&)>& read, const std::string& bytes);

// Expects an Error for each truncation, and nothing worse than one for each of many seeded changes.
void ExpectDamageIsCaught(const std::function<void(const File&)>& read, const std::string& bytes);

}  // namespace shapewright
