#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/dims/dim.h"
#include "core/graph/operation.h"

namespace shapewright {

// An attribute that bears on shapes, and that a fix may change.
struct Knob {
  std::string_view attribute{};
  std::string current{};  // As text, also where it is the default.
  double cost = 1;        // How seldom it is the one at fault. 1 is the most common.

  double cost_per_doubling = 0;  // Of the size that changes most.

  // Sizes are solved for. Those below `least` are codes, and stay as they are.
  Ints sizes{};
  bool is_tuple = false;
  int64_t least = 1;
  int64_t most = INT64_MAX;
  int64_t neutral = -1;  // A size that formulas leave out, such as a pad of 0.

  struct Alternative {
    std::string value;
    Ints sizes;  // Those with the same sizes are spellings of one value.
  };
  std::vector<Alternative> alternatives{};  // These are tried one by one.

  // The attribute's text with these in the place of `sizes`.
  std::string TextOf(const std::vector<std::string>& items) const;
  std::string TextOf(const Ints& numbers) const;
};

// What a dialect knows of mending its operators.
class Remedies {
 public:
  // As a knob's attribute, this stands for the operator itself.
  static constexpr std::string_view kOperator = "op";

  virtual ~Remedies() = default;

  // `rank` is that of the first input, or 0 where it is open.
  virtual std::vector<Knob> KnobsOf(const Operation& operation, int rank) const = 0;
  // What a script writes before an operator's name: "mx.sym.".
  virtual std::string_view module_prefix() const = 0;
  // Null where the operator does not take the value.
  virtual std::shared_ptr<const Operation> Edit(const Operation& operation,
                                                std::string_view attribute,
                                                const std::string& value) const = 0;
  // How unusual these settings look on their own, in the units of Knob::cost.
  virtual double Oddness(const std::vector<Knob>& knobs) const = 0;
};

}  // namespace shapewright
