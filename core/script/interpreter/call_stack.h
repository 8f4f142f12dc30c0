#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/graph/diagnostic.h"
#include "core/graph/source.h"
#include "core/script/interpreter/objects.h"
#include "core/script/syntax/tree.h"

namespace shapewright::script {

// What a callee calls its positional arguments. `names` must outlive the script.
struct Positions {
  std::span<const std::string_view> names{};
  bool are_numbered = false;  // `arg0`, `arg1`...
};

// Where the user's script is, and how it got there. Library code is never a place: what it does is
// put down to the user's call. Nothing here unwinds, so a handler still sees where an error arose.
class CallStack {
 public:
  struct Mark {
    size_t depth;
    const Syntax* place;
  };

  explicit CallStack(Heap& heap) : heap_(heap) {}

  void MoveTo(const Syntax& node) {
    if (!node.program->is_library) place_ = &node;
  }
  Location location() const { return place_ != nullptr ? place_->location() : Location(); }
  Mark mark() const { return {calls_.size(), place_}; }
  void Push(const Syntax& function, const Arguments& arguments);
  void ReturnTo(Mark mark);

  // The calls that led here, innermost first.
  std::vector<Cause> Trace() const;
  // The interned site of the call or operator that is being run. Sites are made only on demand,
  // since most calls lead to no node.
  std::shared_ptr<const CallSite> SiteOf(const Arguments& arguments, Positions positions);

 private:
  struct Record {
    const Syntax* place;
    Positions positions;
    uint32_t prepended;
    bool is_written;  // The place is a call of this very callee.
    bool is_library = false;
    bool is_hidden = false;  // Library code made the call.
    std::shared_ptr<const CallSite> site{};
  };
  using Key = std::tuple<const Syntax*, const void*, uint32_t, const CallSite*>;

  Record Describe(const Arguments& arguments, Positions positions) const;
  std::shared_ptr<const CallSite> Intern(const Record& record,
                                         const std::shared_ptr<const CallSite>& caller);

  Heap& heap_;
  const Syntax* place_ = nullptr;
  std::vector<Record> calls_;
  size_t sited_ = 0;  // How many of the calls have their site.
  std::map<Key, std::shared_ptr<const CallSite>> sites_;
};

}  // namespace shapewright::script
