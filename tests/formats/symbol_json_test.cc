#include "core/formats/symbol_json.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/support/file_bytes.h"

namespace shapewright {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

std::string NodeJson(const std::string& op, const std::string& name, const std::string& inputs = "",
                     const std::string& attributes = "") {
  return R"({"op": ")" + op + R"(", "name": ")" + name + R"(", "inputs": [)" + inputs +
         R"(], "attrs": {)" + attributes + "}}";
}

// Each node is on a line of its own, from line 2 on.
std::string SymbolJson(const std::vector<std::string>& nodes, const std::string& heads,
                       int version = 10901) {
  std::string json = R"({"nodes": [)";
  for (const std::string& node : nodes) json += (&node == nodes.data() ? "\n" : ",\n") + node;
  return json + "\n" + R"(], "heads": [)" + heads + R"(], "attrs": {"mxnet_version": ["int", )" +
         std::to_string(version) + "]}}";
}

const std::string kData = NodeJson("null", "data");

// `data`, then the node, which is the output.
std::string AfterData(const std::string& node, int version = 10901) {
  return SymbolJson({kData, node}, "[1, 0]", version);
}

Graph Read(const std::string& json) { return ReadSymbolJson({"f", json}); }

std::vector<std::string> NamesOf(const Graph& graph) {
  std::vector<std::string> names;
  for (ValueId value = 0; value < graph.value_count(); ++value)
    names.push_back(graph.NameOf(value));
  return names;
}

const Attributes& AttributesOf(const Graph& graph, std::string_view name) {
  return graph.node(graph.ProducerOf(FindValue(graph, name))).operation->attributes;
}

TEST(SymbolJson, OrdersNodesDepthFirstAndDropsTheUnreachable) {
  const Graph graph = Read(
      SymbolJson({NodeJson("_Plus", "sum", "[3, 0], [1, 0, 0]"), kData, NodeJson("null", "unused"),
                  NodeJson("relu", "r", "[4, 0]"), NodeJson("null", "other")},
                 "[0, 0], [3, 0]"));
  EXPECT_THAT(NamesOf(graph), ElementsAre("other", "r_output", "data", "sum_output"));
  EXPECT_THAT(graph.outputs, ElementsAre(3, 1));
  EXPECT_EQ(graph.node(3).operation->op, "elemwise_add");
}

TEST(SymbolJson, TheOrderOfNodesInTheFileDoesNotMatter) {
  constexpr size_t kCount = 30;
  std::mt19937 random(3);
  std::vector<std::pair<size_t, size_t>> inputs(kCount);
  for (size_t i = 1; i < kCount; ++i) inputs[i] = {random() % i, i - 1};
  std::vector<size_t> place(kCount);
  std::iota(place.begin(), place.end(), 0);
  const auto write = [&] {
    const auto entry = [&](size_t node) { return "[" + std::to_string(place[node]) + ", 0]"; };
    std::vector<std::string> nodes(kCount, kData);
    for (size_t i = 1; i < kCount; ++i) {
      nodes[place[i]] = NodeJson("elemwise_add", "n" + std::to_string(i),
                                 entry(inputs[i].first) + "," + entry(inputs[i].second));
    }
    return WriteSymbolJson(Read(SymbolJson(nodes, entry(kCount - 1))));
  };
  const std::string in_order = write();
  for (int trial = 0; trial < 10; ++trial) {
    std::ranges::shuffle(place, random);
    EXPECT_EQ(write(), in_order);
  }
}

TEST(SymbolJson, TakesAnyKeyOrderAndPassesOverUnknownKeys) {
  const Graph graph = Read(
      "\xEF\xBB\xBF\r\n"
      R"({"heads": [[0, 0]], "x": [{"nodes": [1]}], "nodes": [
      {"attr": {"a": "new", "n": 3, "b": true}, "y": {"op": 1}, "name": "v",
       "param": {"a": "old", "p": "1"}, "op": "null"}]})");
  EXPECT_THAT(AttributesOf(graph, "v"), ElementsAre(Attribute{"a", "new"}, Attribute{"b", "True"},
                                                    Attribute{"n", "3"}, Attribute{"p", "1"}));
}

