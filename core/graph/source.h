#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace shapewright {

// Byte offsets into a Source, [begin, end).
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
  friend bool operator==(Span, Span) = default;
};

// Both count from 1, and the column counts code points.
struct Position {
  int line = 1;
  int column = 1;
};

// The UTF-8 text that a graph was built from, exactly as the user saved it.
class Source {
 public:
  Source(std::string name, std::string text);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  std::string_view TextOf(Span span) const;
  Position PositionOf(uint32_t offset) const;
  // Without its line ending.
  Span LineSpan(int line) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<uint32_t> line_starts_;
};

struct Location {
  std::shared_ptr<const Source> source;  // Null where there is no text to point at.
  Span span;
};

// "net.py:3:7", or "" without a source.
std::string ToString(const Location& location);

// One argument as written in a call.
struct ArgumentSite {
  std::string parameter;  // The parameter that it binds, also when it is passed by position.
  Span value;
  // Where the value is a bare parameter of the enclosing function that is never reassigned: that
  // parameter's name. A fix follows this outwards, to edit the call at fault and not the helper.
  std::string forwards;
};

// A call in a script, and through `caller` the calls that led to it. Nodes share these.
struct CallSite {
  Location location;               // The whole call, or the whole of `a + b`.
  Span callee;                     // `elemwise_add` in `mx.sym.elemwise_add(a, b)`, or the `+`.
  bool is_operator = false;        // It is `a + b`, and so has no parentheses.
  bool forwards_keywords = false;  // It passes on the enclosing function's own `**kwargs`.
  std::vector<ArgumentSite> arguments;
  std::shared_ptr<const CallSite> caller;
};

// The places of the calls that led to `site`, innermost first.
std::vector<Location> CallersOf(const CallSite* site);

}  // namespace shapewright
