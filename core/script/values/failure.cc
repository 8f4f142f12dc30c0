#include "core/script/values/failure.h"

namespace shapewright::script {

std::string Fill(std::string_view pattern, Blanks blanks) {
  std::string text;
  for (const std::string_view blank : blanks) {
    const size_t at = pattern.find("{}");
    assert(at != std::string_view::npos);
    text.append(pattern.substr(0, at)).append(blank);
    pattern.remove_prefix(at + 2);
  }
  return text.append(pattern);
}

void Raise(const char* type, const char* pattern, Blanks blanks) {
  throw Failure{.type = type, .message = Fill(pattern, blanks)};
}

void RaiseTypeError(const char* pattern, Blanks blanks) { Raise("TypeError", pattern, blanks); }

void RaiseValueError(const char* pattern, Blanks blanks) { Raise("ValueError", pattern, blanks); }

void StopAtLimit(const char* pattern, Blanks blanks) {
  throw Failure{.message = Fill(pattern, blanks), .code = "limit-exceeded"};
}

void StopUnsupported(const char* pattern, Blanks blanks) {
  throw Failure{.message = UnsupportedMessage(Fill(pattern, blanks)), .code = "unsupported"};
}

std::string UnsupportedMessage(std::string_view construct) {
  return Fill("scripts do not support {}", {construct});
}

}  // namespace shapewright::script
