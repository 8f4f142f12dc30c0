#include <algorithm>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "core/plan/analysis.h"
#include "core/plan/passes.h"

namespace shapewright {
namespace {

// A Map under construction.
class Formula {
 public:
  explicit Formula(const Program& program) : program_(program) {}

  // Adds the terms of a Map, and gives the position of its result. `term_for` does so for an input.
  uint8_t Append(const Instruction& instruction, auto term_for) {
    SmallVector<uint8_t, kMaxTerms> positions;
    for (MapTerm term : std::get<prim::Map>(instruction.primitive).terms) {
      if (term.kind == MapTerm::Kind::kInput) {
        positions.push_back(term_for(instruction.inputs[term.operands[0]]));
        continue;
      }
      if (term.kind == MapTerm::Kind::kApply) {
        for (int i = 0; i < ArityOf(term.op); ++i) term.operands[i] = positions[term.operands[i]];
      }
      positions.push_back(Add(term));
    }
    return positions.back();
  }

  // The term that reads an instruction's result, or that is its number.
  uint8_t Read(InstructionId id) {
    if (const std::optional<Scalar> number = NumberOf(program_, id)) {
      return Add({.kind = MapTerm::Kind::kNumber, .number = *number});
    }
    const auto position = static_cast<uint8_t>(std::ranges::find(inputs_, id) - inputs_.begin());
    if (position == inputs_.size()) {
      inputs_.push_back(id);
      input_terms_.push_back(Add({.kind = MapTerm::Kind::kInput, .operands = {position}}));
    }
    return input_terms_[position];
  }

  bool fits() const { return terms_.size() <= kMaxTerms && inputs_.size() <= kMaxMapInputs; }

  void MoveTo(Instruction& instruction) {
    instruction.primitive = prim::Map{std::move(terms_)};
    instruction.inputs = inputs_;
  }

 private:
  uint8_t Add(const MapTerm& term) {
    terms_.push_back(term);
    return static_cast<uint8_t>(terms_.size() - 1);
  }

  const Program& program_;
  std::vector<MapTerm> terms_;
  InstructionIds inputs_;
  SmallVector<uint8_t, kMaxMapInputs> input_terms_;
};

// The Map `id`, with those of its inputs that `is_inlined` picks written into it.
Formula Join(const Program& program, InstructionId id, auto is_inlined) {
  Formula formula(program);
  const auto read = [&](InstructionId input) { return formula.Read(input); };
  InstructionId last_inlined = kNoInstruction;  // So that x * x computes x once.
  uint8_t its_term = 0;
  formula.Append(program.instructions[id], [&](InstructionId input) {
    if (!is_inlined(input)) return read(input);
    if (input != last_inlined) its_term = formula.Append(program.instructions[input], read);
    last_inlined = input;
    return its_term;
  });
  return formula;
}

}  // namespace

void FuseMaps(Program& program) {
  const std::vector<bool> constant = FindConstants(program);
  const std::vector<InstructionId> readers = FindSoleReaders(program);
  for (InstructionId id = 0; id < program.instructions.size(); ++id) {
    Instruction& instruction = program.instructions[id];
    if (!SoleOperation(instruction)) continue;
    // Inlining must not repeat work: for other readers, across a broadcast or on every forward.
    Formula joined = Join(program, id, [&](InstructionId input) {
      const Instruction& source = program.instructions[input];
      return Is<prim::Map>(source.primitive) && readers[input] == id &&
             constant[input] == constant[id] && source.shape == instruction.shape;
    });
    if (joined.fits()) {
      joined.MoveTo(instruction);
    } else {
      Join(program, id, [](InstructionId) { return false; }).MoveTo(instruction);
    }
  }
  RemoveDeadCode(program);
}

}  // namespace shapewright
