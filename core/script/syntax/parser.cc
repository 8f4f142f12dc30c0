#include "core/script/syntax/parser.h"

#include <algorithm>
#include <utility>

#include "core/graph/diagnostic.h"

namespace shapewright::script {
namespace {

constexpr int kMaxNesting = 100;
constexpr size_t kMaxSourceBytes = size_t{1} << 25;

}  // namespace

Parser::Nesting::Nesting(Parser& parser) : parser_(parser) {
  if (++parser.depth_ > kMaxNesting) {
    throw Error("limit-exceeded",
                Fill("blocks and brackets may nest at most {} deep", {std::to_string(kMaxNesting)}),
                {parser.program_.source, parser.Peek().span});
  }
}

Parser::Parser(Program& program, Heap& heap)
    : program_(program), heap_(heap), text_(program.source->text()) {
  if (text_.size() > kMaxSourceBytes) {
    throw Error("limit-exceeded",
                Fill("{} is over the {} MiB that a script may have",
                     {program.source->name(), std::to_string(kMaxSourceBytes >> 20)}));
  }
}

void Parser::ParseModule() {
  if (HasPrompts(text_)) text_ = session_text_ = BlankOutPrompts(std::string(text_));
  tokens_ = Tokenize(program_.source, text_, {0, static_cast<uint32_t>(text_.size())}, false);
  program_.body = Make(Form::kBlock, 0);
  while (!At(TokenKind::kEnd)) Statement(*program_.body);
}

void Parser::ParseExpression() {
  program_.body = EnclosedExpression({0, static_cast<uint32_t>(text_.size())});
}

Syntax* Parser::EnclosedExpression(Span range) {
  std::vector<Token> outer = std::exchange(tokens_, Tokenize(program_.source, text_, range, true));
  const size_t outer_next = std::exchange(next_, 0);
  const uint32_t outer_end = end_of_last_;
  Syntax* const expression = Expressions();
  if (!At(TokenKind::kEnd)) FailExpecting("the end of the expression");
  tokens_ = std::move(outer);
  next_ = outer_next;
  end_of_last_ = outer_end;
  return expression;
}

const Token& Parser::Peek(size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::Take() {
  const Token& token = Peek();
  ++next_;
  if (!token.text.empty()) end_of_last_ = token.span.end;
  return token;
}

bool Parser::Accept(TokenKind kind) {
  if (!At(kind)) return false;
  Take();
  return true;
}

bool Parser::Accept(std::string_view text) { return At(text) && Accept(Peek().kind); }

void Parser::Expect(std::string_view text) {
  if (!Accept(text)) FailExpecting(Fill("`{}`", {text}));
}

Value Parser::ExpectName() {
  if (!At(TokenKind::kName)) FailExpecting("a name");
  return Intern(Take().text);
}

void Parser::Fail(Span span, const char* pattern, Blanks blanks) const {
  throw Error("syntax-error", Fill(pattern, blanks), {program_.source, span});
}

void Parser::FailExpecting(std::string_view what) const {
  const Token& token = Peek();
  if (At("yield") || At("async") || At("await")) {
    FailUnsupported(token.span, Fill("`{}`", {token.text}));
  }
  if (At(TokenKind::kIndent)) Fail(token.span, "unexpected indent");
  const std::string found = At(TokenKind::kString)    ? "a string"
                            : At(TokenKind::kNewline) ? "the end of the line"
                            : token.text.empty()      ? "nothing more"
                                                      : Fill("`{}`", {token.text});
  Fail(token.span, "expected {}, but found {}", {what, found});
}

void Parser::FailUnsupported(Span span, std::string_view construct) const {
  throw Error("unsupported", UnsupportedMessage(construct), {program_.source, span});
}

Syntax* Parser::Make(Form form, uint32_t begin, std::initializer_list<Syntax*> parts) {
  heap_.Keep(sizeof(Syntax));
  Syntax& node = program_.nodes.emplace_back();
  node.form = form;
  node.span = node.mark = {begin, std::max(begin, end_of_last_)};
  node.parts = parts;
  node.program = &program_;
  return &node;
}

Syntax* Parser::MakeConstant(Value value, uint32_t begin) {
  Syntax* const node = Make(Form::kConstant, begin);
  node->constant = std::move(value);
  return node;
}

Syntax* Parser::MakeName(Value name, uint32_t begin) {
  Syntax* const node = MakeConstant(std::move(name), begin);
  node->form = Form::kName;
  return node;
}

Syntax* Parser::Close(Syntax* node) const {
  node->span.end = end_of_last_;
  return node;
}

Code* Parser::MakeCode(Value name) {
  Code& code = program_.codes.emplace_back();
  code.name = std::move(name);
  return &code;
}

Value Parser::Intern(std::string_view name) {
  if (const auto known = names_.find(name); known != names_.end()) return known->second;
  Value text = heap_.NewText(name);
  names_.emplace(text.text(), text);
  return text;
}

Syntax* Parser::AsTarget(Syntax* node) {
  switch (node->form) {
    case Form::kName:
    case Form::kAttribute:
    case Form::kSubscript:
      node->is_target = true;
      return node;
    case Form::kTuple:
    case Form::kList: {
      int stars = 0;
      for (Syntax* const item : node->parts) {
        const bool is_star = item->form == Form::kStar;
        if (is_star && ++stars > 1) Fail(item->span, "only one target may be starred");
        AsTarget(is_star ? item->parts[0] : item);
      }
      return node;
    }
    default:
      Fail(node->span, "cannot assign to this expression");
  }
}

}  // namespace shapewright::script
