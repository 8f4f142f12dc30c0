#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shapewright {

// Writes JSON front to back, with no tree in between.
class JsonWriter {
 public:
  enum class Layout : uint8_t { kOneLine, kLinePerItem };

  JsonWriter& BeginObject(Layout layout = Layout::kOneLine) { return Begin('{', '}', layout); }
  JsonWriter& BeginArray(Layout layout = Layout::kOneLine) { return Begin('[', ']', layout); }
  JsonWriter& End();

  JsonWriter& Key(std::string_view key);
  // Bytes that are not UTF-8 become U+FFFD.
  JsonWriter& String(std::string_view text);
  JsonWriter& Integer(int64_t number);
  JsonWriter& Bool(bool flag) { return Raw(flag ? "true" : "false"); }
  JsonWriter& Null() { return Raw("null"); }
  // A value that is JSON already.
  JsonWriter& Raw(std::string_view json);

  // The text so far, with a final newline.
  std::string Finish();

 private:
  struct Container {
    char closer;
    Layout layout;
    bool empty = true;
  };

  JsonWriter& Begin(char opener, char closer, Layout layout);
  void StartItem();
  void StartLine();

  std::string text_;
  std::vector<Container> open_;
  bool after_key_ = false;
};

}  // namespace shapewright