TEST(SymbolJson, ReadsAVeryDeepGraphAndVeryDeepJson) {
  constexpr int kDepth = 50'000;
  std::vector<std::string> nodes;
  for (int i = 1; i < kDepth; ++i) {
    nodes.push_back(NodeJson("relu", "r", "[" + std::to_string(i) + ", 0]"));
  }
  nodes.push_back(R"({"op": "null", "name": "data", "x": )" + std::string(kDepth, '[') +
                  std::string(kDepth, ']') + "}");
  const Graph graph = Read(SymbolJson(nodes, "[0, 0]"));
  ASSERT_EQ(graph.nodes().size(), size_t{kDepth});
  EXPECT_EQ(graph.node(1).operation, graph.node(kDepth - 1).operation);
}

TEST(SymbolJson, AnUnknownOperatorHasTheOutputsThatAreUsed) {
  const Graph graph =
      Read(SymbolJson({NodeJson("Fork", "f"), NodeJson("Fork", "g", "[0, 2]")}, "[1, 0]"));
  EXPECT_THAT(NamesOf(graph), ElementsAre("f_output0", "f_output1", "f_output2", "g_output"));
}

TEST(SymbolJson, WarnsOnlyOfAttributesThatMxnetRefuses) {
  const auto warnings = [](const std::string& op, const std::string& attributes, int version) {
    std::vector<std::string> messages;
    for (const auto& w :
         Read(AfterData(NodeJson(op, "n", "[0, 0]", attributes), version)).warnings) {
      messages.push_back(w.message);
    }
    return messages;
  };
  EXPECT_THAT(warnings("Dropout", R"("rate": "1")", 10901),
              ElementsAre("`n` sets `rate`, which Dropout does not have; it is ignored"));
  EXPECT_THAT(warnings("Dropout", R"("__rate__": "1", "weight_lr_mult": "1")", 10000), IsEmpty());
  EXPECT_THAT(warnings("relu", R"("rate": "1")", 10901), IsEmpty());
  EXPECT_THAT(warnings("relu", "", 20000), ElementsAre(HasSubstr("saved by MXNet 2.0.0")));
}

TEST(SymbolJson, OldFilesGainTheirAuxiliaryStates) {
  const std::string norm = NodeJson("BatchNorm", "n", "[0, 0]", R"("eps": "0.5")");
  const Graph graph = Read(AfterData(norm, 800));
  EXPECT_THAT(NamesOf(graph), ElementsAre("data", "n_gamma", "n_beta", "n_moving_mean",
                                          "n_moving_var", "n_output"));
  EXPECT_THAT(
      AttributesOf(graph, "n_moving_var"),
      UnorderedElementsAre(Attribute{"eps", "0.5"}, Attribute{"__init__", R"(["one", {}])"}));
  EXPECT_EQ(ErrorReading(ReadSymbolJson, AfterData(norm, 900)),
            "f:3:1: `n` has 1 input, but this BatchNorm takes 5");
}

TEST(SymbolJson, OldHintsAreHiddenAndMovedToTheirInputs) {
  const Graph graph = Read(AfterData(
      NodeJson("Dropout", "n", "[0, 0]", R"("ctx_group": "a", "data_lr_mult": "2")"), 10800));
  EXPECT_THAT(AttributesOf(graph, "n"), ElementsAre(Attribute{"__ctx_group__", "a"}));
  EXPECT_THAT(AttributesOf(graph, "data"), ElementsAre(Attribute{"__lr_mult__", "2"}));
}

TEST(SymbolJson, AnOldArgmaxOfMinusOneIsOverEverything) {
  const std::string argmax = NodeJson("argmax", "n", "[0, 0]", R"("axis": "-1")");
  EXPECT_THAT(AttributesOf(Read(AfterData(argmax, 904)), "n"), IsEmpty());
  EXPECT_THAT(AttributesOf(Read(AfterData(argmax, 905)), "n"),
              ElementsAre(Attribute{"axis", "-1"}));
}

TEST(SymbolJson, UnwrapsTheNegativeDimsOfOldFiles) {
  const std::string reshape =
      NodeJson("Reshape", "n", "[0, 0]", R"j("shape": "(0,4294967295, 4)")j");
  EXPECT_THAT(AttributesOf(Read(AfterData(reshape, 800)), "n"),
              ElementsAre(Attribute{"shape", "(0,-1, 4)"}));
}

