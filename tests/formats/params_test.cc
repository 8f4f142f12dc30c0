#include "core/formats/params.h"

#include <gmock/gmock.h>

#include "core/formats/symbol_json.h"
#include "tests/support/file_bytes.h"

namespace shapewright {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

const std::string kFloatsOnCpu = Packed<int32_t>({1, 0, 0});

std::string Shape(std::initializer_list<int64_t> dims) {
  return Packed({static_cast<int32_t>(dims.size())}) + Packed(dims);
}

std::string Int64Array(std::initializer_list<int64_t> dims) { return Packed({6}) + Shape(dims); }

std::string RowSparse(int64_t rows, int64_t stored_row) {
  return Packed<uint32_t>({0xF993FAC9, 1}) + Shape({1, 2}) + Shape({rows, 2}) + kFloatsOnCpu +
         Int64Array({1}) + Packed({5.F, 6.F}) + Packed({stored_row});
}

std::string CompressedRows(std::initializer_list<int64_t> starts) {
  return Packed<uint32_t>({0xF993FAC9, 2}) + Shape({2}) + Shape({2, 3}) + kFloatsOnCpu +
         Int64Array({3}) + Int64Array({2}) + Packed({5.F, 6.F}) + Packed(starts) +
         Packed<int64_t>({2, 0});
}

std::string ZipBytes(const std::vector<std::pair<std::string, std::string>>& members,
                     uint16_t method = 0) {
  std::string contents;
  std::string directory;
  for (const auto& [name, bytes] : members) {
    const auto size = static_cast<uint32_t>(bytes.size());
    const std::string fields = Packed<uint16_t>({20, 0, method, 0, 0}) +
                               Packed<uint32_t>({0, size, size}) +
                               Packed<uint16_t>({static_cast<uint16_t>(name.size()), 0});
    directory += "PK\1\2" + Packed<uint16_t>({20}) + fields + std::string(10, 0) +
                 Packed({static_cast<uint32_t>(contents.size())}) + name;
    contents += "PK\3\4" + fields + name + bytes;
  }
  const auto count = static_cast<uint16_t>(members.size());
  return contents + directory + "PK\5\6" + Packed<uint16_t>({0, 0, count, count}) +
         Packed({static_cast<uint32_t>(directory.size()), static_cast<uint32_t>(contents.size())});
}

std::string PairNpy(const std::string& dtype, const std::string& elements) {
  return NpyBytes("'descr': '" + dtype + "', 'fortran_order': False, 'shape': (2,)", elements);
}

std::string ZipWithSparse() {
  return ZipBytes({{"arg:w.npy", PairNpy("<f4", Packed({1.F, 2.F}))},
                   {"s/data.npy", PairNpy("<f4", Packed({5.F, 6.F}))},
                   {"s/indices.npy", PairNpy("<i8", Packed<int64_t>({0, 2}))},
                   {"s/shape.npy", PairNpy("<i8", Packed<int64_t>({3, 1}))},
                   {"s/format.npy", "unread"}});
}

Tensor ReadOne(const std::string& array) {
  return ReadParams({"f", ParamsBytes({array}, {"arg:w"})}).at("w");
}

TEST(Params, ReadsTheLayoutOfEachEra) {
  const std::string starts[] = {
      Packed<uint32_t>({2, 1, 2}),
      Packed<uint32_t>({0xF993FAC8}) + Shape({1, 2}),
      Packed<uint32_t>({0xF993FAC9, 0}) + Shape({1, 2}),
      Packed<uint32_t>({0xF993FACA, 0}) + Shape({1, 2}),
  };
  for (const std::string& start : starts) {
    const Tensor tensor = ReadOne(start + kFloatsOnCpu + Packed({3.F, 4.F}));
    EXPECT_THAT(tensor.shape(), ElementsAre(1, 2));
    EXPECT_THAT(tensor.values<float>(), ElementsAre(3, 4));
  }
}

TEST(Params, RankZeroIsAPlaceholderExceptWithNumpyShapes) {
  const std::string bytes = ParamsBytes(
      {Packed({0}), Packed<uint32_t>({0xF993FAC9, 0, 0}), Packed<uint32_t>({0xF993FACA, 0, ~0U}),
       Packed<uint32_t>({0xF993FACA, 0, 0}) + kFloatsOnCpu + Packed({7.F})},
      {"a", "b", "c", "scalar"});
  const TensorMap params = ReadParams({"f", bytes});
  ASSERT_THAT(params, ElementsAre(Key("scalar")));
  EXPECT_THAT(params.at("scalar").values<float>(), ElementsAre(7));
}

TEST(Params, DropsPrefixesAndNumbersUnnamedArrays) {
  const std::vector<std::string> arrays(3, SavedArray({1}));
  EXPECT_THAT(ReadParams({"f", ParamsBytes(arrays, {"arg:a", "aux:b", "c"})}),
              ElementsAre(Key("a"), Key("b"), Key("c")));
  EXPECT_THAT(ReadParams({"f", ParamsBytes(arrays, {})}),
              ElementsAre(Key("arr_0"), Key("arr_1"), Key("arr_2")));
}

TEST(Params, MakesSparseArraysDense) {
  EXPECT_THAT(ReadOne(RowSparse(3, 1)).values<float>(), ElementsAre(0, 0, 5, 6, 0, 0));
  EXPECT_THAT(ReadOne(CompressedRows({0, 1, 2})).values<float>(), ElementsAre(0, 0, 5, 6, 0, 0));
  EXPECT_THAT(ReadOne(CompressedRows({0, 0, 2})).values<float>(), ElementsAre(0, 0, 0, 6, 0, 5));
}

TEST(Params, ReadsTheZipForm) {
  const TensorMap params = ReadParams({"f", ZipWithSparse()});
  ASSERT_THAT(params, ElementsAre(Key("s"), Key("w")));
  EXPECT_THAT(params.at("s").values<float>(), ElementsAre(5, 0, 6));
  EXPECT_THAT(params.at("w").values<float>(), ElementsAre(1, 2));
}

TEST(Params, ViewsAnOwnedFileAndKeepsItAlive) {
  File file = File::Holding("f", ParamsBytes({SavedArray({2})}, {"w"}));
  const Tensor tensor = ReadParams(file).at("w");
  EXPECT_EQ(CharsOf(tensor).data(), file.bytes.data() + 56);
  file = {};
  EXPECT_THAT(tensor.values<float>(), ElementsAre(1, 2));
}

TEST(Params, CopiesWhatIsNotAligned) {
  const std::string byte = Packed<uint32_t>({1, 1}) + Packed({1, 0, 3}) + "x";
  const File file = File::Holding("f", ParamsBytes({byte, SavedArray({2})}, {"b", "w"}));
  const Tensor tensor = ReadParams(file).at("w");
  EXPECT_EQ(reinterpret_cast<uintptr_t>(tensor.bytes().data()) % sizeof(float), 0U);
  EXPECT_THAT(tensor.values<float>(), ElementsAre(1, 2));
}

TEST(Params, WritesTheGraphsVariablesWithTheirPrefixes) {
  const Graph graph = ReadSymbolJson({"g", R"({"heads": [[1, 0]], "nodes": [
      {"op": "null", "name": "x"}, {"op": "BatchNorm", "name": "n", "inputs": [[0, 0]]}]})"});
  const std::vector<std::string> arrays = {SavedArray({2}), SavedArray({3}), SavedArray({4})};
  const TensorMap params = ReadParams({"f", ParamsBytes(arrays, {"n_gamma", "n_moving_var", "z"})});
  EXPECT_EQ(Written([&](const ByteSink& sink) { WriteParams(graph, params, sink); }),
            ParamsBytes({arrays[0], arrays[1]}, {"arg:n_gamma", "aux:n_moving_var"}));
}

