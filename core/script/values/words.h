#pragma once

#include <algorithm>
#include <string_view>

// Lists of names written as one string, which take far less room than arrays of strings.
namespace shapewright::script {

// Removes the first word and its separator.
inline std::string_view TakeWord(std::string_view& words, char separator = ' ') {
  const std::string_view word = words.substr(0, words.find(separator));
  words.remove_prefix(std::min(word.size() + 1, words.size()));
  return word;
}

inline bool HasWord(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (TakeWord(words) == word) return true;
  }
  return false;
}

}  // namespace shapewright::script
