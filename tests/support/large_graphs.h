#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "core/symbol/arithmetic.h"
#include "core/symbol/scope.h"

// Graphs of any number of nodes, for the tests and the benchmark of scale.
namespace shapewright {

inline Symbol OpenImage(Scope& scope, std::string name) {
  return scope.Variable(std::move(name), {.shape = ShapeSpec{"N", 8, "H", "W"}});
}

// Each pooling takes two off the height and the width, so the requirement moves at every layer.
inline Symbol LongChain(size_t nodes) {
  Scope scope;
  Symbol x = OpenImage(scope, "data");
  while (scope.node_count() < nodes) {
    x = scope.Apply("Convolution", {x}, {{"kernel", {3, 3}}, {"pad", {1, 1}}, {"num_filter", 8}});
    x = scope.Apply("Pooling", {scope.Apply("relu", {x})}, {{"kernel", {3, 3}}});
  }
  return x;
}

inline Symbol WideFanIn(size_t nodes) {
  Scope scope;
  const Symbol x = OpenImage(scope, "data");
  std::vector<Symbol> branches;
  while (scope.node_count() + 1 < nodes) {
    branches.push_back(scope.Apply("Pooling", {x}, {{"kernel", {2, 2}}, {"stride", {2, 2}}}));
  }
  return scope.Apply("Concat", branches);
}

// Two rails, each of which reads both at every rung.
inline Symbol Ladder(size_t nodes) {
  Scope scope;
  Symbol left = OpenImage(scope, "left");
  Symbol right = OpenImage(scope, "right");
  while (scope.node_count() < nodes) {
    const Symbol sum = left + right;
    right = scope.Apply("broadcast_mul", {left, right});
    left = scope.Apply("Pooling", {sum}, {{"kernel", {3, 3}}, {"pad", {1, 1}}});
  }
  return left + right;
}

// Not even a rank is known until the last node.
inline Symbol BackwardChain(size_t nodes) {
  Scope scope;
  Symbol x = scope.Variable("data");
  while (scope.node_count() < nodes) {
    x = scope.Apply("SwapAxis", {scope.Apply("relu", {x})}, {{"dim1", 2}, {"dim2", 3}});
    x = scope.Apply("squeeze", {scope.Apply("expand_dims", {x}, {{"axis", 1}})}, {{"axis", 1}});
  }
  return x + OpenImage(scope, "far_end");
}

struct LargeGraph {
  const char* name;
  Symbol (*build)(size_t nodes);
};

inline constexpr std::array<LargeGraph, 4> kLargeGraphs = {
    {{"chain", LongChain},
     {"wide fan-in", WideFanIn},
     {"ladder", Ladder},
     {"chain known at its far end", BackwardChain}}};

}  // namespace shapewright
