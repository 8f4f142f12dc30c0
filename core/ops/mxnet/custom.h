#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/operation.h"

namespace shapewright::mxnet {

// A user's `CustomOpProp`, in whichever language it is written.
class CustomProperties {
 public:
  using Texts = std::vector<std::string>;

  struct Reply {
    std::vector<Texts> lists{};
    bool has_raised = false;
    std::string exception{};  // "IndexError: list index out of range (rule.py:7)"
  };

  virtual ~CustomProperties() = default;

  // A `list_` method takes nothing and gives one list of names. `infer_shape` takes a shape for
  // each argument, as ParseShapeSpec reads it, and `infer_type` a dtype's name. They give two or
  // three lists of the like. A named size in a shape is at least 1.
  virtual Reply Call(std::string_view method, const Texts& items) const = 0;
};

// The attributes that go to the user's class: all but `op_type` and `__such__` ones.
Attributes CustomKeywords(const Attributes& attributes);

// A `Custom` node with the user's inputs, outputs and rules. Throws an Error whose message
// continues "`custom0` ...".
std::shared_ptr<const Operation> CustomOperation(
    Attributes attributes, std::shared_ptr<const CustomProperties> properties);

}  // namespace shapewright::mxnet
