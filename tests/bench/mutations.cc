// Breaks one attribute at a time in real models, and counts how often the diagnosis finds it.
// usage: bench_mutations MODEL_FOLDER [SEED [-v]]

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iterator>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "core/formats/symbol_json.h"
#include "core/graph/tuple_text.h"
#include "core/infer/explain/explain.h"
#include "core/ops/mxnet/dialect.h"
#include "core/ops/mxnet/remedies.h"

namespace shapewright {
namespace {

constexpr int kConflictsPerModel = 100;

struct Model {
  std::string name;
  std::vector<std::pair<std::string, ShapeSpec>> shapes;
};

// Every model that MXNet loads, at the size that it was made for.
std::vector<Model> Models() {
  const auto image = [](const char* name, int channels, int height, int width) {
    return Model{name, {{"data", {1, channels, height, width}}}};
  };
  return {image("arcface", 3, 112, 112),
          image("caffenet", 3, 224, 224),
          image("fcn8s", 3, 384, 384),
          {"gluon-bert-qa", {{"data0", {2, 384}}, {"data1", {2, 384}}, {"data2", {2}}}},
          image("gluon-mask-rcnn-r18", 3, 800, 800),
          image("gluon-resnet18-v1", 3, 224, 224),
          image("gluon-ssd-vgg16", 3, 512, 512),
          image("inception-7", 3, 299, 299),
          image("lffd-plate-small", 3, 480, 640),
          image("lightened-cnn", 1, 128, 128),
          {"lstm-ptb", {{"data", {60, 2}}, {"softmax_label", {60, 2}}}},
          image("mobileface-id-v3", 3, 112, 112),
          {"mobileface-yolo3", {{"data", {1, 256, 256, 3}}}},
          image("mtcnn-det1", 3, 12, 12),
          image("mtcnn-det2", 3, 24, 24),
          image("mtcnn-det3", 3, 48, 48),
          image("mxnet-mkldnn-model1", 3, 300, 300),
          {"mxnet-save-000800", {{"data", {2, 200}}}},
          {"ncf", {{"data0", {256}}, {"data1", {256}}}},
          image("resnet-18-legacy", 3, 224, 224),
          image("resnext-101-64x4d", 3, 224, 224),
          image("squeezenet-v1.1", 3, 224, 224),
          image("tiny-mx20", 1, 3, 3)};
}

struct Mutation {
  NodeId node;
  std::string attribute;
  std::string original;
  std::string broken;
};

Ints Numbers(const Operation& operation, std::string_view attribute, size_t count = 0,
             int64_t fill = 0) {
  const std::string* const text = FindAttribute(operation.attributes, attribute);
  Ints numbers;
  for (const std::string_view item : SplitTuple(text != nullptr ? *text : std::string_view())) {
    if (const auto number = ParseInteger(item)) numbers.push_back(*number);
  }
  if (count > 0) numbers.resize(count, fill);
  return numbers;
}

// The slips that people make: a pad or a stride forgotten or added, a size off by a step or by a
// factor of two, the other pooling convention, the axis next door.
void AddMutations(NodeId node, const Operation& operation, std::vector<Mutation>& mutations) {
  const auto change = [&](const char* name, const Ints& sizes, bool is_tuple, auto how) {
    Ints broken = sizes;
    for (size_t i = 0; i < sizes.size(); ++i) broken[i] = how(sizes[i], i);
    const auto text = [&](const Ints& all) {
      return is_tuple ? ToString(all) : std::to_string(all[0]);
    };
    if (broken != sizes) mutations.push_back({node, name, text(sizes), text(broken)});
  };
  if (const Ints kernel = Numbers(operation, "kernel"); !kernel.empty()) {
    const Ints pad = Numbers(operation, "pad", kernel.size(), 0);
    change("pad", pad, true, [](int64_t size, size_t /*axis*/) { return size == 0 ? 1 : 0; });
    change("pad", pad, true, [](int64_t size, size_t axis) { return size + (axis == 0 ? 1 : 0); });
    change("stride", Numbers(operation, "stride", kernel.size(), 1), true,
           [](int64_t size, size_t /*axis*/) { return size == 1 ? 2 : 1; });
    for (const int step : {-2, 1, 2}) {
      change("kernel", kernel, true,
             [step](int64_t size, size_t /*axis*/) { return std::max<int64_t>(size + step, 1); });
    }
  }
  for (const char* width : {"num_filter", "num_hidden"}) {
    change(width, Numbers(operation, width), false,
           [](int64_t size, size_t /*axis*/) { return 2 * size; });
    change(width, Numbers(operation, width), false,
           [](int64_t size, size_t /*axis*/) { return (size + 1) / 2; });
  }
  if (operation.op == "Pooling") {
    const std::string* const given = FindAttribute(operation.attributes, "pooling_convention");
    const bool is_full = given != nullptr && *given == "full";
    mutations.push_back(
        {node, "pooling_convention", is_full ? "'full'" : "'valid'", is_full ? "valid" : "full"});
  }
  if (operation.op == "Concat") {
    change("dim", Numbers(operation, "dim", 1, 1), false,
           [](int64_t axis, size_t /*i*/) { return axis == 1 ? 0 : 1; });
  }
  if (const Ints target = operation.op == "Reshape" ? Numbers(operation, "shape") : Ints();
      !target.empty()) {
    for (size_t chosen = 0; chosen < target.size(); ++chosen) {
      change("shape", target, true,
             [&](int64_t size, size_t i) { return i == chosen && size > 0 ? 2 * size : size; });
    }
  }
}

template <class Work>
double BestMicroseconds(const Work& work) {
  double best = 1e300;
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(
        best, std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                  .count());
  }
  return best;
}

struct Tally {
  int conflicts = 0;
  int among_causes = 0;
  int undone = 0;
  std::vector<double> cost_ratios;

