#include "core/formats/params.h"

#include <fmt/format.h>

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/formats/byte_reader.h"
#include "core/formats/file_kind.h"
#include "core/formats/npz.h"
#include "core/formats/sparse.h"

namespace shapewright {
namespace {

constexpr uint64_t kListMagic = 0x112;

// What an array starts with. Up to MXNet 0.10 it started with its rank.
constexpr uint32_t kWideDims = 0xF993FAC8;
constexpr uint32_t kWithStorage = 0xF993FAC9;
constexpr uint32_t kNumpyShapes = 0xF993FACA;

enum Storage : uint8_t { kDense, kRowSparse, kCompressedRows };

class ArrayReader {
 public:
  explicit ArrayReader(ByteReader& reader) : reader_(reader), densifier_(reader) {}

  // No tensor for a placeholder.
  Tensor Read(std::string what) {
    what_ = std::move(what);
    const auto layout = reader_.Read<uint32_t>(what_);
    const bool has_storage = layout == kWithStorage || layout == kNumpyShapes;
    const uint32_t storage = has_storage ? reader_.Read<uint32_t>(what_) : uint32_t{kDense};
    if (storage == kRowSparse || storage == kCompressedRows) return ReadSparse(storage);
    const int64_t rank =
        has_storage || layout == kWideDims ? int64_t{reader_.Read<int32_t>(what_)} : layout;
    if (rank == (layout == kNumpyShapes ? -1 : 0)) return {};
    if (storage != kDense)
      reader_.Fail(fmt::format("{} has the unknown storage {}", what_, storage));
    const Ints shape =
        has_storage || layout == kWideDims ? ReadDims<int64_t>(rank) : ReadDims<uint32_t>(rank);
    SkipDevice();
    return reader_.TakeTensor(ReadDType(), shape, what_);
  }

 private:
  template <class Stored>
  Ints ReadDims(int64_t rank) {
    if (rank < 0 || rank > kMaxRank) {
      reader_.Fail(fmt::format("{} claims {} axes; the most is {}", what_, rank, kMaxRank));
    }
    Ints dims;
    for (int64_t axis = 0; axis < rank; ++axis) dims.push_back(reader_.Read<Stored>(what_));
    return dims;
  }

  Ints ReadShape() { return ReadDims<int64_t>(reader_.Read<int32_t>(what_)); }

  void SkipDevice() { reader_.Take(2 * sizeof(int32_t), what_); }

  DType ReadDType() {
    const auto code = reader_.Read<int32_t>(what_);
    const std::optional<DType> dtype = DTypeWithCode(code);
    if (!dtype) reader_.Fail(fmt::format("{} has the unknown dtype code {}", what_, code));
    return *dtype;
  }

  Tensor ReadSparse(uint32_t storage) {
    const Ints values_shape = ReadShape();
    SparseArray array{.shape = ReadShape()};
    if (array.shape.empty()) return {};
    SkipDevice();
    const DType dtype = ReadDType();
    struct IndexArray {
      Tensor* tensor;
      DType dtype{};
      Ints shape{};
    };
    std::vector<IndexArray> index_arrays;
    if (storage == kCompressedRows) index_arrays.push_back({&array.row_starts});
    index_arrays.push_back({&array.indices});
    for (IndexArray& index_array : index_arrays) {
      index_array.dtype = ReadDType();
      index_array.shape = ReadShape();
    }
    array.values = reader_.TakeTensor(dtype, values_shape, what_);
    for (const IndexArray& index_array : index_arrays) {
      *index_array.tensor = reader_.TakeTensor(index_array.dtype, index_array.shape, what_);
    }
    return densifier_.MakeDense(array);
  }

