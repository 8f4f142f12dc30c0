#include "core/formats/json_writer.h"

#include <gtest/gtest.h>

namespace shapewright {
namespace {

TEST(JsonWriter, SeparatesAndIndents) {
  JsonWriter json;
  json.BeginObject(JsonWriter::Layout::kLinePerItem);
  json.Key("a").BeginArray().Integer(-1).Bool(true).Null().BeginObject().End().End();
  json.Key("b").BeginArray(JsonWriter::Layout::kLinePerItem).End();
  EXPECT_EQ(json.End().Finish(), "{\n  \"a\": [-1, true, null, {}],\n  \"b\": []\n}\n");
}

TEST(JsonWriter, GivesValidUtf8WithNoControls) {
  const std::pair<const char*, const char*> cases[] = {
      {"a\"b\\c\n", R"("a\"b\\c\n")"},
      {"\x1B[0m\x7F\xC2\x9B", R"("\u001b[0m\u007f\u009b")"},
      {"é層😀", R"("é層😀")"},
      {"\xFF\xE5\xB1", R"("���")"},       // A stray byte, then an unfinished character.
      {"\xC0\xA2", R"("��")"},            // A quote, overlong.
      {"\xED\xA0\x80", R"("���")"},       // A surrogate.
      {"\xF4\x90\x80\x80", R"("����")"},  // Past the last code point.
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(JsonWriter().String(text).Finish(), expected + std::string("\n"));
  }
}

}  // namespace
}  // namespace shapewright
