#include "core/script/values/op.h"

#include <iterator>

namespace shapewright::script {
namespace {

constexpr OpInfo kOps[] = {
    {"+", "add", 6},       {"-", "sub", 6},       {"*", "mul", 7},       {"/", "truediv", 7},
    {"//", "floordiv", 7}, {"%", "mod", 7},       {"@", "matmul", 7},    {"<<", "lshift", 5},
    {">>", "rshift", 5},   {"&", "and", 4},       {"^", "xor", 3},       {"|", "or", 2},
    {"**", "pow", 8},      {"==", "eq", 1},       {"!=", "ne", 1},       {"<", "lt", 1},
    {"<=", "le", 1},       {">", "gt", 1},        {">=", "ge", 1},       {"in", "", 1},
    {"not in", "", 1},     {"is", "", 1},         {"is not", "", 1},     {"min()", "", 0},
    {"max()", "", 0},      {"unary -", "neg", 0}, {"unary +", "pos", 0}, {"unary ~", "invert", 0},
    {"not", "", 0},        {"abs()", "abs", 0},   {"int()", "int", 0},   {"floor()", "floor", 0},
    {"ceil()", "ceil", 0},
};
static_assert(std::size(kOps) == static_cast<size_t>(Op::kCeil) + 1);

}  // namespace

const OpInfo& InfoOf(Op op) { return kOps[static_cast<size_t>(op)]; }

std::optional<Op> BinaryOpWritten(std::string_view symbol) {
  if (symbol.empty()) return {};
  for (size_t i = 0; i <= static_cast<size_t>(Op::kIsNot); ++i) {
    if (kOps[i].symbol[0] == symbol[0] && kOps[i].symbol == symbol) return static_cast<Op>(i);
  }
  return {};
}

Op Mirrored(Op comparison) {
  if (comparison < Op::kLess) return comparison;
  return static_cast<Op>(static_cast<int>(comparison) + (comparison < Op::kGreater ? 2 : -2));
}

}  // namespace shapewright::script