  ByteReader& reader_;
  Densifier densifier_;
  std::string what_;
};

SavedArrays ReadList(const File& file) {
  ByteReader reader(file);
  reader.Take(2 * sizeof(uint64_t), "the header");
  const auto count = reader.Read<uint64_t>("the header");
  SavedArrays saved;
  ArrayReader arrays(reader);
  for (uint64_t i = 0; i < count; ++i) {
    saved.arrays.push_back(arrays.Read(fmt::format("array {} of {}", i + 1, count)));
  }
  constexpr std::string_view kNames = "the list of names";
  const auto name_count = reader.Read<uint64_t>(kNames);
  if (name_count != 0 && name_count != count) {
    reader.Fail(fmt::format("{} arrays have {} names", count, name_count));
  }
  for (uint64_t i = 0; i < name_count; ++i) {
    saved.names.emplace_back(reader.Take(reader.Read<uint64_t>(kNames), kNames));
  }
  return saved;
}

std::string NameAt(const SavedArrays& saved, size_t position) {
  if (saved.names.empty()) return fmt::format("arr_{}", position);
  const std::string& name = saved.names[position];
  return name.substr(name.starts_with("arg:") || name.starts_with("aux:") ? 4 : 0);
}

template <class T>
void Append(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

void WriteArray(const Tensor& tensor, ShapeMode mode, const ByteSink& sink) {
  constexpr int32_t kCpu = 1;
  std::string header;
  Append(header, mode == ShapeMode::kNumpy ? kNumpyShapes : kWithStorage);
  Append<int32_t>(header, kDense);
  Append(header, static_cast<int32_t>(tensor.shape().size()));
  for (const int64_t dim : tensor.shape()) Append(header, dim);
  Append(header, kCpu);
  Append<int32_t>(header, 0);
  Append(header, static_cast<int32_t>(tensor.dtype()));
  sink(header);
  sink(CharsOf(tensor));
}

}  // namespace

SavedArrays ReadArrays(const File& file) {
  const FileKind kind = KindOf(file.bytes);
  if (kind == FileKind::kParams) return ReadList(file);
  if (kind != FileKind::kZip) ThrowWrongKind(file, "a .params file");
  SavedArrays saved;
  for (auto& [name, tensor] : ReadNpz(file)) {
    saved.names.push_back(std::move(name));
    saved.arrays.push_back(std::move(tensor));
  }
  return saved;
}

void WriteArrays(const SavedArrays& saved, ShapeMode mode, const ByteSink& sink) {
  for (size_t i = 0; mode == ShapeMode::kClassic && i < saved.arrays.size(); ++i) {
    if (!saved.arrays[i].shape().empty()) continue;
    throw Error("bad-shape",
                fmt::format("`{}` has no axes, which classic MXNet cannot save", NameAt(saved, i)));
  }
  std::string header;
  Append(header, kListMagic);
  Append<uint64_t>(header, 0);
  Append<uint64_t>(header, saved.arrays.size());
  sink(header);
  for (const Tensor& array : saved.arrays) WriteArray(array, mode, sink);
  std::string names;
  Append<uint64_t>(names, saved.names.size());
  for (const std::string& name : saved.names) {
    Append<uint64_t>(names, name.size());
    names += name;
  }
  sink(names);
}

TensorMap ReadParams(const File& file) {
  const SavedArrays saved = ReadArrays(file);
  TensorMap params;
  for (size_t i = 0; i < saved.arrays.size(); ++i) {
    const std::string name = NameAt(saved, i);
    if (saved.arrays[i] && !params.emplace(name, saved.arrays[i]).second) {
      throw Error("bad-file", fmt::format("{}: two arrays are called `{}`", file.name, name));
    }
  }
  return params;
}

void WriteParams(const Graph& graph, const TensorMap& tensors, const ByteSink& sink) {
  SavedArrays saved;
  std::set<const Tensor*> listed;  // Two variables may share a name.
  for (const VariableUse& variable : ListVariables(graph)) {
    const auto found = tensors.find(graph.NameOf(variable.value));
    if (found == tensors.end() || !listed.insert(&found->second).second) continue;
    saved.arrays.push_back(found->second);
    saved.names.push_back((variable.role == Role::kState ? "aux:" : "arg:") + found->first);
  }
  WriteArrays(saved, graph.shape_mode, sink);
}

}  // namespace shapewright
