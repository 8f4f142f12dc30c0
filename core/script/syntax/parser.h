#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/script/syntax/lexer.h"
#include "core/script/syntax/tree.h"
#include "core/script/values/failure.h"

namespace shapewright::script {

// Recursive descent over a program's source, which fills in its tree. Throws Error.
class Parser {
 public:
  Parser(Program& program, Heap& heap);

  void ParseModule();
  void ParseExpression();

 private:
  // Counts one level of recursion.
  class Nesting {
   public:
    explicit Nesting(Parser& parser);
    ~Nesting() { --parser_.depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    Parser& parser_;
  };

  // Where in the code the parser is.
  struct Context {
    Code* code = nullptr;
    bool is_in_loop = false;
    bool is_in_try = false;
  };

  // parser.cc: tokens and nodes.
  const Token& Peek(size_t ahead = 0) const;
  uint32_t Here() const { return Peek().span.begin; }
  bool At(TokenKind kind) const { return Peek().kind == kind; }
  bool At(std::string_view text) const { return Peek().text == text; }
  bool Accept(TokenKind kind);
  bool Accept(std::string_view text);
  void Expect(std::string_view text);
  const Token& Take();
  Value ExpectName();
  [[noreturn]] void Fail(Span span, const char* pattern, Blanks blanks = {}) const;
  [[noreturn]] void FailExpecting(std::string_view what) const;
  [[noreturn]] void FailUnsupported(Span span, std::string_view construct) const;
  // From `begin` to the end of the last token taken.
  Syntax* Make(Form form, uint32_t begin, std::initializer_list<Syntax*> parts = {});
  Syntax* MakeConstant(Value value, uint32_t begin);
  Syntax* MakeName(Value name, uint32_t begin);
  Syntax* Close(Syntax* node) const;
  Code* MakeCode(Value name);
  Value Intern(std::string_view name);
  Syntax* AsTarget(Syntax* node);
  Syntax* EnclosedExpression(Span range);

  // statements.cc
  void Statement(Syntax& block);
  Syntax* CompoundStatement();
  Syntax* SimpleStatement();
  Syntax* AssignmentOrExpression();
  Syntax* Block();
  Syntax* LoopBlock();
  Syntax* ElseBlock();
  Syntax* If();
  Syntax* Try();
  Syntax* With();
  Syntax* Definition();
  Syntax* Function(Value name, uint32_t begin);
  Syntax* Class(Value name, uint32_t begin);
  void Parameters(Syntax& function, std::string_view closer);
  Syntax* Import();
  Syntax* ImportFrom();
  Syntax* MakeImport(std::string_view path, uint32_t begin);
  std::string DottedName();
  Syntax* PrintStatement();
  bool AtStatementEnd() const;

  // expressions.cc
  bool AtExpression() const;
  Syntax* Expressions();  // With commas, a tuple.
  Syntax* Targets();
  Syntax* Item();  // It may be starred or a walrus.
  Syntax* Expression();
  Syntax* Lambda();
  Syntax* Disjunction();
  Syntax* Conjunction();
  Syntax* Negation();
  Syntax* Comparison();
  Syntax* Binary(int precedence);
  Syntax* Unary();
  Syntax* Postfix();
  Syntax* Call(Syntax* callee, uint32_t begin);
  Syntax* Argument();
  Syntax* Index();
  Syntax* IndexItem();
  Syntax* Atom();
  Syntax* Display(Form form, Form comprehension, std::string_view closer);
  Syntax* DictItem();
  Syntax* Comprehension(Form form, Syntax* element, uint32_t begin);

  // literals.cc
  Syntax* Number();
  Syntax* Strings();
  void ReadText(Span range, bool is_raw, bool has_fields, Syntax& joined);
  uint32_t ReadEscape(Span range, std::string& text) const;
  uint32_t ReadField(Span range, bool is_raw, Syntax& joined);
  uint32_t FindFieldPartEnd(Span range, std::string_view stops) const;
  void AddText(std::string_view text, Syntax& joined);

  Program& program_;
  Heap& heap_;
  std::string session_text_;  // The source without its prompts, if it has any.
  std::string_view text_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  uint32_t end_of_last_ = 0;
  int depth_ = 0;
  Context context_;
  std::unordered_map<std::string_view, Value> names_;
};

}  // namespace shapewright::script
