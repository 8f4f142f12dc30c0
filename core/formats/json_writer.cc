#include "core/formats/json_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/formats/utf8.h"

namespace shapewright {
namespace {

bool IsPlain(char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; }

void AppendEscaped(std::string& out, std::string_view text) {
  while (true) {
    const auto plain = static_cast<size_t>(std::ranges::find_if_not(text, IsPlain) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    const std::string_view before = text;
    const char32_t code = TakeCodePoint(text);
    if (code == '"' || code == '\\') {
      out += {'\\', before.front()};
    } else if (code == '\n') {
      out += "\\n";
    } else if (code == kInvalidUtf8) {
      out += "\xEF\xBF\xBD";
    } else if (code < 0xA0) {  // A control character, which a terminal would obey.
      out += fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
    } else {
      out += before.substr(0, before.size() - text.size());
    }
  }
}

}  // namespace

JsonWriter& JsonWriter::Begin(char opener, char closer, Layout layout) {
  StartItem();
  text_ += opener;
  open_.push_back({closer, layout});
  return *this;
}

JsonWriter& JsonWriter::End() {
  const Container container = open_.back();
  open_.pop_back();
  if (container.layout == Layout::kLinePerItem && !container.empty) StartLine();
  text_ += container.closer;
  return *this;
}

JsonWriter& JsonWriter::Key(std::string_view key) {
  String(key);
  text_ += ": ";
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::String(std::string_view text) {
  StartItem();
  text_ += '"';
  AppendEscaped(text_, text);
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::Integer(int64_t number) { return Raw(fmt::format_int(number).c_str()); }

JsonWriter& JsonWriter::Raw(std::string_view json) {
  StartItem();
  text_ += json;
  return *this;
}

std::string JsonWriter::Finish() { return std::move(text_ += '\n'); }

void JsonWriter::StartItem() {
  if (std::exchange(after_key_, false) || open_.empty()) return;
  const bool first = std::exchange(open_.back().empty, false);
  if (!first) text_ += ',';
  if (open_.back().layout == Layout::kLinePerItem) {
    StartLine();
  } else if (!first) {
    text_ += ' ';
  }
}

void JsonWriter::StartLine() { text_.append(1, '\n').append(2 * open_.size(), ' '); }

}  // namespace shapewright
