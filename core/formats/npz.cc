#include "core/formats/npz.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/formats/byte_reader.h"
#include "core/formats/npy.h"
#include "core/formats/sparse.h"
#include "core/graph/diagnostic.h"
#include "core/graph/shape_spec.h"

namespace shapewright {
namespace {

constexpr std::string_view kDirectory = "the zip directory";
constexpr uint32_t kSeeZip64 = 0xFFFFFFFF;

using Members = std::map<std::string, std::string_view, std::less<>>;

struct Entry {
  std::string_view name;
  bool compressed = false;
  uint64_t size = 0;
  uint64_t header_offset = 0;
};

void Expect(ByteReader& reader, std::string_view signature, std::string_view what) {
  if (reader.Take(signature.size(), what) != signature) {
    reader.Fail(fmt::format("{} is damaged", what));
  }
}

// Leaves the reader at the directory's first entry, and gives the number of entries.
uint64_t SeekDirectory(const File& file, ByteReader& reader) {
  constexpr size_t kLongestEnd = 22 + 0xFFFF;  // The end record, and a comment after it.
  constexpr size_t kZip64LocatorSize = 20;
  const size_t tail = file.bytes.size() - std::min(file.bytes.size(), kLongestEnd);
  const size_t found = file.bytes.substr(tail).rfind("PK\5\6");
  if (found == std::string_view::npos) {
    reader.Seek(file.bytes.size(), kDirectory);
    reader.Fail("the zip archive ends with no directory; it may be truncated", "truncated-file");
  }
  const size_t end = tail + found;
  if (end >= kZip64LocatorSize && file.bytes.substr(end - kZip64LocatorSize, 4) == "PK\6\7") {
    reader.Seek(end - kZip64LocatorSize + 8, kDirectory);
    reader.Seek(reader.Read<uint64_t>(kDirectory), kDirectory);
    Expect(reader, "PK\6\6", kDirectory);
    reader.Take(28, kDirectory);  // Its size, versions and disks.
    const auto count = reader.Read<uint64_t>(kDirectory);
    reader.Take(8, kDirectory);  // The directory's size.
    reader.Seek(reader.Read<uint64_t>(kDirectory), kDirectory);
    return count;
  }
  reader.Seek(end + 4, kDirectory);
  reader.Take(6, kDirectory);  // Disks.
  const auto count = reader.Read<uint16_t>(kDirectory);
  reader.Take(4, kDirectory);  // The directory's size.
  reader.Seek(reader.Read<uint32_t>(kDirectory), kDirectory);
  return count;
}

Entry ReadEntry(ByteReader& reader) {
  Entry entry;
  Expect(reader, "PK\1\2", kDirectory);
  reader.Take(6, kDirectory);  // Versions and flags.
  entry.compressed = reader.Read<uint16_t>(kDirectory) != 0;
  reader.Take(8, kDirectory);  // The time and the checksum.
  uint64_t packed_size = reader.Read<uint32_t>(kDirectory);
  entry.size = reader.Read<uint32_t>(kDirectory);
  const auto name_length = reader.Read<uint16_t>(kDirectory);
  const auto extras_length = reader.Read<uint16_t>(kDirectory);
  const auto comment_length = reader.Read<uint16_t>(kDirectory);
  reader.Take(8, kDirectory);  // The disk and the permissions.
  entry.header_offset = reader.Read<uint32_t>(kDirectory);
  entry.name = reader.Take(name_length, kDirectory);
  const uint64_t extras_end = uint64_t{reader.offset()} + extras_length;
  while (reader.offset() + 4 <= extras_end) {
    const bool is_zip64 = reader.Read<uint16_t>(kDirectory) == 1;
    const auto length = reader.Read<uint16_t>(kDirectory);
    const uint64_t next = uint64_t{reader.offset()} + length;
    for (uint64_t* field : {&entry.size, &packed_size, &entry.header_offset}) {
      if (is_zip64 && *field == kSeeZip64) *field = reader.Read<uint64_t>(kDirectory);
    }
    reader.Seek(next, kDirectory);
  }
  reader.Seek(extras_end + comment_length, kDirectory);
  return entry;
}

std::string_view ContentsOf(const File& file, const Entry& entry) {
  const std::string what = fmt::format("the member `{}`", entry.name);
  ByteReader reader(file);
  reader.Seek(entry.header_offset, what);
  Expect(reader, "PK\3\4", what);
  reader.Take(22, what);  // What the directory has said already.
  const auto name_length = reader.Read<uint16_t>(what);
  const auto extras_length = reader.Read<uint16_t>(what);
  reader.Take(uint64_t{name_length} + extras_length, what);
  return reader.Take(entry.size, what);
}

void CheckIsArray(const File& file, const Entry& entry) {
  std::string problem;
  if (entry.name.ends_with(".pkl")) {
    problem = "this is a PyTorch checkpoint, not MXNet's weights";
  } else if (!entry.name.ends_with(".npy")) {
    problem = fmt::format("this zip archive holds `{}`, not arrays; unpack it first", entry.name);
  } else if (entry.compressed) {
    problem = "this .npz is compressed; save it with `numpy.savez`, not `savez_compressed`";
  }
  if (!problem.empty()) throw Error("wrong-file", file.name + ": " + problem);
}

// By name, without the ".npy".
Members ListMembers(const File& file, ByteReader& reader) {
  Members members;
  uint64_t total_size = 0;
  for (uint64_t left = SeekDirectory(file, reader); left > 0; --left) {
    const Entry entry = ReadEntry(reader);
    if (entry.name.ends_with('/')) continue;
    CheckIsArray(file, entry);
    const std::string_view contents = ContentsOf(file, entry);
    total_size += contents.size();
    if (total_size > file.bytes.size()) reader.Fail("the zip archive's members overlap");
    if (!members.emplace(entry.name.substr(0, entry.name.size() - 4), contents).second) {
      reader.Fail(fmt::format("the zip archive holds `{}` twice", entry.name));
    }
  }
  return members;
}

Tensor ReadMember(const File& file, std::string_view name, std::string_view contents) {
  return ReadNpy({fmt::format("{}, member {}.npy", file.name, name), contents, file.owner});
}

// MXNet keeps a sparse array as a folder of parts. Takes those out of `members`.
SparseArray TakeSparse(const File& file, const std::string& key, Members& members) {
  const auto take = [&](const char* part) {
    const auto member = members.extract(key + '/' + part);
    return member ? ReadMember(file, member.key(), member.mapped()) : Tensor();
  };
  members.erase(key + "/format");
  SparseArray array{
      .values = take("data"), .indices = take("indices"), .row_starts = take("indptr")};
  const Tensor shape = take("shape");
  if (!array.values || !array.indices || !shape || shape.dtype() != DType::kInt64 ||
      shape.size() > kMaxRank) {
    throw Error("bad-file", fmt::format("{}: the sparse array `{}` lacks its data, its indices or "
                                        "its shape",
                                        file.name, key));
  }
  array.shape = Ints(shape.values<int64_t>());
  return array;
}

}  // namespace

NamedTensors ReadNpz(const File& file) {
  ByteReader reader(file);
  Members members = ListMembers(file, reader);
  std::vector<std::string> sparse_keys;
  for (const auto& [name, contents] : members) {
    if (name.ends_with("/format")) sparse_keys.push_back(name.substr(0, name.rfind('/')));
  }
  NamedTensors tensors;
  Densifier densifier(reader);
  for (const std::string& key : sparse_keys) {
    tensors.emplace_back(key, densifier.MakeDense(TakeSparse(file, key, members)));
  }
  for (const auto& [name, contents] : members) {
    tensors.emplace_back(name, ReadMember(file, name, contents));
  }
  return tensors;
}

}  // namespace shapewright
