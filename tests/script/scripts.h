#pragma once

#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <utility>

#include "core/script/script.h"

namespace shapewright {

inline std::string TextOfFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline ScriptResult RunText(std::string text, const ScriptOptions& options = {}) {
  return RunScript(std::make_shared<const Source>("s.py", std::move(text)), options);
}

// What the script prints, followed by its error, if any, as "s.py:1:5: [code] message".
inline std::string Outcome(std::string text, const ScriptOptions& options = {}) {
  const ScriptResult result = RunText(std::move(text), options);
  if (!result.error) return result.printed;
  return result.printed + ToString(result.error->location) + ": [" + result.error->code + "] " +
         result.error->message;
}

inline std::string Repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace shapewright