  void Print(const std::string& name) {
    if (conflicts == 0) return;
    std::ranges::sort(cost_ratios);
    fmt::print("| {} | {} | {:.1f}% | {:.1f}% | {:.1f}x | {:.1f}x |\n", name, conflicts,
               100.0 * among_causes / conflicts, 100.0 * undone / conflicts,
               cost_ratios[cost_ratios.size() / 2], cost_ratios.back());
  }
};

void Try(const Model& model, const std::string& folder, unsigned seed, bool verbose, Tally& all) {
  std::ifstream stream(folder + "/" + model.name + "-symbol.json", std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(stream), {});
  Graph graph = ReadSymbolJson({model.name, text});
  const Given given = {.shapes = model.shapes};
  ThrowIfConflict(Infer(graph, given));
  const Graph sound = graph;
  std::vector<Mutation> mutations;
  for (NodeId id = 0; id < graph.nodes().size(); ++id) {
    if (graph.node(id).operation->rule) AddMutations(id, *graph.node(id).operation, mutations);
  }
  std::ranges::shuffle(mutations, std::mt19937(seed));
  Tally own;
  for (const Mutation& mutation : mutations) {
    if (own.conflicts == kConflictsPerModel) break;
    const Node& node = sound.node(mutation.node);
    Attributes attributes = node.operation->attributes;
    SetAttribute(attributes, mutation.attribute, mutation.broken);
    graph.SetOperation(mutation.node, Instantiate(*mxnet::FindOperator(node.operation->op),
                                                  attributes, node.inputs.size()));
    const auto diagnose = [&] { return Diagnose(graph, given, mxnet::OperatorRemedies()); };
    if (const Inference inference = diagnose(); !inference.errors.empty()) {
      const Diagnostic& error = inference.errors[0];
      const bool is_cause =
          std::ranges::find(error.causes, node.name, &Cause::node) != error.causes.end();
      const bool is_undone = std::any_of(
          error.fixes.begin(),
          error.fixes.begin() + std::min<ptrdiff_t>(3, std::ssize(error.fixes)),
          [&](const Fix& fix) {
            return fix.node_id == mutation.node && fix.attribute == mutation.attribute &&
                   fix.value == mutation.original;
          });
      const double ratio =
          BestMicroseconds(diagnose) / BestMicroseconds([&] { Infer(sound, given); });
      for (Tally* tally : {&own, &all}) {
        ++tally->conflicts;
        tally->among_causes += is_cause ? 1 : 0;
        tally->undone += is_undone ? 1 : 0;
        tally->cost_ratios.push_back(ratio);
      }
      if (verbose && (!is_cause || !is_undone || ratio > 20)) {
        fmt::print("{}{}{:.0f}x, {} errors: {} {} {} -> {}: {}\n", is_cause ? "" : "not a cause, ",
                   is_undone ? "" : "not undone, ", ratio, inference.errors.size(), node.name,
                   mutation.attribute, mutation.original, mutation.broken, error.message);
        for (const Fix& fix : error.fixes) fmt::print("    {}\n", fix.message);
      }
    }
    graph.SetOperation(mutation.node, node.operation);
  }
  own.Print(model.name);
}

}  // namespace
}  // namespace shapewright

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("usage: bench_mutations MODEL_FOLDER [SEED [-v]]");
  fmt::print(
      "| Model | Conflicts | Among the causes | Undone by a top-three fix | Time, median | Time, "
      "worst |\n|---|--:|--:|--:|--:|--:|\n");
  shapewright::Tally all;
  const auto seed = static_cast<unsigned>(count > 2 ? std::stoul(arguments[2]) : 0);
  for (const auto& model : shapewright::Models()) {
    shapewright::Try(model, arguments[1], seed, count > 3, all);
  }
  all.Print("All");
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
