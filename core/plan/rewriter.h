#pragma once

#include <vector>

#include "core/primitives/builder.h"
#include "core/primitives/program.h"

namespace shapewright {

// Builds a new program from an old one. A pass visits the old instructions in order, and keeps,
// replaces or skips each.
class Rewriter {
 public:
  explicit Rewriter(const Program& old);

  // What stands for an old instruction that was kept or replaced.
  Value operator[](InstructionId id) const { return values_[id]; }
  Values InputsOf(InstructionId id) const;
  // What is built from here on does the work of this old instruction's node.
  Builder& BuilderFor(InstructionId id);

  void Keep(InstructionId id);
  void Replace(InstructionId id, Value value) { values_[id] = value; }
  Program Finish();

 private:
  const Program& old_;
  Program new_;
  Builder builder_{new_};
  std::vector<Value> values_;
};

}  // namespace shapewright
