#include "core/formats/symbol_edits.h"

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "core/infer/explain/remedies.h"

namespace shapewright {
namespace {

constexpr const char* kSpace = " \t\r\n";

struct Member {
  std::string_view key;  // As written, within its quotes.
  uint32_t begin;        // Of the key.
  Span value;
};

// Finds the parts of JSON that has been parsed already, and so is well formed.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  std::vector<Member> MembersOf(uint32_t object) const {
    std::vector<Member> members;
    for (uint32_t at = Skip(object + 1); text_[at] != '}';) {
      const uint32_t key_end = EndOfValue(at);
      const uint32_t value = Skip(Skip(key_end) + 1);
      members.push_back({text_.substr(at + 1, key_end - at - 2), at, {value, EndOfValue(value)}});
      at = Skip(members.back().value.end);
      if (text_[at] == ',') at = Skip(at + 1);
    }
    return members;
  }

  // An edit that adds `member` at the end of the object, laid out as the one before it is.
  TextEdit Append(uint32_t object, const std::string& member) const {
    const std::vector<Member> members = MembersOf(object);
    if (members.empty()) return {{object + 1, object + 1}, member};
    const Member& last = members.back();
    const size_t start = text_.find_last_not_of(kSpace, last.begin - 1) + 1;
    const std::string_view gap = text_.substr(start, last.begin - start);
    const size_t line_end = gap.find_first_of("\r\n");
    const std::string lead(line_end == std::string_view::npos ? " " : gap.substr(line_end));
    return {{last.value.end, last.value.end}, "," + lead + member};
  }

 private:
  uint32_t Skip(uint32_t at) const {
    return static_cast<uint32_t>(text_.find_first_not_of(kSpace, at));
  }

  uint32_t EndOfValue(uint32_t at) const {
    if (text_[at] != '"' && text_[at] != '{' && text_[at] != '[') {
      return static_cast<uint32_t>(text_.find_first_of(",} \t\r\n", at));
    }
    for (size_t depth = 0;;) {
      const char byte = text_[at++];
      if (byte == '"') {
        while (text_[at] != '"') at += text_[at] == '\\' ? 2 : 1;
        ++at;
      }
      if (byte == '{' || byte == '[') ++depth;
      if (byte == '}' || byte == ']') --depth;
      if (depth == 0) return at;
    }
  }

  std::string_view text_;
};

std::string Quoted(std::string_view text) { return '"' + std::string(text) + '"'; }

const Member* FindLast(const std::vector<Member>& members, std::string_view key) {
  const auto found = std::ranges::find(members.rbegin(), members.rend(), key, &Member::key);
  return found == members.rend() ? nullptr : &*found;
}

TextEdit SetOnNode(const Scanner& json, uint32_t node, const Attribute& attribute) {
  const std::vector<Member> members = json.MembersOf(node);
  const Member* home = nullptr;
  // In the order in which they win a clash. A new attribute joins the last, as old files have it.
  for (const std::string_view key : {"attrs", "attr", "param"}) {
    const Member* const container = FindLast(members, key);
    if (container == nullptr) continue;
    home = container;
    const std::vector<Member> attributes = json.MembersOf(container->value.begin);
    if (const Member* const old = FindLast(attributes, attribute.name)) {
      return {old->value, Quoted(attribute.value)};
    }
  }
  const std::string member = Quoted(attribute.name) + ": " + Quoted(attribute.value);
  return home != nullptr ? json.Append(home->value.begin, member)
                         : json.Append(node, "\"attrs\": {" + member + "}");
}

std::vector<TextEdit> EditsFor(const Fix& fix, const Scanner& json, const SymbolFile& symbol,
                               const Given& given) {
  const Node& node = symbol.graph.node(fix.node_id);
  const uint32_t offset = symbol.node_offsets[fix.node_id];
  std::string value = fix.value;
  std::erase(value, '\'');
  if (fix.attribute == Remedies::kOperator) {
    const std::vector<Member> members = json.MembersOf(offset);
    const Member* const op = FindLast(members, "op");
    if (op == nullptr) return {};  // Its key is spelled with escapes.
    return {{op->value, Quoted(value)}};
  }
  if (!node.is_variable()) return {SetOnNode(json, offset, {fix.attribute, value})};
  const auto is_this = [&](const auto& shape) { return shape.first == node.name; };
  if (!node.operation->declared_shape || std::ranges::any_of(given.shapes, is_this)) return {};
  std::vector<TextEdit> edits;
  for (const Attribute& each : ShapeAttributes(ParseShapeSpec(value), symbol.graph.shape_mode)) {
    edits.push_back(SetOnNode(json, offset, each));
  }
  if (edits.front().span.begin > edits.back().span.begin) std::swap(edits.front(), edits.back());
  return edits;
}

}  // namespace

void AddSymbolEdits(const File& file, const SymbolFile& symbol, const Given& given,
                    std::span<Diagnostic> errors) {
  std::shared_ptr<const Source> source;
  for (Diagnostic& error : errors) {
    for (Fix& fix : error.fixes) {
      fix.edits = EditsFor(fix, Scanner(file.bytes), symbol, given);
      if (fix.edits.empty()) continue;
      if (!source) source = std::make_shared<const Source>(file.name, std::string(file.bytes));
      fix.source = source;
    }
  }
}

}  // namespace shapewright
