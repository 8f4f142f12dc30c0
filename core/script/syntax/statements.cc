#include <algorithm>
#include <utility>

#include "core/script/syntax/parser.h"

namespace shapewright::script {

bool Parser::AtStatementEnd() const { return At(TokenKind::kNewline) || At(";"); }

void Parser::Statement(Syntax& block) {
  if (Syntax* const compound = CompoundStatement()) return block.parts.push_back(compound);
  const Token first = Peek();
  do {
    block.parts.push_back(SimpleStatement());
  } while (Accept(";") && !At(TokenKind::kNewline));
  if (Accept(TokenKind::kNewline)) return;
  if (first.text == "match") FailUnsupported(first.span, "`match`");
  FailExpecting("the end of the line");
}

Syntax* Parser::CompoundStatement() {
  const uint32_t begin = Here();
  if (At("def") || At("class") || At("@")) return Definition();
  if (!At(TokenKind::kKeyword)) return nullptr;
  if (Accept("if")) return If();
  if (Accept("try")) return Try();
  if (Accept("with")) return With();
  Syntax* loop = nullptr;
  if (Accept("while")) {
    loop = Make(Form::kWhile, begin, {Item()});
  } else if (Accept("for")) {
    Syntax* const target = Targets();
    Expect("in");
    loop = Make(Form::kFor, begin, {target, Expressions()});
  } else {
    return nullptr;
  }
  loop->parts.push_back(LoopBlock());
  loop->parts.push_back(ElseBlock());
  return loop;
}

Syntax* Parser::Block() {
  const Nesting nesting(*this);
  Expect(":");
  Syntax* const block = Make(Form::kBlock, Here());
  if (!Accept(TokenKind::kNewline)) {
    Statement(*block);
    return block;
  }
  if (!Accept(TokenKind::kIndent)) FailExpecting("an indented block");
  while (!Accept(TokenKind::kDedent)) Statement(*block);
  return block;
}

Syntax* Parser::LoopBlock() {
  const bool was_in_loop = std::exchange(context_.is_in_loop, true);
  Syntax* const block = Block();
  context_.is_in_loop = was_in_loop;
  return block;
}

Syntax* Parser::ElseBlock() { return Accept("else") ? Block() : nullptr; }

Syntax* Parser::If() {
  Syntax* const node = Make(Form::kIf, Here());
  do {
    node->parts.push_back(Item());
    node->parts.push_back(Block());
  } while (Accept("elif"));
  if (Syntax* const otherwise = ElseBlock()) node->parts.push_back(otherwise);
  return node;
}

Syntax* Parser::Try() {
  const bool was_in_try = std::exchange(context_.is_in_try, true);
  Syntax* const node = Make(Form::kTry, Here(), {nullptr, nullptr, nullptr});
  node->parts[0] = Block();
  context_.is_in_try = was_in_try;
  if (!At("except") && !At("finally")) FailExpecting("`except` or `finally`");
  while (Accept("except")) {
    const uint32_t begin = Here();
    Syntax* const type = At(":") ? nullptr : Expression();
    Syntax* const name = Accept("as") ? AsTarget(MakeName(ExpectName(), begin)) : nullptr;
    node->parts.push_back(Make(Form::kHandler, begin, {type, name, Block()}));
  }
  node->parts[1] = ElseBlock();
  if (Accept("finally")) node->parts[2] = Block();
  return node;
}

// `with a, b:` is one `with` inside another.
Syntax* Parser::With() {
  const Nesting nesting(*this);
  const uint32_t begin = Here();
  Syntax* const manager = Expression();
  Syntax* const target = Accept("as") ? AsTarget(Postfix()) : nullptr;
  Syntax* const node = Make(Form::kWith, begin, {manager, target});
  node->parts.push_back(Accept(",") ? With() : Block());
  return node;
}

Syntax* Parser::Definition() {
  std::vector<Syntax*> decorators;
  while (Accept("@")) {
    decorators.push_back(Expression());
    if (!Accept(TokenKind::kNewline)) FailExpecting("the end of the line");
  }
  const bool is_class = Accept("class");
  if (!is_class) Expect("def");
  const uint32_t begin = Here();
  const Value name = ExpectName();
  Syntax* const target = AsTarget(MakeName(name, begin));
  Syntax* value = is_class ? Class(name, begin) : Function(name, begin);
  for (; !decorators.empty(); decorators.pop_back()) {
    value = Make(Form::kCall, begin, {decorators.back(), value});
    value->span = value->mark = decorators.back()->span;
  }
  return Make(Form::kAssign, begin, {value, target});
}

Syntax* Parser::Function(Value name, uint32_t begin) {
  Syntax* const function = Make(Form::kFunction, begin);
  function->code = MakeCode(std::move(name));
  Expect("(");
  Parameters(*function, ")");
  Expect(")");
  if (Accept("->")) Expression();
  const Context outer = std::exchange(context_, {.code = function->code});
  function->code->body = Block();
  context_ = outer;
  return function;
}

void Parser::Parameters(Syntax& function, std::string_view closer) {
  std::vector<Parameter>& parameters = function.code->parameters;
  Passing plain = Passing::kEither;
  for (bool more = true; more && !At(closer); more = Accept(",")) {
    if (plain == Passing::kEither && Accept("/")) {
      for (Parameter& parameter : parameters) parameter.passing = Passing::kPositionOnly;
      continue;
    }
    Passing passing = plain;
    if (Accept("**")) {
      passing = Passing::kKeywords;
    } else if (plain == Passing::kEither && Accept("*")) {
      plain = Passing::kKeywordOnly;
      if (At(",")) continue;
      passing = Passing::kRest;
    }
    const Span span = Peek().span;
    if (!parameters.empty() && parameters.back().passing == Passing::kKeywords) {
      Fail(span, "no parameter may follow `**{}`", {parameters.back().name.text()});
    }
    parameters.push_back({ExpectName(), passing});
    if (closer == ")" && Accept(":")) Expression();
    Syntax* const fallback = passing == plain && Accept("=") ? Expression() : nullptr;
    if (passing == Passing::kEither) {
      if (fallback == nullptr && !function.parts.empty() && function.parts.back() != nullptr) {
        Fail(span, "a parameter without a default follows one with a default");
      }
      function.code->positional_names.emplace_back(parameters.back().name.text());
    }
    function.parts.push_back(fallback);
  }
}

Syntax* Parser::Class(Value name, uint32_t begin) {
  Syntax* const node = Make(Form::kClass, begin);
  node->code = MakeCode(std::move(name));
  node->code->is_class = true;
  if (Accept("(")) {
    for (bool more = true; more && !At(")"); more = Accept(",")) {
      if (Peek(1).text == "=") FailUnsupported(Peek().span, "metaclasses");
      node->parts.push_back(Expression());
    }
    Expect(")");
  }
  node->code->variables.push_back(Intern("__class__"));
  const Context outer = std::exchange(context_, {.code = node->code});
  node->code->body = Block();
  context_ = outer;
  return node;
}

Syntax* Parser::SimpleStatement() {
  const Span span = Peek().span;
  const uint32_t begin = span.begin;
  if (!At(TokenKind::kKeyword)) return AssignmentOrExpression();
  if (Accept("pass")) return Make(Form::kBlock, begin);
  if (At("break") || At("continue")) {
    if (!context_.is_in_loop) Fail(span, "`{}` is outside a loop", {Peek().text});
    return Make(Take().text == "break" ? Form::kBreak : Form::kContinue, begin);
  }
  if (Accept("return")) {
    if (context_.code == nullptr || context_.code->is_class) {
      Fail(span, "`return` is outside a function");
    }
    return Make(Form::kReturn, begin, {AtStatementEnd() ? nullptr : Expressions()});
  }
  if (Accept("raise")) {
    Syntax* const exception = AtStatementEnd() ? nullptr : Expression();
    if (Accept("from")) Expression();
    return Make(Form::kRaise, begin, {exception});
  }
  if (Accept("assert")) {
    return Make(Form::kAssert, begin, {Expression(), Accept(",") ? Expression() : nullptr});
  }
  if (Accept("del")) return Make(Form::kDelete, begin, {Targets()});
  if (Accept("import")) return Import();
  if (Accept("from")) return ImportFrom();
  if (!At("global") && !At("nonlocal")) return AssignmentOrExpression();
  Syntax* const node = Make(Take().text == "global" ? Form::kGlobal : Form::kNonlocal, begin);
  do {
    const uint32_t name_begin = Here();
    node->parts.push_back(MakeName(ExpectName(), name_begin));
  } while (Accept(","));
  return node;
}

Syntax* Parser::AssignmentOrExpression() {
  const uint32_t begin = Here();
  if (At("print") && (Peek(1).kind != TokenKind::kOperator || Peek(1).text == "["))
    return PrintStatement();
  Syntax* value = Expressions();
  if (Accept(":")) {
    AsTarget(value);
    Expression();  // Type hints are never evaluated.
    if (context_.code != nullptr && value->form == Form::kName) {
      context_.code->annotated.push_back(value->constant);
    }
    if (!At("=")) return Make(Form::kBlock, begin);
  }
  if (At("=")) {
    Syntax* const node = Make(Form::kAssign, begin, {nullptr});
    for (; Accept("="); value = Expressions()) node->parts.push_back(AsTarget(value));
    node->parts[0] = value;
    return Close(node);
  }
  if (const Token token = Peek(); At(TokenKind::kOperator) && token.text.ends_with('=')) {
    const std::optional<Op> op = BinaryOpWritten(token.text.substr(0, token.text.size() - 1));
    if (!op || !AsTarget(value)->is_target) FailExpecting("`=`");
    Take();
    Syntax* const node = Make(Form::kAugmented, begin, {value, Expressions()});
    node->op = *op;
    node->mark = token.span;
    return node;
  }
  const bool echoes = !session_text_.empty() && context_.code == nullptr;
  return echoes ? Make(Form::kEcho, begin, {value}) : value;
}

// Python 2's, which MXNet's older tutorials use.
Syntax* Parser::PrintStatement() {
  const uint32_t begin = Here();
  Syntax* const call = Make(Form::kCall, begin, {MakeName(ExpectName(), begin)});
  while (!AtStatementEnd()) {
    call->parts.push_back(Expression());
    if (!Accept(",")) break;
    if (AtStatementEnd()) {
      call->parts.push_back(Make(Form::kKeyword, begin, {MakeConstant(Intern(" "), begin)}));
      call->parts.back()->constant = Intern("end");
    }
  }
  return Close(call);
}

std::string Parser::DottedName() {
  std::string path = ExpectName().text();
  while (Accept(".")) path.append(".").append(ExpectName().text());
  return path;
}

Syntax* Parser::MakeImport(std::string_view path, uint32_t begin) {
  Syntax* const node = Make(context_.is_in_try ? Form::kRequiredImport : Form::kImport, begin);
  node->constant = Intern(path);
  return node;
}

Syntax* Parser::Import() {
  Syntax* const block = Make(Form::kBlock, Here());
  do {
    const uint32_t begin = Here();
    std::string path = DottedName();
    const bool is_renamed = Accept("as");
    if (!is_renamed) path.resize(std::min(path.find('.'), path.size()));
    Syntax* const target = AsTarget(MakeName(is_renamed ? ExpectName() : Intern(path), begin));
    block->parts.push_back(Make(Form::kAssign, begin, {MakeImport(path, begin), target}));
  } while (Accept(","));
  return block;
}

Syntax* Parser::ImportFrom() {
  Syntax* const block = Make(Form::kBlock, Here());
  std::string package;
  while (At(".") || At("...")) package += Take().text;
  if (package.empty() || !At("import")) package += DottedName();
  Expect("import");
  if (Accept("*")) {
    return Make(Form::kImportAll, block->span.begin, {MakeImport(package, block->span.begin)});
  }
  if (!package.ends_with('.')) package += '.';
  const bool is_enclosed = Accept("(");
  do {
    const uint32_t begin = Here();
    const Value member = ExpectName();
    Syntax* const target = AsTarget(MakeName(Accept("as") ? ExpectName() : member, begin));
    if (package == "__future__.") continue;
    block->parts.push_back(
        Make(Form::kAssign, begin, {MakeImport(package + member.text(), begin), target}));
  } while (Accept(",") && !At(")"));
  if (is_enclosed) Expect(")");
  return block;
}

}  // namespace shapewright::script