TEST(SymbolJson, SaysWhatIsWrongAndWhere) {
  const std::pair<std::string, const char*> cases[] = {
      {AfterData(NodeJson("relu", "r", "[1, 0]")),
       "f:3:40: the graph has a cycle: `r` reads `r`, which depends on it"},
      {AfterData(NodeJson("relu", "r", "[7, 0]")),
       "f:3:40: `r` refers to node 7, but the file has only 2,"},
      {SymbolJson({kData}, "[1, 0]"), "f:3:14: `heads` refers to node 1"},
      {AfterData(NodeJson("relu", "r", "[0, 1]")), "output 1 of `data`, which has only 1"},
      {SymbolJson({NodeJson("Fork", "f")}, "[0, 4000000000]"), "output 4000000000 of `f`"},
      {SymbolJson({kData, NodeJson("Dropout", "d", "[0, 0]")}, "[1, 1]"),
       "internal to that operator"},
      {AfterData(NodeJson("relu", "r", "[-1, 0]")),
       "expected a whole number of at least 0 in `inputs`"},
      {AfterData(NodeJson("relu", "r", "[0]")), "an entry must be [node, output]"},
      {AfterData(NodeJson("null", "v", "[0, 0]")), "`v` has 1 input, but a variable takes 0"},
      {AfterData(NodeJson("Dropout", "d", "[0, 0]", R"("p": "half")")), "f:3:1: `d` "},
      {AfterData(NodeJson("Dropout", "d", "[0, 0]", R"("p": [1])")), "expected a string for `p`"},
      {AfterData(R"({"name": "n"})"), "f:3:1: node 1 has no `op`"},
      {AfterData("7"), "expected an object in `nodes`"},
      {AfterData(kData).substr(0, 30), "f:2:19: the JSON ends unfinished"},
      {"{\n  nodes: []}", "f:2:4: this is not valid JSON: invalid literal"},
      {R"({"layers": []})", "f: this JSON has no `nodes`"},
      {SymbolJson({kData}, ""), "f: this JSON has no `heads`"},
  };
  for (const auto& [json, error] : cases) {
    EXPECT_THAT(ErrorReading(ReadSymbolJson, json), HasSubstr(error));
  }
}

TEST(SymbolJson, CatchesDamage) {
  ExpectDamageIsCaught([](const File& file) { WriteSymbolJson(ReadSymbolJson(file)); },
                       SymbolJson({NodeJson("null", "data", "", R"j("__shape__": "(2, 0)")j"),
                                   NodeJson("BatchNorm", "n", "[0, 0]", R"("data_lr_mult": "1")"),
                                   NodeJson("Concat", "c", "[1, 0], [0, 0]", R"("num_args": "2")")},
                                  "[2, 0]", 800));
}

TEST(SymbolJson, WritesMxnetsLayout) {
  const Graph graph =
      Read(SymbolJson({NodeJson("null", R"(a\"\n)", "", R"j("__shape__": "(N, None)")j"),
                       NodeJson("Dropout", "d", "[0, 0]", R"("mood": "calm")")},
                      "[1, 0]"));
  const std::string written = WriteSymbolJson(graph);
  EXPECT_EQ(written, R"j({
  "nodes": [
    {
      "op": "null",
      "name": "a\"\n",
      "attrs": {
        "__named_shape__": "(N, None)",
        "__shape__": "(0, 0)"
      },
      "inputs": []
    },
    {
      "op": "Dropout",
      "name": "d",
      "attrs": {"__mood__": "calm"},
      "inputs": [[0, 0, 0]]
    }
  ],
  "arg_nodes": [0],
  "node_row_ptr": [0, 1, 3],
  "heads": [[1, 0, 0]],
  "attrs": {"mxnet_version": ["int", 10901]}
}
)j");
  EXPECT_EQ(Read(written).node(0).operation->declared_shape, (ShapeSpec{"N", DimSpec()}));
}

TEST(SymbolJson, RefusesToWriteWhatMxnetCouldNotLoad) {
  const auto copy = [](const File& file) { WriteSymbolJson(ReadSymbolJson(file)); };
  EXPECT_THAT(
      ErrorReading(copy, AfterData(NodeJson("Reshape", "r", "[0, 0]", R"j("shape": "(N, -1)")j"))),
      HasSubstr("`r` has a named size in an attribute"));
  EXPECT_THAT(
      ErrorReading(copy, AfterData(R"({"op": "_foreach", "name": "loop", "subgraphs": [{}]})")),
      HasSubstr("`loop` holds subgraphs"));
}

}  // namespace
}  // namespace shapewright
