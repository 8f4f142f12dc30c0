#pragma once

#include <span>
#include <string_view>
#include <vector>

// The names in MXNet's registry that have no definition of their own here.
namespace shapewright::mxnet {

struct Alias {
  std::string_view alias;
  std::string_view name;
};
// What `mx.np` and `mx.npx` call the classic operators.
std::span<const Alias> NumpyAliases();

struct LeftOut {
  std::string_view reason;  // "optimiser updates are left out"
  std::vector<std::string_view> names;
};
std::vector<LeftOut> LeftOutOperators();

}  // namespace shapewright::mxnet
