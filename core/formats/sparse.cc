#include "core/formats/sparse.h"

#include <fmt/format.h>

#include <algorithm>

namespace shapewright {
namespace {

constexpr uint64_t kAlwaysAllowed = uint64_t{64} << 20;
constexpr uint64_t kMostGrowth = 1000;

void CopyBlock(const Tensor& from, size_t from_index, std::span<std::byte> to, size_t to_index,
               size_t block_bytes) {
  std::ranges::copy(from.bytes().subspan(from_index * block_bytes, block_bytes),
                    to.subspan(to_index * block_bytes).begin());
}

}  // namespace

Densifier::Densifier(const ByteReader& reader)
    : reader_(reader),
      bytes_left_(kAlwaysAllowed + kMostGrowth * (reader.offset() + reader.remaining())) {}

Tensor Densifier::MakeDense(const SparseArray& array) {
  const size_t bytes = reader_.BytesOf(array.values.dtype(), array.shape);
  if (bytes > bytes_left_) {
    reader_.Fail(fmt::format("a sparse array of shape {} is too large to make dense: the limit is "
                             "{} times the size of the file",
                             ToString(std::span<const int64_t>(array.shape)), kMostGrowth),
                 "limit-exceeded");
  }
  bytes_left_ -= bytes;
  Tensor dense(array.values.dtype(), array.shape);
  if (array.values.size() == 0 || dense.size() == 0) return dense;
  if (array.row_starts) {
    ScatterCompressedRows(array, dense);
  } else {
    ScatterRows(array, dense);
  }
  return dense;
}

std::span<const int64_t> Densifier::IndicesOf(const Tensor& tensor) const {
  if (tensor.dtype() != DType::kInt64) {
    reader_.Fail(fmt::format("a sparse array's indices are {}, not int64", NameOf(tensor.dtype())));
  }
  return tensor.values<int64_t>();
}

size_t Densifier::CheckIndex(int64_t index, int64_t count) const {
  if (index < 0 || index >= count) {
    reader_.Fail(fmt::format("a sparse array has the index {}, outside 0 to {}", index, count - 1));
  }
  return static_cast<size_t>(index);
}

void Densifier::ScatterRows(const SparseArray& array, Tensor& dense) const {
  if (array.shape.empty()) reader_.Fail("a sparse array has no axes");
  const std::span<const int64_t> rows = IndicesOf(array.indices);
  const size_t row_bytes = dense.bytes().size() / static_cast<size_t>(array.shape[0]);
  const size_t stored_bytes = array.values.bytes().size();
  if (stored_bytes % row_bytes != 0 || stored_bytes / row_bytes != rows.size()) {
    reader_.Fail("a sparse array's values do not fill the rows that it lists");
  }
  const std::span<std::byte> out = dense.mutable_bytes();
  for (size_t i = 0; i < rows.size(); ++i) {
    CopyBlock(array.values, i, out, CheckIndex(rows[i], array.shape[0]), row_bytes);
  }
}

void Densifier::ScatterCompressedRows(const SparseArray& array, Tensor& dense) const {
  const std::span<const int64_t> starts = IndicesOf(array.row_starts);
  const std::span<const int64_t> columns = IndicesOf(array.indices);
  if (array.shape.size() != 2 || starts.size() != static_cast<size_t>(array.shape[0]) + 1 ||
      columns.size() != array.values.size() || !std::ranges::is_sorted(starts) ||
      starts.front() != 0 || starts.back() != static_cast<int64_t>(columns.size())) {
    reader_.Fail("a sparse matrix's row starts, columns and values do not fit together");
  }
  const std::span<std::byte> out = dense.mutable_bytes();
  const auto width = static_cast<size_t>(array.shape[1]);
  for (size_t row = 0; row + 1 < starts.size(); ++row) {
    for (auto i = static_cast<size_t>(starts[row]); i < static_cast<size_t>(starts[row + 1]); ++i) {
      CopyBlock(array.values, i, out, row * width + CheckIndex(columns[i], array.shape[1]),
                SizeOf(dense.dtype()));
    }
  }
}

}  // namespace shapewright
