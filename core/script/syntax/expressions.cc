#include <algorithm>
#include <utility>

#include "core/script/syntax/parser.h"

namespace shapewright::script {

bool Parser::AtExpression() const {
  switch (Peek().kind) {
    case TokenKind::kName:
    case TokenKind::kNumber:
    case TokenKind::kString:
      return true;
    case TokenKind::kKeyword:
      return At("not") || At("lambda") || At("None") || At("True") || At("False");
    case TokenKind::kOperator:
      return At("(") || At("[") || At("{") || At("-") || At("+") || At("~") || At("*") || At("...");
    default:
      return false;
  }
}

Syntax* Parser::Expressions() {
  const uint32_t begin = Here();
  Syntax* const first = Item();
  if (!At(",")) return first;
  Syntax* const tuple = Make(Form::kTuple, begin, {first});
  while (Accept(",") && AtExpression()) tuple->parts.push_back(Item());
  return Close(tuple);
}

// These stop short of the `in` that an expression would take.
Syntax* Parser::Targets() {
  Syntax* const tuple = Make(Form::kTuple, Here());
  do {
    const uint32_t begin = Here();
    tuple->parts.push_back(Accept("*") ? Make(Form::kStar, begin, {Postfix()}) : Postfix());
    if (tuple->parts.size() == 1 && !At(",")) return AsTarget(tuple->parts[0]);
  } while (Accept(",") && AtExpression());
  return AsTarget(Close(tuple));
}

Syntax* Parser::Item() {
  const uint32_t begin = Here();
  if (Accept("*")) return Make(Form::kStar, begin, {Expression()});
  if (Peek(1).text != ":=") return Expression();
  Syntax* const target = AsTarget(MakeName(ExpectName(), begin));
  Take();
  return Make(Form::kWalrus, begin, {target, Expression()});
}

Syntax* Parser::Expression() {
  const Nesting nesting(*this);
  if (At("lambda")) return Lambda();
  const uint32_t begin = Here();
  Syntax* const value = Disjunction();
  if (!Accept("if")) return value;
  Syntax* const condition = Disjunction();
  Expect("else");
  return Make(Form::kConditional, begin, {condition, value, Expression()});
}

Syntax* Parser::Lambda() {
  Syntax* const function = Make(Form::kFunction, Take().span.begin);
  function->code = MakeCode(Intern("<lambda>"));
  Parameters(*function, ":");
  Expect(":");
  function->code->body = Make(Form::kReturn, function->span.begin, {Expression()});
  return Close(function);
}

Syntax* Parser::Disjunction() {
  const uint32_t begin = Here();
  Syntax* value = Conjunction();
  while (Accept("or")) value = Make(Form::kOr, begin, {value, Conjunction()});
  return value;
}

Syntax* Parser::Conjunction() {
  const uint32_t begin = Here();
  Syntax* value = Negation();
  while (Accept("and")) value = Make(Form::kAnd, begin, {value, Negation()});
  return value;
}

Syntax* Parser::Negation() {
  const uint32_t begin = Here();
  if (!Accept("not")) return Comparison();
  const Nesting nesting(*this);
  Syntax* const node = Make(Form::kUnary, begin, {Negation()});
  node->op = Op::kNot;
  return node;
}

Syntax* Parser::Comparison() {
  const uint32_t begin = Here();
  Syntax* value = Binary(kComparisonPrecedence + 1);
  for (int links = 0;; ++links) {
    std::optional<Op> op = At("not") ? Op::kNotIn : BinaryOpWritten(Peek().text);
    if (!op) return value;
    const Span mark = Take().span;
    if (op == Op::kNotIn) Expect("in");
    if (op == Op::kIs && Accept("not")) op = Op::kIsNot;
    Syntax* const link = Make(Form::kBinary, begin,
                              {links == 0 ? value : nullptr, Binary(kComparisonPrecedence + 1)});
    link->op = *op;
    link->mark = mark;
    if (links == 1) value = Make(Form::kChain, begin, {value});
    if (links == 0) {
      value = link;
    } else {
      Close(value)->parts.push_back(link);
    }
  }
}

Syntax* Parser::Binary(int precedence) {
  const uint32_t begin = Here();
  Syntax* value = Unary();
  while (At(TokenKind::kOperator)) {
    const std::optional<Op> op = BinaryOpWritten(Peek().text);
    if (!op || InfoOf(*op).precedence < precedence) break;
    const Span mark = Take().span;
    const Nesting nesting(*this);
    // Only `**` groups to the right.
    const int tighter = InfoOf(*op).precedence + (op == Op::kPower ? 0 : 1);
    value = Make(Form::kBinary, begin, {value, Binary(tighter)});
    value->op = *op;
    value->mark = mark;
  }
  return value;
}

Syntax* Parser::Unary() {
  if (!At("-") && !At("+") && !At("~")) return Postfix();
  const Nesting nesting(*this);
  const Token sign = Take();
  Syntax* const node = Make(Form::kUnary, sign.span.begin, {Binary(InfoOf(Op::kPower).precedence)});
  node->op = sign.text == "-" ? Op::kNegate : sign.text == "+" ? Op::kPlus : Op::kInvert;
  node->mark = sign.span;
  return node;
}

Syntax* Parser::Postfix() {
  const uint32_t begin = Here();
  Syntax* value = Atom();
  while (true) {
    if (Accept(".")) {
      const Span mark = Peek().span;
      Value name = ExpectName();
      value = Make(Form::kAttribute, begin, {value});
      value->constant = std::move(name);
      value->mark = mark;
    } else if (Accept("(")) {
      value = Call(value, begin);
    } else if (Accept("[")) {
      value = Make(Form::kSubscript, begin, {value, Index()});
      Expect("]");
      Close(value);
    } else {
      return value;
    }
  }
}

Syntax* Parser::Call(Syntax* callee, uint32_t begin) {
  Syntax* const call = Make(Form::kCall, begin, {callee});
  call->mark = callee->form == Form::kAttribute ? callee->mark : callee->span;
  bool has_keywords = false;
  for (bool more = true; more && !At(")"); more = Accept(",")) {
    Syntax* const argument = Argument();
    const bool is_keyword = argument->form == Form::kKeyword || argument->form == Form::kDoubleStar;
    if (has_keywords && !is_keyword && argument->form != Form::kStar) {
      Fail(argument->span, "a positional argument follows a keyword argument");
    }
    has_keywords = has_keywords || is_keyword;
    call->parts.push_back(argument);
  }
  if (!Accept(")")) FailExpecting("`,` or `)`");
  // `super()` is short for `super(__class__, self)`.
  if (callee->form == Form::kName && callee->name() == "super" && call->parts.size() == 1 &&
      context_.code != nullptr && !context_.code->parameters.empty()) {
    call->parts.push_back(MakeName(Intern("__class__"), begin));
    call->parts.push_back(MakeName(context_.code->parameters[0].name, begin));
  }
  return Close(call);
}

Syntax* Parser::Argument() {
  const uint32_t begin = Here();
  if (Accept("**")) return Make(Form::kDoubleStar, begin, {Expression()});
  if (Peek(1).text == "=") {
    Value name = ExpectName();
    Take();
    Syntax* const keyword = Make(Form::kKeyword, begin, {Expression()});
    keyword->constant = std::move(name);
    return keyword;
  }
  Syntax* const value = Item();
  return At("for") ? Comprehension(Form::kGenerator, value, begin) : value;
}

Syntax* Parser::Index() {
  const uint32_t begin = Here();
  Syntax* const first = IndexItem();
  if (!At(",")) return first;
  Syntax* const tuple = Make(Form::kTuple, begin, {first});
  while (Accept(",") && !At("]")) tuple->parts.push_back(IndexItem());
  return Close(tuple);
}

Syntax* Parser::IndexItem() {
  const uint32_t begin = Here();
  Syntax* const start = At(":") ? nullptr : Item();
  if (!Accept(":")) return start;
  Syntax* const stop = AtExpression() ? Expression() : nullptr;
  Syntax* const step = Accept(":") && AtExpression() ? Expression() : nullptr;
  return Make(Form::kSlice, begin, {start, stop, step});
}

Syntax* Parser::Atom() {
  const uint32_t begin = Here();
  if (At(TokenKind::kName)) return MakeName(ExpectName(), begin);
  if (At(TokenKind::kNumber)) return Number();
  if (At(TokenKind::kString)) return Strings();
  if (At("(")) return Display(Form::kTuple, Form::kGenerator, ")");
  if (At("[")) return Display(Form::kList, Form::kListComprehension, "]");
  if (At("{")) return Display(Form::kDict, Form::kDictComprehension, "}");
  if (Accept("None")) return MakeConstant(Value::None(), begin);
  if (Accept("True")) return MakeConstant(Value::Bool(true), begin);
  if (Accept("False")) return MakeConstant(Value::Bool(false), begin);
  if (Accept("...")) return MakeName(Intern("Ellipsis"), begin);
  FailExpecting("an expression");
}

Syntax* Parser::Display(Form form, Form comprehension, std::string_view closer) {
  const uint32_t begin = Take().span.begin;
  Syntax* node = Make(form, begin);
  for (bool more = true; more && !At(closer); more = Accept(",")) {
    Syntax* const item = form == Form::kDict ? DictItem() : Item();
    const bool is_entry = item->form == Form::kPair || item->form == Form::kDoubleStar;
    if (node->parts.empty()) {
      if (form == Form::kDict && !is_entry) {
        node->form = Form::kSet;
        comprehension = Form::kSetComprehension;
      }
      if (form == Form::kTuple && Accept(")")) return item;
      if (At("for")) {
        node = Comprehension(comprehension, item, begin);
        break;
      }
    }
    if (is_entry != (node->form == Form::kDict)) Fail(item->span, "this mixes a set and a dict");
    node->parts.push_back(item);
  }
  if (!Accept(closer)) FailExpecting(Fill("`,` or `{}`", {closer}));
  return Close(node);
}

Syntax* Parser::DictItem() {
  const uint32_t begin = Here();
  if (Accept("**")) return Make(Form::kDoubleStar, begin, {Expression()});
  Syntax* const key = Item();
  return Accept(":") ? Make(Form::kPair, begin, {key, Expression()}) : key;
}

Syntax* Parser::Comprehension(Form form, Syntax* element, uint32_t begin) {
  const Nesting nesting(*this);
  if (element->form == Form::kStar || element->form == Form::kDoubleStar) {
    Fail(element->span, "a comprehension cannot unpack its element");
  }
  Syntax* const node = Make(form, begin);
  node->code = MakeCode(Intern("<comprehension>"));
  Syntax* const body = node->code->body = Make(Form::kBlock, begin, {element});
  while (At("for")) {
    const uint32_t clause_begin = Take().span.begin;
    Syntax* const target = Targets();
    Expect("in");
    Syntax* const clause = Make(Form::kClause, clause_begin, {target, Disjunction()});
    if (node->parts.empty()) node->parts.push_back(std::exchange(clause->parts[1], nullptr));
    while (Accept("if")) clause->parts.push_back(Disjunction());
    body->parts.push_back(clause);
  }
  return Close(node);
}

}  // namespace shapewright::script