TEST(Params, SaysWhatIsWrong) {
  const std::string array = SavedArray({2});
  const auto alone = [](const std::string& bytes) { return ParamsBytes({bytes}, {}); };
  const std::pair<std::string, const char*> cases[] = {
      {alone(array).substr(0, 60),
       "f: at byte 56: the file ends inside array 1 of 1, with 4 of its 8 bytes"},
      {Packed<uint64_t>({0x112, 0, uint64_t{1} << 60}), "inside array 1 of 1152921504606846976"},
      {alone(Packed<uint32_t>({3, ~0U, ~0U, ~0U}) + kFloatsOnCpu), "too large"},
      {alone(Packed({1000})), "claims 1000 axes"},
      {alone(Packed({1, 1, 1, 0, 77})), "unknown dtype code 77"},
      {ParamsBytes({array}, {"a", "b"}), "1 arrays have 2 names"},
      {ParamsBytes({array, array}, {"arg:a", "aux:a"}), "two arrays are called `a`"},
      {alone(RowSparse(3, 3)), "the index 3, outside 0 to 2"},
      {alone(RowSparse(100'000'000, 0)), "too large to make dense"},
      {alone(CompressedRows({0, 5, 2})), "do not fit together"},
      {ZipBytes({{"w.npy", ""}}, 8), "this .npz is compressed"},
      {ZipBytes({{"archive/data.pkl", ""}}), "this is a PyTorch checkpoint"},
      {"{}", "this is JSON text, not a .params file"},
  };
  for (const auto& [bytes, error] : cases) {
    EXPECT_THAT(ErrorReading(ReadParams, bytes), HasSubstr(error));
  }
}

TEST(Params, CatchesDamage) {
  ExpectDamageIsCaught(ReadParams,
                       ParamsBytes({SavedArray({2, 1}), RowSparse(3, 1), CompressedRows({0, 1, 2})},
                                   {"a", "b", "c"}));
  ExpectDamageIsCaught(ReadParams, ZipWithSparse());
}

}  // namespace
}  // namespace shapewright
